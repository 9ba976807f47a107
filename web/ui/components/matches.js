import { h } from '../lib/dom.js';
import { to } from '../lib/router.js';
import { exactly, joined, marked } from './basics.js';
import { configurationText, failureName } from './labels.js';

/** @typedef {import('../lib/types.js').Item<'/projects/{project}/search'>} Match */

/** Failure logs, each with its line that matched. @param {Match[]} matches */
export function matchList(matches, needle = '') {
  const item = (/** @type {Match} */ failure) =>
    h(
      'li.stack.tight',
      { key: failure.id, 'data-row': true },
      h(
        'div.cause-title',
        h('a.plain', { href: to.failure(failure.id, failure.match?.line) }, failureName(failure)),
      ),
      failure.match && h('code.match', marked(failure.match.text, needle)),
      h(
        'p.muted.small',
        joined([
          configurationText({ site: failure.site, name: failure.build }),
          exactly(failure.start),
          failure.cause && h('a', { href: to.cause(failure.cause) }, failure.title),
        ]),
      ),
    );
  return h('ul.rows', matches.map(item));
}
