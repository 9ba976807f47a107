// The morning's page: one sentence, what is missing, then the causes by need of attention.
import { empty, exactly, fold, joined, section } from '../components/basics.js';
import { causeList } from '../components/cause-list.js';
import { chosenConfiguration, configurationFilter } from '../components/configuration-filter.js';
import {
  branchFilter,
  choiceFilter,
  chosenState,
  stateFilter,
  textFilter,
} from '../components/filters.js';
import { firstBuild } from '../components/first-build.js';
import { branchName, OTHER_KINDS, SILENCE } from '../components/labels.js';
import { listed, placeholderPage } from '../components/states.js';
import { load, loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, DAY, day, dayAndTime, now, number } from '../lib/format.js';
import { parameter, to } from '../lib/router.js';
import { absences } from './overview/absences.js';
import { noBuildYet, sourceNotices } from './overview/sources.js';

/** @import {Overview, Page} from '../lib/types.js' */

const ROWS = 25;
const OTHER_ROWS = 5;
const SHOWN_BRANCHES = 4;

/** @param {Overview} overview */
const chosenBranch = ({ branches }) =>
  branches.find((each) => [each.name, each.default && 'HEAD'].includes(parameter('branch')));

/** @param {Overview} overview @param {number} asOf */
function headline(overview, asOf) {
  const { project, failures, causes, new_causes: fresh, fixed_causes: fixed, untested } = overview;
  // "New" is measured from the newest build, which in an archive is not last night's.
  const isRecent = now() - asOf < 2 * DAY;
  const since = isRecent ? 'since yesterday' : `on ${day(asOf)}`;
  const news = fresh
    ? h('span.news', `${number(fresh)} new ${since}`)
    : h('span.muted', `none new ${since}`);
  const sentence =
    failures + causes === 0
      ? overview.passed > 0
        ? 'No failures'
        : 'No test results'
      : [`${count(failures, 'failure')}, ${count(causes, 'cause')}, `, news];
  const { tried_causes: tried } = overview;
  const link = (
    /** @type {import('../lib/router.js').Query} */ query,
    /** @type {string} */ words,
  ) =>
    h(
      'a.nowrap',
      { href: to.project(project, '', { ...query, branch: parameter('branch') }) },
      words,
    );
  const newest = chosenBranch(overview)?.last_start ?? asOf;
  const lead = joined([
    ['Newest build ', exactly(newest)],
    now() - newest > SILENCE &&
      h('strong.warn', `no build for ${count(Math.floor((now() - newest) / DAY), 'day')}`),
    count(overview.configurations, 'configuration'),
    fixed > 0 &&
      link(
        { state: 'fixed', since: overview.since },
        `${number(fixed)} ${isRecent ? 'just fixed' : `fixed ${since}`}`,
      ),
    tried > 0 && link({ tried: true }, `${number(tried)} investigated`),
    untested > 0 && `${count(untested, 'test')} went untested`,
    overview.pending > 0 && 'classifying new results…',
  ]);
  return h(
    'header.heading',
    h('h1', sentence),
    kindLine(overview),
    h('p.muted', lead),
    branchLine(overview),
  );
}

/** What is new beside the failures. @param {Overview} overview */
function kindLine({ kinds }) {
  const items = OTHER_KINDS.filter((kind) => kinds[kind].causes > 0).map((kind) => {
    const { causes, new_causes: fresh } = kinds[kind];
    const news = fresh ? h('span.news', `${number(fresh)} new`) : h('span.muted', 'none new');
    return [`${count(causes, kind)}, `, news];
  });
  return items.length > 0 && h('p', joined(items));
}

/** Each is left out while it has nothing to list. @param {{project: string}} query */
const otherKinds = (query) =>
  OTHER_KINDS.map((kind) => {
    const list = steady(
      loadList('/projects/{project}/causes', { ...query, kind, limit: OTHER_ROWS }),
      kind,
    );
    return (
      (list.data?.length ?? 0) > 0 &&
      section(`${capital(kind)}s`, null, h('div.card', listed(list, causeList, null)))
    );
  });

/** Only where there is a choice. @param {Overview} overview */
function branchLine({ project, branches }) {
  const item = (/** @type {Overview['branches'][0]} */ { name, active_causes: causes }) => [
    h('a', { href: to.project(project, '', { branch: name ?? 'HEAD' }) }, branchName(name)),
    ` has ${causes > 0 ? count(causes, 'cause') : 'none'}`,
  ];
  const live = branches.filter((branch) => !branch.deleted && branch.last_start);
  const rest = live.length - SHOWN_BRANCHES;
  const more = h(
    'a',
    { href: to.project(project, 'sources') },
    count(rest, 'more branch', 'more branches'),
  );
  return (
    live.length > 1 &&
    h('p.muted.branch-line', joined([...live.slice(0, SHOWN_BRANCHES).map(item), rest > 0 && more]))
  );
}

