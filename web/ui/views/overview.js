// The morning's page: one sentence, what is missing, then the causes by need of attention.
import { empty, exactly, fold, joined, notice, section, when } from '../components/basics.js';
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
import { branchName, onSite, OTHER_KINDS } from '../components/labels.js';
import { listed, placeholderPage } from '../components/states.js';
import { load, loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, DAY, day, dayAndTime, now, number } from '../lib/format.js';
import { parameter, to } from '../lib/router.js';
import { noBuildYet, sourceNotices } from './overview/sources.js';

/** @import {Overview, Page} from '../lib/types.js' */

const ROWS = 25;
const OTHER_ROWS = 5;
const SHOWN_BRANCHES = 4;
/** Longer than a weekend without builds. */
const SILENCE = 3 * DAY;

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
  const lead = joined([
    ['Newest build ', exactly(asOf)],
    now() - asOf > SILENCE &&
      h('strong.warn', `no build for ${count(Math.floor((now() - asOf) / DAY), 'day')}`),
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
function absences({ missing_builds: missing, vanished_tests: vanished }) {
  const missingItem = (/** @type {Overview['missing_builds'][0]} */ build) => [
    build.last_build ? h('a', { href: to.build(build.last_build) }, build.name) : build.name,
    onSite(build.site, build.branch),
    h('span.muted', build.last_start ? [', last seen ', when(build.last_start)] : ', never seen'),
  ];
  const vanishedItem = (/** @type {Overview['vanished_tests'][0]} */ build) => [
    h('a', { href: to.build(build.build) }, build.name),
    onSite(build.site),
    ` no longer runs ${count(build.count, 'test')}`,
    h('span.muted', `: ${build.tests.slice(0, 3).join(', ')}${build.count > 3 ? '…' : ''}`),
  ];
  /** @type {<T>(title: string, items: T[], show: (item: T) => import('../lib/dom.js').Child) => import('../lib/dom.js').Child} */
  const group = (title, items, show) => {
    if (items.length === 1) return h('p', h('strong', `${title}: `), show(items[0]));
    const list = () =>
      h(
        'ul.stack.tight',
        items.map((item) => h('li', show(item))),
      );
    return items.length > 0 && fold(title, h('strong', title), list);
  };
  return (
    missing.length + vanished.length > 0 &&
    notice(
      'warn',
      'warning',
      h(
        'div.stack.tight',
        group(`${count(missing.length, 'build')} did not arrive`, missing, missingItem),
        group('Tests vanished', vanished, vanishedItem),
      ),
    )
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

/** @param {Overview} overview @param {boolean} filtered */
function nothing({ project, causes, passed, pending, sources }, filtered) {
  if (filtered) {
    const clear = h('a.button', { href: to.project(project) }, 'Clear the filters');
    return empty('search', 'No cause matches', null, clear);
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
  const text = causes > 0 ? 'Every active cause is folded away below.' : 'No cause is active.';
  return empty('passed', 'Nothing needs attention', text);
}

/** @param {string} project @returns {Page} */
export function overviewView(project) {
  const filters = {
    q: parameter('q').trim(),
    state: chosenState(),
    since: Number(parameter('since')) || undefined,
    tried: parameter('tried') === 'true' || undefined,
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
  const content = h(
    'div.stack.loose',
    h('div.stack', headline(counts, overview.as_of), sourceNotices(overview), absences(overview)),
    h(
      'div.stack',
      filterBar(overview),
      h('div.card.attention', listed(causes, causeList, nothing(overview, filtered))),
      !filtered && foldedCauses(overview),
    ),
    otherKinds({ project, ...filters }),
  );
  return { title: 'Causes', project, content };
}
