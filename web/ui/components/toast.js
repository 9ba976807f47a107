// One short message at the foot of the window, which screen readers announce.
import { h } from '../lib/dom.js';
import { redraw } from '../lib/screen.js';
import { icon } from './icons.js';

const SHOWN_MS = 8000;

/** @typedef {{text: string, failed?: boolean, undo?: () => void}} Toast */

/** @type {Toast | null} */
let current = null;
let timer = 0;

/** A failure stays until it is dismissed. @param {Toast | null} message */
export function showToast(message) {
  current = message;
  clearTimeout(timer);
  if (message && !message.failed) timer = setTimeout(() => showToast(null), SHOWN_MS);
  redraw();
}

export function toast() {
  const dismiss = () => showToast(null);
  return h(
    'div.toasts',
    { role: 'status' },
    current &&
      h(
        'div.toast',
        h(current.failed ? 'span.bad' : 'span.good', icon(current.failed ? 'alert' : 'check')),
        h('span', current.text),
        current.undo && h('button.button', { onclick: current.undo, 'data-key': 'z' }, 'Undo'),
        h('button.button.quiet', { onclick: dismiss, 'aria-label': 'Dismiss' }, icon('close')),
      ),
  );
}
