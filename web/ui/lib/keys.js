// The keyboard. An element takes a key by naming it in data-key; j and k walk over data-row,
// and s selects one.

/** @param {string} selector */
function visible(selector) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  return all.filter((element) => element.offsetParent !== null);
}

/** @param {1 | -1} step */
function moveToRow(step) {
  const rows = visible('[data-row]');
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  const row = rows[Math.max(0, current + step)];
  const link = row?.querySelector('a[data-main]') ?? row?.querySelector('a');
  if (!(link instanceof HTMLElement)) return;
  link.focus({ preventScroll: true });
  row.scrollIntoView({ block: 'nearest' });
}

const TYPED_IN = 'input:not([type=checkbox]), textarea, select';

let prefix = '';

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog')) return;
  if (target instanceof HTMLElement && target.matches(TYPED_IN)) {
    if (key === 'Escape') target.blur();
    return;
  }
  const keys = prefix + key;
  prefix = keys === 'g' ? 'g ' : '';
  if (keys === 'j' || keys === 'k') return moveToRow(keys === 'j' ? 1 : -1);

  const row = document.activeElement?.closest('[data-row]');
  if (keys === 's') return row?.querySelector('input')?.click();

  const element = visible('[data-key]').find((each) => each.dataset.key === keys);
  // A key that is held down would do something, and then undo it.
  if (!element || (event.repeat && element.matches('.actions *'))) return;
  event.preventDefault();
  element.focus();
  if (element instanceof HTMLInputElement) element.select();
  else element.click();
}

export function startKeys() {
  document.addEventListener('keydown', onKey);
}
