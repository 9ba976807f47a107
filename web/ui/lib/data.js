// The replies that views draw from. A view asks for what it shows each time it is drawn, and is
// drawn again when that arrives. So only what is on the screen is loaded, or refreshed.
import { address, fetchJson, request } from './api.js';
import { currentDrawing, pageState, redraw } from './screen.js';

/** @import {ApiError} from './api.js' */
/** @import {Item, Params, Reply, Route} from './types.js' */

/**
 * Neither member is set while it loads; both are if a refresh failed.
 * @template T
 * @typedef {{data?: T, error?: ApiError}} Loaded
 */
/**
 * `first` is the whole reply for the first page.
 * @template T
 * @typedef {Loaded<T[]> & {first?: any, total?: number, more?: () => void, growing?: boolean}} List
 */
/** @typedef {Loaded<any> & {drawing: number, lasting: boolean, request?: object, due?: boolean}} Entry */

const REFRESH_MS = 10_000;
const KEPT_REPLIES = 300;

/** The most recently drawn last. @type {Map<string, Entry>} */
const entries = new Map();
/** How many pages of each list the reader has asked for. @type {Map<string, number>} */
const pageCounts = new Map();

const onScreen = () => [...entries].filter(([, entry]) => entry.drawing === currentDrawing());

/** @param {string} url @param {Entry} entry */
async function update(url, entry) {
  const mine = (entry.request = {});
  /** @type {Loaded<unknown>} */
  const outcome = await fetchJson('get', url).then(
    (data) => ({ data, error: undefined }),
    // What was loaded outlives an outage, but not a refusal.
    (error) => ({
      data: error.status >= 400 && error.status < 500 ? undefined : entry.data,
      error,
    }),
  );
  if (entry.request !== mine) return;
  Object.assign(entry, outcome, { request: undefined, due: false });
  redraw();
}

/**
 * @template {Route} R
 * @param {R} route @param {Params<R>} params
 * @param {{lasting?: boolean}} [options] A lasting reply is not refreshed while it is shown.
 * @returns {Loaded<Reply<R>>}
 */
export function load(route, params, { lasting = false } = {}) {
  const url = address(route, params);
  const entry = entries.get(url) ?? { drawing: -Infinity, lasting };
  const wasShown = entry.drawing >= currentDrawing() - 1;
  // A reply from an earlier visit stands in meanwhile, so that going back keeps the reader's place.
  if (!wasShown) update(url, Object.assign(entry, { due: true }));
  Object.assign(entry, { drawing: currentDrawing(), lasting });

  entries.delete(url);
  entries.set(url, entry);
  const [[oldestUrl, oldest]] = entries;
  if (entries.size > KEPT_REPLIES && oldest.drawing < entry.drawing - 1) entries.delete(oldestUrl);
  return entry;
}

/**
 * The first page of a list, and one more after each call of `more`.
 * @template {Route} R
 * @param {R} route @param {Params<R>} params @param {{lasting?: boolean}} [options]
 * @returns {List<Item<R>>}
 */
export function loadList(route, params, options) {
  const url = address(route, params);
  const wanted = pageCounts.get(url) ?? 1;
  /** @type {List<Item<R>>} */
  const list = {};
  /** @type {string | null} */
  let cursor = null;
  for (let page = 0; page === 0 || (cursor && page < wanted); page++) {
    /** @type {Loaded<any>} */
    const { data, error } = load(route, { ...params, cursor }, options);
    if (!data) return { ...list, error, growing: !error };
    list.data = [...(list.data ?? []), ...data.items];
    list.first ??= data;
    list.total = data.total;
    cursor = data.next;
  }
  const more = () => {
    pageCounts.set(url, wanted + 1);
    redraw();
  };
  return cursor ? { ...list, more } : list;
}

/**
 * LIST or, while it loads, the one before it: typing in a filter does not empty the page.
 * @template {Loaded<unknown>} T
 * @param {T} list @param {string} [name] For a page's second list. @returns {T}
 */
export function steady(list, name = 'list') {
  const last = pageState(`steady ${name}`, { list });
  if (list.data || list.error) last.list = list;
  return last.list;
}

/** Whether the screen still waits for the first reply to something that it began to show. */
export const isLoading = () => onScreen().some(([, entry]) => entry.due);

/** Why the screen shows older data than it should, if it does. */
export const refreshError = () => onScreen().find(([, e]) => e.data && e.error)?.[1].error;

/** @param {(entry: Entry) => boolean} [wanted] */
export async function refresh(wanted = () => true) {
  const due = onScreen().filter(([, entry]) => !(entry.lasting && entry.data) && wanted(entry));
  await Promise.all(due.map(([url, entry]) => update(url, entry)));
}

/** Refreshes now and, since a merge or a rule takes effect in the background, once that is done. */
export async function refreshAfterChange() {
  const pending = async () => (await request('get', '/status', {}).catch(() => null))?.pending;
  const follow = async (/** @type {number} */ pause) => {
    if (await pending()) {
      if (pause < REFRESH_MS) setTimeout(follow, pause, pause * 2);
    } else await refresh();
  };
  if (await pending()) follow(250);
  await refresh();
}

export function startRefreshing() {
  const tick = () => document.hidden || refresh((entry) => !entry.request);
  setInterval(tick, REFRESH_MS);
  document.addEventListener('visibilitychange', tick);
}
