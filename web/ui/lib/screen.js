// The whole page is one function of the address, the replies so far and a little state.
// Whatever changes one of those calls redraw().
import { patch } from './dom.js';

/** @type {() => import('./dom.js').Child} */
let describe = () => null;
let scheduled = false;
let drawing = 0;
/** @type {(() => void)[]} */
let effects = [];
/** @type {Map<string, unknown>} */
const states = new Map();

function draw() {
  scheduled = false;
  drawing += 1;
  patch(describe());
  const due = effects;
  effects = [];
  due.forEach((effect) => effect());
}

/** @param {typeof describe} page */
export function startDrawing(page) {
  describe = page;
  redraw();
}

export function redraw() {
  if (!scheduled) queueMicrotask(draw);
  scheduled = true;
}

/** The number of the latest drawing. */
export const currentDrawing = () => drawing;

/** Runs EFFECT once, when the document next matches its description. @param {() => void} effect */
export function afterDraw(effect) {
  effects.push(effect);
}

/**
 * An object that lasts until the reader leaves the page.
 * @template {object} T
 * @param {string} name @param {T} initial @returns {T}
 */
export function pageState(name, initial) {
  if (!states.has(name)) states.set(name, initial);
  return /** @type {T} */ (states.get(name));
}

export function forgetPageState() {
  states.clear();
}
