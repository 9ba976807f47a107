import { h } from '../lib/dom.js';
import { openDialog } from './dialog.js';
import { icon } from './icons.js';
import { showToast } from './toast.js';

/** A longer command scrolls, so the keyboard has to reach it. */
const SHOWN_LINES = 20;

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    showToast({ text: `Copied the ${what}.` });
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP by another machine.
    const onfocus = (/** @type {{target: HTMLTextAreaElement}} */ event) => event.target.select();
    openDialog(`Copy the ${what}`, () => [
      h('p.muted', 'The browser does not let this page use the clipboard. Copy it from here.'),
      h('textarea', { rows: 12, readonly: true, 'aria-label': what, onfocus }, text),
    ]);
  }
}

/** Text to paste in a terminal or a script. @param {string} text @param {string} what */
export const command = (text, what) =>
  h(
    'div.command',
    h('pre', { tabindex: text.split('\n').length > SHOWN_LINES && 0 }, text),
    h(
      'button.button.quiet.compact',
      { onclick: () => copy(text, what), 'aria-label': `Copy the ${what}` },
      icon('copy'),
      'Copy',
    ),
  );

/** TEXT as one word of a shell's. @param {string} text */
export const shellWord = (text) =>
  /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
