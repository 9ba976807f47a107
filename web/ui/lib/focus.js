// When an action removes the element that has the focus, the focus goes to what is nearest to the
// reader's last place in the page, and not back to the top.

/** The last element of the page to have it, and then the others in order of nearness.
 * @type {Element[]} */
let trail = [];

/** @param {Element | null} element @returns {Element[]} */
function surroundings(element) {
  if (!element || element === document.body) return [];
  const rows = element.matches('[data-row]')
    ? [element.nextElementSibling, element.previousElementSibling]
    : [];
  const links = rows.flatMap((row) => row?.querySelector('a') ?? []);
  return [element, ...links, ...surroundings(element.parentElement)];
}

/** @param {HTMLElement} element */
function give(element) {
  if (element.tabIndex < 0 && !element.hasAttribute('tabindex')) {
    element.tabIndex = -1;
    element.addEventListener('blur', () => element.removeAttribute('tabindex'), { once: true });
  }
  element.focus({ preventScroll: true });
}

/** Gives the focus back if nothing has it. @param {Element | null} [last] What had it. */
export function recoverFocus(last) {
  if (document.activeElement !== document.body) return;
  const heir = [last, ...trail].find((element) => element?.isConnected);
  if (heir instanceof HTMLElement) give(heir);
}

/** Makes a CHANGE to the document. @param {() => void} change */
export function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  // Moving an element, as when a list is reordered, also takes the focus from it.
  if (focused !== document.body) recoverFocus(focused);
}

export function startFollowingFocus() {
  document.addEventListener('focusin', ({ target }) => {
    if (target instanceof Element && target.closest('main, header.bar'))
      trail = surroundings(target);
  });
}
