// Causes under the commit range that brought them in: "what did this merge break?"
import { empty, fold, notice, when } from '../components/basics.js';
import { causeList } from '../components/cause-list.js';
import {
  commitList,
  rangeEnds,
  rangeSize,
  suspectItem,
  worthNaming,
} from '../components/commits.js';
import { branchFilter, chosenState, stateFilter, textFilter } from '../components/filters.js';
import { gateVerdict } from '../components/gate.js';
import { icon } from '../components/icons.js';
import { projectPage } from '../components/project-page.js';
import { listed } from '../components/states.js';
import { load, loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count } from '../lib/format.js';
import { parameter, to } from '../lib/router.js';
import { pageState, redraw } from '../lib/screen.js';
import { noRange, soughtFacts, understand } from './ranges/lookup.js';

/** @import {Commit, Item, Page, Params, RangeCause, Reply} from '../lib/types.js' */
/** @typedef {Item<'/projects/{project}/ranges'>} Group */
/** @typedef {Params<'/projects/{project}/ranges'>} Query */

/** @param {Group} group @param {Query} query */
function suspectsAndCommits({ range, cause, incident, suspects, clear_suspect: clear }, query) {
  const items = worthNaming(suspects, clear).map((suspect, i) =>
    suspectItem(suspect, clear && i === 0),
  );
  const sought = (/** @type {Commit} */ { commit, pull_request: request }) =>
    query.commit ? commit.startsWith(query.commit) : String(request) === query.pull_request;
  return h(
    'div.stack',
    items.length > 0 && [h('h3.muted.small', 'Suspects'), h('ol.card.rows', items)],
    h('h3.muted.small', 'Commits'),
    commitList({ cause, incident, repo: range.repo }, { sought }),
  );
}

/** The first few came with the range. @param {Group} group @param {Query} query */
function causesPart({ key, causes, cause_count: total }, query) {
  const show = (/** @type {unknown[]} */ items) =>
    causeList(/** @type {RangeCause[]} */ (items), { underRange: true });
  const state = pageState(`causes of ${key}`, { all: false });
  const more = () => {
    state.all = true;
    redraw();
  };
  const whole = state.all
    ? loadList('/projects/{project}/ranges/causes', { ...query, key, limit: 50 })
    : {};
  const first = { data: causes, total, error: whole.error, growing: state.all && !whole.error };
  const list = whole.data ? whole : { ...first, more: total > causes.length ? more : undefined };
  return h('div.part', listed(list, show, null));
}

/** @param {Group} group @param {Query} query */
function rangeCard(group, query) {
  const { key, range, cause_count: total } = group;
  const summary = `Suspects and ${count(range.commit_count, 'commit')}`;
  return h(
    'section.card',
    { key },
    h(
      'div.padded.inline.range-head',
      icon('commit'),
      h('h2', range.repo, ' ', rangeEnds(range)),
      h('span.muted', `${rangeSize(range)} · ${count(total, 'cause')}`),
      h('span.muted.small.push', range.open ? 'first seen ' : 'began ', when(group.onset)),
    ),
    causesPart(group, query),
    range.problem && h('p.padded.part.warn.small', capital(range.problem)),
    range.commit_count > 0 &&
      h(
        'div.padded.part',
        fold(key, summary, () => suspectsAndCommits(group, query)),
      ),
  );
}

/** @param {string} project @param {number} causes */
const rangeless = (project, causes) =>
  causes > 0 &&
  h(
    'p.muted',
    `${count(causes, 'cause has', 'causes have')} no range of commits, so `,
    h(
      'a',
      { href: to.project(project, '', { state: chosenState(), branch: parameter('branch') }) },
      'only the list of causes',
    ),
    ` shows ${causes === 1 ? 'it' : 'them'}.`,
  );

/** @param {string} project @param {string} request */
function requestVerdict(project, request) {
  const { data } = load('/projects/{project}/gate', { project, pull_request: request });
  if (!data) return null;
  if (data.builds.length === 0) return h('p.muted', `Pull request ${request} has no builds here.`);
  const builds = to.project(project, 'builds', { pull_request: request });
  return h(
    'div.stack',
    gateVerdict(data, { new: data.new.length }),
    h('p', h('a', { href: builds }, `See the builds of pull request ${request}`)),
  );
}

/** @param {string} project @returns {Page} */
export function rangesView(project) {
  const text = parameter('q').trim();
  const lookup = understand(text);
  /** @type {Query} */
  const query = {
    project,
    ...lookup,
    // A commit may also have brought in a warning or a slowdown.
    kind: text ? 'all' : undefined,
    branch: parameter('branch'),
    state: text ? undefined : chosenState(),
  };
  const groups = lookup
    ? steady(loadList('/projects/{project}/ranges', { ...query, limit: 10 }))
    : {};
  /** @type {Reply<'/projects/{project}/ranges'> | undefined} */
  const answer = groups.first;
  const nothing = text
    ? noRange(answer?.sought, parameter('branch'))
    : empty('commit', 'No ranges', [
        'A cause gets a range when its builds report their revisions. ',
        h('a', { href: to.project(project, 'sources') }, 'See what the sources lack'),
      ]);
  const overview = load('/projects/{project}/overview', { project }, { lasting: true }).data;
  const request = query.pull_request;
  return projectPage(
    {
      project,
      title: 'By commit range',
      lead: 'Causes under the commits that can have brought them in.',
      error: groups.error,
    },
    h(
      'div.filters',
      { role: 'search' },
      textFilter('q', 'Paste a commit hash, a range A..B or a pull request number'),
      !text && stateFilter(),
      branchFilter(overview?.branches ?? []),
    ),
    request && requestVerdict(project, request),
    answer?.sought && soughtFacts(answer.sought, answer.items.length > 0),
    lookup
      ? listed(
          groups,
          (items) =>
            h(
              'div.stack.ranges',
              items.map((group) => rangeCard(group, query)),
            ),
          h('div.card', nothing),
        )
      : notice(
          '',
          'info',
          'Give four or more digits of a hash, two hashes as A..B, or a number such as #1234.',
        ),
    rangeless(project, answer?.rangeless ?? 0),
  );
}
