// Modal dialogs. The browser traps the focus in the top one and gives it back afterwards.
import { h } from '../lib/dom.js';
import { recoverFocus } from '../lib/focus.js';
import { afterDraw, pageState, redraw } from '../lib/screen.js';

/** @typedef {import('../lib/dom.js').Child} Child */
/** @typedef {{title: string, content: () => Child, closed?: () => void}} Dialog */

const stack = () => pageState('dialogs', /** @type {Dialog[]} */ ([]));
const topElement = () => [...document.querySelectorAll('dialog')].at(-1);

/**
 * It covers one that is open, which keeps what was typed in it.
 * @param {string} title @param {() => Child} content
 * @param {() => void} [closed] Called however it is closed, unless the reader leaves the page.
 */
export function openDialog(title, content, closed) {
  if (stack().some((open) => open.title === title)) return closed?.();
  stack().push({ title, content, closed });
  afterDraw(() => topElement()?.showModal());
  redraw();
}

export function closeDialog() {
  topElement()?.close();
  // Chromium gives a field its focus back without a caret, so that typing would do nothing.
  const field = document.activeElement;
  if (field instanceof HTMLElement && field.matches('input, textarea')) {
    field.blur();
    field.focus({ preventScroll: true });
  }
  stack().pop()?.closed?.();
  // What opened it may have gone meanwhile.
  afterDraw(recoverFocus);
  redraw();
}

export const dialogs = () =>
  stack().map((open, i) => {
    // The event comes late: by then another dialog may have opened.
    const onclose = () => stack().at(-1) === open && closeDialog();
    const id = `dialog-title-${i}`;
    return h(
      'dialog',
      { key: open.title, 'aria-labelledby': id, onclose },
      h('div.stack', h('h2', { id }, open.title), open.content()),
    );
  });
