// The decisions that can be made about one cause or several, with their dialogs.
import { load } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { count, now } from '../lib/format.js';
import { isWebAddress } from './basics.js';
import { ask, field, labelled } from './form.js';
import { icon } from './icons.js';
import { asTriager } from './session.js';
import { decideAll, reportFailure } from './verdicts.js';

/** @import {CauseRow} from '../lib/types.js' */
/** @typedef {Record<string, string>} Values */

/**
 * @param {import('./icons.js').IconName} symbol @param {string} words @param {string | null} key
 * @param {() => void} action
 */
export function triageButton(symbol, words, key, action, primary = false) {
  const props = { onclick: asTriager(action), 'data-key': key, 'aria-keyshortcuts': key };
  return h('button.button', { ...props, class: primary && 'primary' }, icon(symbol), words);
}

/** @param {CauseRow[]} causes */
const these = (causes) => (causes.length === 1 ? 'this cause' : count(causes.length, 'cause'));

/** The value that all of them have, or ''.
 * @param {CauseRow[]} causes @param {(triage: CauseRow['triage']) => string | null | undefined} get */
function shared(causes, get) {
  const [first, ...others] = new Set(causes.map(({ triage }) => get(triage)));
  return (others.length === 0 && first) || '';
}

/** @param {CauseRow[]} causes */
export const markKnown = (causes) =>
  decideAll(causes, { kind: 'known' }, (them) => `Marked ${them} as known.`).catch(reportFailure);

/** @param {CauseRow[]} causes */
export function assign(causes) {
  const [{ project }] = causes;
  const record = (/** @type {Values} */ values) => {
    const owner = values.owner.trim();
    const to = (/** @type {string} */ them) => (them === 'it' ? 'to' : `${them} to`);
    const done = (/** @type {string} */ them) =>
      owner ? `Assigned ${to(them)} ${owner}.` : `Unassigned ${them}.`;
    return decideAll(causes, { kind: 'owner', owner }, done);
  };
  ask(`Assign ${these(causes)}`, 'Assign', record, () => {
    const owners = load('/projects/{project}/overview', { project }).data?.owners ?? [];
    const props = {
      name: 'owner',
      value: shared(causes, ({ owners: all }) => all[0]),
      list: 'owners',
    };
    return [
      field('Owner', props, 'A person or a team. Leave it empty for nobody.'),
      h(
        'datalist',
        { id: 'owners' },
        owners.map((value) => h('option', { value })),
      ),
    ];
  });
}

/** @param {CauseRow[]} causes */
export function linkIssue(causes) {
  const link = async (/** @type {Values} */ { url, label }) => {
    if (!isWebAddress(url.trim()))
      throw new Error('The address must begin with http:// or https://.');
    await decideAll(
      causes,
      { kind: 'issue', url: url.trim(), label: label.trim() || undefined },
      (them) => `Linked ${them} to the issue.`,
    );
  };
  ask(`Link ${these(causes)} to an issue`, 'Link', link, () => [
    field('Address', {
      name: 'url',
      required: true,
      inputmode: 'url',
      placeholder: 'https://',
      value: shared(causes, ({ issue }) => issue?.url),
    }),
    field('Label (optional)', {
      name: 'label',
      value: shared(causes, ({ issue }) => issue?.label),
    }),
  ]);
}

/** @param {CauseRow[]} causes */
export function mute(causes) {
  const record = async (/** @type {Values} */ { day, spreads }) => {
    const until = day ? new Date(`${day}T00:00`).getTime() / 1000 : undefined;
    if (until === undefined && !spreads) throw new Error('Choose a date, or until it spreads.');
    if (until !== undefined && until <= now()) throw new Error('Choose a date after today.');
    const verdict = { kind: /** @type {const} */ ('mute'), until, spreads: Boolean(spreads) };
    await decideAll(causes, verdict, (them) => `Muted ${them}.`);
  };
  const subject = causes.length === 1 ? 'It' : 'Each';
  ask(`Mute ${these(causes)}`, 'Mute', record, () => [
    h('p.muted', `${subject} is folded away until it is fixed, or until one of these happens.`),
    h(
      'label.choice',
      h('input', { type: 'checkbox', name: 'spreads', checked: true }),
      'It spreads to another test or configuration',
    ),
    field('This day comes (optional)', { type: 'date', name: 'day' }),
  ]);
}

/** @param {CauseRow[]} causes */
export function writeNote(causes) {
  const record = (/** @type {Values} */ { text }) =>
    decideAll(causes, { kind: 'note', text }, (them) => `Added the note to ${them}.`);
  ask(`Write a note on ${these(causes)}`, 'Add the note', record, () =>
    labelled('Note', h('textarea', { name: 'text', rows: 3, required: true })),
  );
}
