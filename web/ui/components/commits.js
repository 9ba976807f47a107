// Ranges, commits and changed settings.
import { loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { count, shortHash } from '../lib/format.js';
import { badge, joined, outsideLink, when } from './basics.js';
import { listed } from './states.js';

/** @import {Child} from '../lib/dom.js' */
/** @import {Change, Commit, Investigation, Params, Range, Suspect} from '../lib/types.js' */

/** @param {string} commit @param {string | null} [url] */
export const hash = (commit, url) =>
  outsideLink(url, h('code.nowrap', { title: commit }, shortHash(commit)));

/** 'good..bad' as git takes it. A fix range runs from bad to good. @param {Range} range */
export function rangeEnds({ good, bad, url }, fix = false) {
  const ends = fix ? [bad, good] : [good, bad];
  return outsideLink(
    url,
    h('code.nowrap', ends.map((end) => (end ? shortHash(end) : '?')).join('..')),
  );
}

/** @param {Range} range */
export function rangeSize({ open, good, bad, commit_count: commits }) {
  if (open) return 'open range';
  if (commits > 0) return count(commits, 'commit');
  return good === bad ? 'no new commit' : 'commits not known';
}

/** Whether an origin is named ahead of any commit. @param {string} origin */
export const isSetting = (origin) => origin === 'configuration' || origin === 'environment';

/** Whether trials have shown that no commit is to blame. @param {Investigation | null} [found] */
export const clearsCommits = (found) =>
  found?.outcome === 'setting' || found?.outcome === 'environment';

/** @param {Change} change */
export const changeText = ({ name, before, after }) =>
  `${name}: ${before ?? '(not set)'} → ${after ?? '(not set)'}`;

/** @param {Partial<Commit> & {commit: string}} commit @param {...Child} more */
export const commitLine = (
  { commit, url, subject, author, pull_request: request, pull_request_url: page },
  ...more
) =>
  h(
    'div.commit-text',
    h('div', subject ?? h('span.muted', 'The subject is not known')),
    h(
      'div.muted.small',
      joined([hash(commit, url), author, request && outsideLink(page, `#${request}`), ...more]),
    ),
  );

/** The first few that have anything against them. @param {Suspect[]} suspects @param {boolean} clear */
export const worthNaming = (suspects, clear) =>
  suspects.slice(0, 3).filter((suspect, i) => suspect.reasons.length > 0 || (clear && i === 0));

/** @param {Suspect} suspect @param {boolean} clear @param {Child} [actions] */
export const suspectItem = (suspect, clear, actions) =>
  h(
    'li.commit.suspect',
    { key: suspect.commit, class: clear && 'clear' },
    h(
      'div.stack.tight',
      commitLine(suspect),
      h(
        'ul.reasons',
        suspect.reasons.map((reason) => h('li', reason)),
      ),
    ),
    h('div.inline', clear && badge('accent', null, 'Top suspect'), actions),
  );

/** Each commit after the merge that brought it in, where that is listed. @param {Commit[]} commits */
function underMerges(commits) {
  /** @type {Map<string | null, Commit[]>} */
  const inside = new Map(commits.map(({ commit }) => [commit, []]));
  /** @type {Commit[]} */
  const top = [];
  for (const commit of commits) (inside.get(commit.merge) ?? top).push(commit);
  /** @type {(commit: Commit) => Commit[]} */
  const family = (commit) => [commit, ...(inside.get(commit.commit) ?? []).flatMap(family)];
  return top.flatMap(family);
}

/**
 * @param {Params<'/causes/{cause}/commits'>} params
 * @param {{actions?: (commit: Commit) => Child, sought?: (commit: Commit) => boolean}} [options]
 */
export function commitList(params, { actions, sought } = {}) {
  const item = (/** @type {Commit} */ commit) =>
    h(
      'li.commit',
      { key: commit.commit, class: commit.merge && 'merged' },
      commitLine(
        commit,
        commit.time && when(commit.time),
        commit.merge && `merged by ${shortHash(commit.merge)}`,
      ),
      h(
        'div.inline',
        sought?.(commit) && badge('accent', 'search', 'Your search'),
        commit.verdict === 'confirmed' && badge('bad', 'check', 'Confirmed culprit'),
        commit.verdict === 'ruled-out' && badge('muted', 'ban', 'Ruled out'),
        !commit.verdict && actions?.(commit),
      ),
    );
  return h(
    'div.card',
    listed(
      loadList('/causes/{cause}/commits', { ...params, limit: 25 }),
      (commits) => h('ul.rows.dense', underMerges(commits).map(item)),
      h('p.padded.muted', 'No commits are known.'),
    ),
  );
}