/** @param {Overview} overview */
const filterBar = ({ project, branches, groups, packages, owners }) =>
  h(
    'div.filters',
    { role: 'search' },
    textFilter('q', 'Filter by title, evidence or test'),
    stateFilter(),
    parameter('since') &&
      choiceFilter('since', 'Any time', [
        [parameter('since'), `Since ${dayAndTime(Number(parameter('since')) || 0)}`],
      ]),
    parameter('tried') && choiceFilter('tried', 'Investigated or not', [['true', 'Investigated']]),
    parameter('launcher') &&
      choiceFilter('launcher', 'With launcher faults', [['false', 'No launcher faults']]),
    branchFilter(branches),
    choiceFilter('group', 'Any group', groups),
    choiceFilter('package', 'Any package', packages),
    configurationFilter(project),
    choiceFilter('owner', 'Any owner', [['-', 'No owner'], ...owners]),
  );

/** @param {Overview} overview */
function foldedCauses({ project, folded_causes: folded }) {
  const summary = [
    h('strong', `${count(folded, 'cause')} folded away`),
    h('span.muted', ' · known, muted, or a fault of the launcher or of resources'),
  ];
  const content = () => {
    const list = loadList('/projects/{project}/causes', { project, folded: true, limit: ROWS });
    return h('div.card', listed(list, causeList, null));
  };
  return folded > 0 && h('div.folded', fold('folded', summary, content));
}

/** @param {Overview} overview @param {boolean} filtered @param {boolean} more Other kinds follow. */
function nothing(overview, filtered, more) {
  const { project, causes, passed, pending, sources } = overview;
  if (filtered) {
    const clear = h('a.button', { href: to.project(project) }, 'Clear the filters');
    return empty('search', `No ${more ? 'failure' : 'cause'} matches`, null, clear);
  }
  if (pending > 0) return empty('clock', 'Classifying', 'Causes appear here as they are found.');
  if (causes === 0 && passed === 0) {
    const builds = h('a.button', { href: to.project(project, 'builds') }, 'See the builds');
    return empty(
      'question',
      'Nothing to go by',
      'No test passed or failed in the newest builds of a followed branch.',
      builds,
    );
  }
  if (sources.some(({ state }) => state === 'failing' || state === 'starting'))
    return empty('question', 'Nothing so far', 'Some results may not have been read.');
  if (overview.missing_builds.length + overview.empty_builds.length > 0)
    return empty('question', 'Nothing so far', 'Some builds have given no results.');
  const folded = causes > 0 && 'What still fails is folded away below.';
  if (more) return empty('passed', 'No failure needs attention', folded);
  return empty('passed', 'Nothing needs attention', folded || 'No cause is active.');
}

/** @param {string} project @returns {Page} */
export function overviewView(project) {
  const filters = {
    q: parameter('q').trim(),
    state: chosenState(),
    since: Number(parameter('since')) || undefined,
    tried: parameter('tried') === 'true' || undefined,
    launcher: parameter('launcher') === 'false' ? false : undefined,
    branch: parameter('branch'),
    group: parameter('group'),
    package: parameter('package'),
    owner: parameter('owner'),
    configuration: chosenConfiguration(),
  };
  // Someone who filters is looking for something, which must not be hidden in the fold.
  const filtered = Object.values(filters).some(Boolean);
  const query = { project, ...filters, folded: filtered ? undefined : false, limit: ROWS };
  const causes = steady(loadList('/projects/{project}/causes', query));
  const { data: overview, error } = load('/projects/{project}/overview', { project });
  if (!overview) return placeholderPage(error);
  if (overview.as_of === null) {
    const content = overview.sources.length > 0 ? noBuildYet(overview) : firstBuild(project);
    return { title: 'Welcome', project, content };
  }

  const { branch } = filters;
  const counts = load('/projects/{project}/overview', { project, branch }).data ?? overview;
  const others = otherKinds({ project, ...filters });
  const content = h(
    'div.stack.loose',
    h('div.stack', headline(counts, overview.as_of), sourceNotices(overview), absences(overview)),
    h(
      'div.stack',
      filterBar(overview),
      h(
        'div.card.attention',
        listed(causes, causeList, nothing(overview, filtered, others.some(Boolean))),
      ),
      !filtered && foldedCauses(overview),
    ),
    others,
  );
  return { title: 'Causes', project, content };
}
