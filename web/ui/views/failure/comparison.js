// A failure's log against the last passing one.
import { listed } from '../../components/states.js';
import { loadList } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { to } from '../../lib/router.js';

/** @typedef {import('../../lib/types.js').Item<'/failures/{failure}/log/comparison'>} Change */

const SIGNS = { same: '  ', added: '+ ', removed: '− ' };

/** @param {number} failure @param {Change[]} changes */
function rows(failure, changes) {
  let previous = 0;
  return changes.map(({ change, line, text }) => {
    const skipped = line !== null && line > previous + 1;
    previous = line ?? previous;
    return [
      skipped && h('div.line.skipped', h('span', '⋯'), h('span')),
      h(
        'div.line',
        { class: change },
        line === null ? h('span') : h('a', { href: to.failure(failure, line), tabindex: -1 }, line),
        h('span', SIGNS[change] + text),
      ),
    ];
  });
}

/** @param {number} failure */
export function comparison(failure) {
  const changes = loadList(
    '/failures/{failure}/log/comparison',
    { failure, limit: 200 },
    { lasting: true },
  );
  return listed(
    changes,
    (items) =>
      h(
        'div.lines.comparison',
        { style: { '--digits': String(items.findLast(({ line }) => line)?.line).length } },
        rows(failure, items),
      ),
    h('p.padded.muted', 'The two logs are the same, numbers aside.'),
  );
}
