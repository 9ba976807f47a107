// The causes that the reader has ticked in a list, to triage them at once.
import { h } from '../lib/dom.js';
import { currentDrawing, redraw } from '../lib/screen.js';

/** @import {CauseRow} from '../lib/types.js' */

/** The ids ticked on each page, which outlast a look at one of them. @type {Map<string, Set<string>>} */
const byPath = new Map();
let shown = { drawing: -1, causes: /** @type {Map<string, CauseRow>} */ (new Map()) };

function ticked() {
  const ids = byPath.get(location.pathname) ?? new Set();
  byPath.set(location.pathname, ids);
  return ids;
}

/** Those that have a box in this drawing, so far. */
export function selectableCauses() {
  if (shown.drawing !== currentDrawing()) shown = { drawing: currentDrawing(), causes: new Map() };
  return shown.causes;
}

/** One that a filter hides is left out, so that nothing unseen is decided. */
export const selectedCauses = () =>
  [...selectableCauses().values()].filter(({ id }) => ticked().has(id));

export function selectAll() {
  byPath.set(location.pathname, new Set(shown.causes.keys()));
  redraw();
}

export function clearSelection() {
  ticked().clear();
  redraw();
}

/** @param {CauseRow} cause */
export function selectBox(cause) {
  const onchange = () => {
    if (!ticked().delete(cause.id)) ticked().add(cause.id);
    redraw();
  };
  const props = { checked: ticked().has(cause.id), 'aria-label': `Select ${cause.title}` };
  selectableCauses().set(cause.id, cause);
  return h('label.choice.select', h('input', { type: 'checkbox', ...props, onchange }));
}
