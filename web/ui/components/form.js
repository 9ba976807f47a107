import { messageOf } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { remember, restoreDrafts, saveDraft } from '../lib/drafts.js';
import { capital } from '../lib/format.js';
import { afterDraw, pageState, redraw } from '../lib/screen.js';
import { notice } from './basics.js';
import { closeDialog, openDialog } from './dialog.js';

/** @import {Child, Props} from '../lib/dom.js' */
/** @typedef {(values: Record<string, string>, form: HTMLFormElement) => Promise<unknown>} Action */

/** @param {string} name */
const formState = (name) => pageState(`form ${name}`, { busy: false, error: '' });

/** @param {string} name */
const draftName = (name) => `form ${location.pathname} ${name}`;

/**
 * If ACTION fails, the form says why. What was typed is kept until it succeeds.
 * @param {string} submit The button's words, unique in the page.
 * @param {Action} action @param {Child} fields
 * @param {{cancel?: () => void, secondary?: boolean, about?: string}} [options] ABOUT tells apart
 *   the drafts of one form.
 */
export function form(submit, action, fields, { cancel, secondary, about = '' } = {}) {
  const state = formState(submit);
  const draft = draftName(submit) + about;
  const onsubmit = async (/** @type {SubmitEvent & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    if (state.busy) return;
    const values = [...new FormData(event.target)].map(([name, value]) => [name, String(value)]);
    Object.assign(state, { busy: true, error: '' });
    redraw();
    await action(Object.fromEntries(values), event.target).then(
      () => remember(draft, null),
      (error) => (state.error = capital(messageOf(error))),
    );
    state.busy = false;
    redraw();
  };
  const oninput = (/** @type {{currentTarget: HTMLFormElement}} */ event) =>
    saveDraft(event.currentTarget);
  afterDraw(restoreDrafts);
  return h(
    'form.stack',
    { onsubmit, oninput, 'data-draft': draft, 'aria-busy': String(state.busy) },
    fields,
    state.error && h('div', { role: 'alert' }, notice('bad', 'alert', state.error)),
    h(
      'div.inline',
      h('button.button', { class: !secondary && 'primary' }, submit, state.busy && '…'),
      cancel && h('button.button.quiet', { type: 'button', onclick: cancel }, 'Cancel'),
    ),
  );
}

/**
 * A form in a dialog, which closes once ACTION has succeeded.
 * @param {string} title @param {string} submit @param {Action} action @param {() => Child} fields
 */
export function ask(title, submit, action, fields) {
  formState(submit).error = '';
  /** @type {Action} */
  const finish = (values, element) => action(values, element).then(closeDialog);
  openDialog(
    title,
    () => form(submit, finish, fields(), { cancel: closeDialog }),
    () => remember(draftName(submit), null),
  );
}

/** @param {string} label @param {Child} control @param {Child} [hint] */
export const labelled = (label, control, hint) =>
  h('label.field', h('span', label), control, hint && h('span.muted.small', hint));

/** @param {string} label @param {Props} props @param {Child} [hint] */
export const field = (label, props, hint) =>
  labelled(label, h('input', { autocomplete: 'off', ...props }), hint);
