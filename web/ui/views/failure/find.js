// Search within one log. The server searches, since the browser holds only the lines in view.
import { textFilter } from '../../components/filters.js';
import { icon } from '../../components/icons.js';
import { loadList } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { number } from '../../lib/format.js';
import { parameter } from '../../lib/router.js';
import { afterDraw, pageState, redraw } from '../../lib/screen.js';
import { chosenLine, goToLine } from './lines.js';

/** @param {number} failure @param {boolean} passing */
export function findBar(failure, passing) {
  const q = parameter('q');
  const search = `${passing} ${q}`;
  // A link that names a line opens there, even if it holds a search too.
  const state = pageState('find', { search, index: 0, due: !chosenLine() });
  if (state.search !== search) Object.assign(state, { search, index: 0, due: true });

  const params = { failure, q, passing: passing || undefined, limit: 50 };
  const {
    data: matches,
    total = 0,
    more,
    error,
  } = q ? loadList('/failures/{failure}/log/search', params, { lasting: true }) : {};
  const match = matches?.[state.index];
  if (state.due && match) {
    state.due = false;
    afterDraw(() => goToLine(match.line));
  } else if (state.due && more) {
    afterDraw(more);
  }

  const step = (/** @type {number} */ by) => {
    if (total === 0) return;
    Object.assign(state, { index: Math.max(0, state.index + by) % total, due: true });
    redraw();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    event.key === 'Enter' && step(event.shiftKey ? -1 : 1);
  /** @type {(symbol: 'up' | 'down', label: string, key: string, by: number) => import('../../lib/dom.js').Child} */
  const button = (symbol, label, key, by) =>
    h(
      'button.button.quiet',
      { onclick: () => step(by), 'aria-label': label, title: label, 'data-key': key },
      icon(symbol),
    );
  const position = total > 0 ? `${number(state.index + 1)} of ${number(total)}` : 'No match';
  return [
    textFilter('q', 'Find in the log', { onkeydown }),
    h('span.muted.small', { role: 'status' }, error?.message ?? (matches && position)),
    total > 0 && [button('up', 'Previous match', 'p', -1), button('down', 'Next match', 'n', 1)],
  ];
}
