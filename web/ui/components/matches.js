// Failure logs that hold some text, or match a pattern.
import { h } from '../lib/dom.js';
import { count, day, number } from '../lib/format.js';
import { to } from '../lib/router.js';
import { exactly, joined, when } from './basics.js';
import { failureName, runBadges, runPlace } from './labels.js';

/** @import {Match, SearchTally} from '../lib/types.js' */

/** Characters kept before a match that lies so far into its line that it would be clipped. */
const CONTEXT = 60;

/** Marks NEEDLE as search takes it, whatever stands between its words.
 * @param {Match} failure @param {string} needle */
export function matchedLine({ match }, needle) {
  if (!match) return null;
  const { text } = match;
  const words = needle.match(/[\p{L}\p{N}]+/gu);
  const found = words && new RegExp(words.join('[^\\p{L}\\p{N}]+'), 'iu').exec(text);
  if (!found) return h('code.match', { title: text }, text);
  const from = found.index > 2 * CONTEXT ? found.index - CONTEXT : 0;
  const before = [from > 0 && '…', text.slice(from, found.index)];
  const after = text.slice(found.index + found[0].length);
  return h('code.match', { title: text }, before, h('mark', found[0]), after);
}

/** How many of them are of no branch's history. @param {Partial<SearchTally>} tally */
export const exceptions = ({ request_count: requests, aside_count: aside, voided_count: voided }) =>
  [
    requests ? `${number(requests)} in pull requests` : null,
    aside ? `${number(aside)} on no followed branch` : null,
    voided ? `${number(voided)} in void builds` : null,
  ].filter(Boolean);

/** @param {Partial<SearchTally>} tally */
function repeats(tally) {
  const { failure_count: failures = 1, first_seen: first = 0 } = tally;
  const since = [`the same log in ${count(failures, 'failure')} since `, when(first, day)];
  return failures > 1 && joined([since, ...exceptions(tally)], ', ');
}

/**
 * Each with its line that matched.
 * @param {(Match & Partial<SearchTally>)[]} matches
 * @param {string} [needle] @param {{ofOneCause?: boolean}} [options]
 */
export function matchList(matches, needle = '', { ofOneCause = false } = {}) {
  const item = (/** @type {typeof matches[0]} */ failure) =>
    h(
      'li.stack.tight',
      { key: failure.id, 'data-row': true },
      h(
        'div.cause-title',
        runBadges(failure),
        h('a.plain', { href: to.failure(failure.id, failure.match?.line) }, failureName(failure)),
      ),
      matchedLine(failure, needle),
      h(
        'p.muted.small',
        joined([
          [failure.build, runPlace(failure)],
          exactly(failure.start),
          repeats(failure),
          !ofOneCause && failure.cause && h('a', { href: to.cause(failure.cause) }, failure.title),
        ]),
      ),
    );
  return h('ul.rows', matches.map(item));
}
