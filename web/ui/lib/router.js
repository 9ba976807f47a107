// Addresses. Each is relative to the document's <base>, so a path prefix needs no thought elsewhere.
import { afterDraw, forgetPageState, redraw } from './screen.js';

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

const base = new URL(document.baseURI);
let shownPath = location.pathname;

/** '?a=1', or '' if no value is set. @param {Query} query */
export function queryString(query) {
  const set = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const text = new URLSearchParams(set.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

export const to = {
  home: () => './',
  /** @param {string} project @param {string} [page] @param {Query} [query] */
  project: (project, page = '', query = {}) =>
    `projects/${encodeURIComponent(project)}${page && `/${page}`}${queryString(query)}`,
  /** @param {string} id */
  cause: (id) => `causes/${encodeURIComponent(id)}`,
  /** @param {number} id */
  build: (id) => `builds/${id}`,
  /** @param {number} id @param {number | null} [line] */
  failure: (id, line) => `failures/${id}${line ? `#L${line}` : ''}`,
  /** @param {string} project @param {string} name */
  test: (project, name) => to.project(project, 'test', { name }),
};

/** The decoded segments of the path below the prefix; null if it is malformed. */
export function pathSegments() {
  const segments = location.pathname.slice(base.pathname.length).split('/').filter(Boolean);
  try {
    return segments.map(decodeURIComponent);
  } catch {
    return null;
  }
}

/** A parameter of the address, or ''. @param {string} name */
export const parameter = (name) => new URLSearchParams(location.search).get(name) ?? '';

/** Changes parameters of the address without adding to the history. @param {Query} changes */
export function setParameters(changes) {
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  history.replaceState(null, '', location.pathname + queryString(query) + location.hash);
  redraw();
}

/** Likewise for the fragment. @param {string} fragment '#L12', or '' for none. */
export function setFragment(fragment) {
  history.replaceState(null, '', location.pathname + location.search + fragment);
  redraw();
}

/** @param {boolean} fromTop */
function showAddress(fromTop) {
  if (location.pathname !== shownPath) {
    forgetPageState();
    afterDraw(() => {
      document.querySelector('main')?.focus({ preventScroll: true });
      if (fromTop) scrollTo(0, 0);
    });
  }
  shownPath = location.pathname;
  redraw();
}

/** @param {string} address @param {{replace?: boolean}} [options] */
export function navigate(address, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', new URL(address, base));
  showAddress(true);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || link.target || modified || event.defaultPrevented) return;
  event.preventDefault();
  navigate(link.href);
}

export function startRouter() {
  document.addEventListener('click', followLink);
  addEventListener('popstate', () => showAddress(false));
}
