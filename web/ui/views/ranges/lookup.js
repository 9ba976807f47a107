// What somebody pastes to ask "what may this have broken?", and what is known of it.
import { empty, notice } from '../../components/basics.js';
import { commitLine } from '../../components/commits.js';
import { h } from '../../lib/dom.js';
import { count, number } from '../../lib/format.js';

/** @import {Sought} from '../../lib/types.js' */

const HASH = '([0-9a-f]{4,64})\\b';
const SPAN = `${HASH}\\s*\\.{2,3}\\s*${HASH}`;
/** What git, the forges and people put before a hash. */
const LEAD = '^[\\s*|`\'"(]*(?:(?:commit|revision|range|git [a-z-]+)[:\\s]+|[\\w./-]+@|\\?\\.\\.)?';
/** What makes a hash part of something else: A^, A..HEAD, or a list of hashes. */
const MORE = '[~^]|\\s*\\.\\.|[\\s,]+(?=[a-f]*\\d)[0-9a-f]{7,}\\b';

/**
 * A hash, two as A..B, a pull request's number, or a forge's address of any of these. Up to six
 * bare digits are a number, as git abbreviates a hash to seven or more.
 * @param {string} text @returns {{commit?: string, pull_request?: string} | null} Null for none.
 */
export function understand(text) {
  if (!text) return {};
  const find = (/** @type {string} */ pattern) => text.toLowerCase().match(pattern)?.slice(1);
  const linked = find(`(?:${LEAD}|^[\\w.-]+ |/compare/)${SPAN}`) ?? find(`/commits?/${HASH}`);
  if (linked) return { commit: linked.join('..') };
  const [request] =
    find('/(?:pulls?|merge_requests)/(\\d+)') ??
    find('^(?:pr|mr|(?:pull|merge) request)?[\\s-]*[#!]?(\\d{1,6})$') ??
    [];
  if (request) return { pull_request: request };
  // A subject may follow, as in `git log --oneline`.
  const [commit] = find(`${LEAD}${HASH}(?!${MORE})`) ?? [];
  return commit ? { commit } : null;
}

/** @param {Sought} sought */
function builders({ built_count: built, configuration_count: all }) {
  if (built === 0) return 'No configuration has built it yet.';
  const have = built === 1 ? 'has' : 'have';
  return built < all && `Only ${number(built)} of ${count(all, 'configuration')} ${have} built it.`;
}

/** @param {Sought} sought @param {boolean} found Whether some range holds it. */
export function soughtFacts(sought, found) {
  const { problem, commit, commit_count: commits, unchecked_ranges: unchecked } = sought;
  const doubts = [
    found && problem,
    commit && builders(sought),
    unchecked > 0 && `The commits of ${count(unchecked, 'range')} are not known, and may hold it.`,
  ].filter(Boolean);
  return [
    commit &&
      h(
        'div.card.padded.stack.tight.sought',
        commits > 1 && h('p.muted.small', `${count(commits, 'commit')}, up to`),
        commitLine(commit),
        found &&
          h(
            'p.muted.small',
            `The ranges below hold ${commits > 1 ? 'some of them' : 'it'}, which alone proves no fault.`,
          ),
      ),
    doubts.length > 0 && notice('warn', 'warning', doubts.join(' ')),
  ];
}

/** Only a commit that is known, and was built, is cleared by that.
 * @param {Sought | null | undefined} sought @param {string} branch The filter's, or ''. */
export function noRange(sought, branch) {
  if (!sought) {
    const why = 'It may not be merged or built yet, or its commits may not name its number.';
    return empty('search', 'No range holds a commit of this pull request', why);
  }
  if (sought.problem)
    return empty(
      'question',
      sought.commit ? 'No commits' : 'This commit is not known',
      sought.problem,
    );
  if (builders(sought) || sought.unchecked_ranges > 0)
    return empty('question', 'No range is known to hold it so far');
  const where = branch && ` on ${branch === 'HEAD' ? 'the default branch' : branch}`;
  return empty(
    'passed',
    `No range${where} holds it`,
    'It was built, and is in the range of no cause.',
  );
}
