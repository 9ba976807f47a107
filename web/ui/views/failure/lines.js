// A log of any length. It is cut into blocks, and only those near the window are loaded and drawn;
// the others are gaps of the height they last had, or would have if no line wrapped.
import { marked } from '../../components/basics.js';
import { placeholder } from '../../components/states.js';
import { load } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { setFragment } from '../../lib/router.js';
import { afterDraw, pageState, redraw } from '../../lib/screen.js';

const BLOCK_LINES = 100;
/** As in log.css. */
const LINE_PX = 20;
const MARGIN_PX = 600;
/** Browsers lay out nothing taller than about 17 million pixels; past this, gaps shrink. */
const TALLEST_PX = 8_000_000;

/** @param {number} line */
const blockOf = (line) => Math.floor((line - 1) / BLOCK_LINES);

/** The line that the address names, or 0. */
export const chosenLine = () => Number(location.hash.match(/^#L(\d{1,9})$/)?.[1] ?? 0);

/** The line last scrolled to, or clicked. */
const reached = () => pageState('reached line', { line: 0, passing: false });

/** @param {number} line */
export function goToLine(line) {
  reached().line = 0;
  setFragment(`#L${line}`);
}

/** @param {boolean} passing */
const windowState = (passing) =>
  pageState(`log ${passing}`, {
    first: 0,
    last: 0,
    lineCount: -1,
    heights: /** @type {number[]} */ ([]),
  });

/** Notes which blocks are near the window. @param {ReturnType<typeof windowState>} state */
function measure(state) {
  const box = document.querySelector('.log');
  if (!box) return;
  const [top, bottom] = [box.scrollTop - MARGIN_PX, box.scrollTop + box.clientHeight + MARGIN_PX];
  const blocks = /** @type {HTMLElement[]} */ ([...box.children]);
  const first = blocks.findIndex((block) => block.offsetTop + block.offsetHeight > top);
  const last = blocks.findLastIndex((block) => block.offsetTop < bottom);
  for (let i = state.first; i <= state.last; i++) {
    if (blocks[i]?.matches('.block')) state.heights[i] = blocks[i].offsetHeight;
  }
  if (first === state.first && last === state.last) return;
  Object.assign(state, { first, last });
  redraw();
}

/** @param {number} line */
function scrollToLine(line) {
  const [box, element] = [document.querySelector('.log'), document.getElementById(`line-${line}`)];
  if (box && element) box.scrollTop = element.offsetTop - box.clientHeight / 3;
}

/** @typedef {{failure: number, passing: boolean, evidence: number[], needle: string, wrap: boolean}} Options */

/** @param {{line: number, text: string}} content @param {Options} options */
function row({ line, text }, { evidence, needle }) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    reached().line = line;
    setFragment(`#L${line}`);
  };
  const isEvidence = evidence.includes(line);
  const href = `${location.pathname}${location.search}#L${line}`;
  return h(
    'div.line',
    { id: `line-${line}`, class: isEvidence ? 'evidence' : line === chosenLine() && 'chosen' },
    h(
      'a',
      { href, onclick, tabindex: -1, 'aria-label': isEvidence && `${line}, the evidence` },
      line,
    ),
    h('span', marked(text, needle)),
  );
}

/** Opens at the chosen line, else at the evidence, else at the end. @param {Options} options */
export function logLines(options) {
  const { failure, passing, evidence, wrap } = options;
  const state = windowState(passing);
  const loadBlock = (/** @type {number} */ i) =>
    load(
      '/failures/{failure}/log',
      { failure, passing: passing || undefined, from: i * BLOCK_LINES + 1, count: BLOCK_LINES },
      { lasting: true },
    );

  const wanted = chosenLine() || evidence[0] || Infinity;
  if (state.lineCount < 0) {
    const { data, error } = loadBlock(Number.isFinite(wanted) ? blockOf(wanted) : 0);
    if (!data) return placeholder(error);
    state.lineCount = data.line_count;
  }
  if (state.lineCount === 0) return h('p.padded.muted', 'The log is empty.');

  const target = Math.min(wanted, state.lineCount);
  if (reached().line !== target || reached().passing !== passing) {
    state.first = state.last = blockOf(target);
    if (loadBlock(state.first).data) {
      Object.assign(reached(), { line: target, passing });
      afterDraw(() => scrollToLine(target));
    }
  }
  const onscroll = () => reached().line === target && measure(state);
  afterDraw(onscroll);

  const linePx = Math.min(LINE_PX, TALLEST_PX / state.lineCount);
  const block = (/** @type {unknown} */ _, /** @type {number} */ i) => {
    const { data, error } = i >= state.first && i <= state.last ? loadBlock(i) : {};
    if (data)
      return h(
        'div.block',
        data.lines.map((line) => row(line, options)),
      );
    const height =
      state.heights[i] ?? Math.min(BLOCK_LINES, state.lineCount - i * BLOCK_LINES) * linePx;
    return h('div.gap', { style: { 'min-height': `${height}px` } }, error && placeholder(error));
  };
  return h(
    'div.log.lines',
    {
      key: String(passing),
      class: !wrap && 'unwrapped',
      style: { '--digits': String(state.lineCount).length },
      tabindex: 0,
      role: 'group',
      'aria-label': 'Log',
      onscroll,
    },
    Array.from({ length: blockOf(state.lineCount) + 1 }, block),
  );
}
