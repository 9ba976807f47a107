// The one modal dialog. The browser traps the focus in it and gives it back afterwards.
import { h } from '../lib/dom.js';
import { afterDraw, pageState, redraw } from '../lib/screen.js';

/** @typedef {import('../lib/dom.js').Child} Child */
/** @typedef {{title: string, content: () => Child}} Dialog */

const state = () => pageState('dialog', { open: /** @type {Dialog | null} */ (null) });

/** @param {string} title @param {() => Child} content */
export function openDialog(title, content) {
  state().open = { title, content };
  afterDraw(() => document.querySelector('dialog')?.showModal());
  redraw();
}

export function closeDialog() {
  document.querySelector('dialog')?.close();
  state().open = null;
  redraw();
}

export function dialog() {
  const { open } = state();
  // The event comes late: by then another dialog may have opened.
  const onclose = () => state().open === open && closeDialog();
  return (
    open &&
    h(
      'dialog',
      { key: open.title, 'aria-labelledby': 'dialog-title', onclose },
      h('div.stack', h('h2', { id: 'dialog-title' }, open.title), open.content()),
    )
  );
}
