// Where the data comes from, whether it still arrives, what it lacks, and whether messages get out.
import {
  badge,
  fold,
  isWebAddress,
  outsideLink,
  section,
  table,
  when,
} from '../components/basics.js';
import { command } from '../components/copy.js';
import { branchName, configurationText, onSite } from '../components/labels.js';
import { projectPage } from '../components/project-page.js';
import { listed, placeholderPage } from '../components/states.js';
import { load, loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, DAY, now, number } from '../lib/format.js';
import { to } from '../lib/router.js';
import { trackerItem } from './sources/tracker.js';

/** @import {Item, Page, Reply} from '../lib/types.js' */
/** @typedef {Reply<'/projects/{project}/sources'>} Health */

/** @param {Health['gaps'][0]} gap */
function gapItem({ kind, summary, remedy, line, configurations, configuration_count: total }) {
  const names = () =>
    h(
      'p.muted',
      configurations.map(configurationText).join(', '),
      total > configurations.length && ', …',
    );
  return h(
    'li.stack',
    h('div', h('h3', summary), h('p.muted', remedy)),
    line && command(line, `line for “${summary}”`),
    total > 0 && h('div.small', fold(kind, `In ${count(total, 'configuration')}`, names)),
  );
}

/** @param {Health['sources' | 'notifiers'][0]['state']} state */
function health(state) {
  if (state === 'failing') return badge('bad', 'alert', 'Failing');
  if (state === 'starting') return badge('', 'clock', 'First round');
  if (state === 'working') return badge('good', 'check', 'Working');
  return badge('muted', 'clock', state === 'idle' ? 'No longer read' : 'Removed');
}

/** @param {Health['sources'][0]} source */
function sourceItem({
  name,
  state,
  last_success: success,
  last_error: error,
  error_time: errorTime,
}) {
  return h(
    'li.stack.tight',
    h(
      'div.inline',
      health(state),
      h('code', name),
      h(
        'span.muted.small.push',
        success
          ? ['last read ', when(success)]
          : state === 'starting'
            ? 'not read through yet'
            : 'never read',
      ),
    ),
    error &&
      h(
        'p.small',
        { class: state === 'failing' ? 'bad' : 'muted' },
        errorTime && ['Failed ', when(errorTime), ': '],
        error,
      ),
  );
}

/** @param {Health['notifiers'][0]['undelivered'][0]} loss */
const lossItem = ({ project, kind, cause, title, time, error }) =>
  h(
    'p.small',
    ['Gave up ', when(time), ' on ', h('code', kind), ` in ${project}`],
    cause && [' (', h('a', { href: to.cause(cause) }, title ?? cause), ')'],
    `: ${error}`,
  );

/** @param {Health['notifiers'][0]} notifier */
function notifierItem({
  name,
  state,
  waiting,
  rejected,
  given_up: lost,
  last_success: success,
  last_error: error,
  undelivered,
}) {
  const queue = [
    `${count(waiting, 'message')} ${state === 'removed' ? 'never sent' : 'waiting'}`,
    rejected > 0 && `, ${number(rejected)} of them refused`,
    error && `: ${error}`,
  ];
  return h(
    'li.stack.tight',
    h(
      'div.inline',
      health(state),
      h('strong', name),
      lost > 0 && badge('warn', 'warning', `${count(lost, 'message')} given up`),
      success && h('span.muted.small.push', 'last delivered ', when(success)),
    ),
    waiting > 0 && h('p.small', { class: state === 'failing' ? 'bad' : 'muted' }, queue),
    undelivered.map(lossItem),
  );
}

/** @param {Health['repos'][0]} repo */
const repoItem = ({ name, url, problem }) =>
  h(
    'li.stack.tight',
    h(
      'div.inline',
      health(problem ? 'failing' : 'working'),
      h('strong', name),
      isWebAddress(url) && outsideLink(url, url),
    ),
    problem && h('p.bad.small', capital(problem)),
  );

/** @param {Item<'/projects/{project}/configurations'>} configuration */
function arrival({ stale, missing, overdue, interval, last_start: last }) {
  const days = Math.floor((now() - Number(last)) / DAY);
  const silence = days > 1 ? `Silent for ${count(days, 'day')}` : 'Overdue';
  if (stale) return badge('muted', 'clock', 'Stopped');
  if (missing || overdue) return badge('warn', 'warning', silence);
  return interval === null
    ? h('span.muted', 'Too few builds to tell')
    : badge('good', 'check', 'On time');
}

/** @param {string} project */
function branchSection(project) {
  const branches = load('/projects/{project}/overview', { project }).data?.branches ?? [];
  const list = table('Branches', branches, ({ name }) => name ?? '', [
    [
      'Branch',
      ({ name, default: isDefault, deleted }) =>
        h(
          'span.inline',
          h('a', { href: to.project(project, '', { branch: name ?? 'HEAD' }) }, branchName(name)),
          isDefault && name && badge('', null, 'Default'),
          deleted && badge('muted', 'ban', 'Deleted'),
        ),
      'text',
    ],
    ['Newest build', (each) => (each.last_start ? when(each.last_start) : 'None')],
    ['Active causes', (each) => number(each.active_causes), 'number'],
  ]);
  return branches.length > 1 && section('Followed branches', null, h('div.card', list));
}

/** @param {string} project */
function configurationSection(project) {
  const show = (/** @type {Item<'/projects/{project}/configurations'>[]} */ items) =>
    table('Configurations', items, (each) => each.id, [
      [
        'Configuration',
        ({ id, name, site, branch }) => [
          h('a', { href: to.project(project, 'builds', { configuration: id }) }, name),
          onSite(site, branch),
        ],
        'text',
      ],
      ['Group', (each) => each.group],
      ['Newest build', (each) => each.last_start && when(each.last_start)],
      [
        'State',
        (each) =>
          each.last_start ? arrival(each) : h('span.muted', 'No build of a followed branch'),
      ],
    ]);
  const list = loadList('/projects/{project}/configurations', { project, limit: 50 });
  return section(
    'Configurations',
    null,
    h('div.card', listed(list, show, h('p.padded.muted', 'None yet.'))),
  );
}

/** @param {string} project @returns {Page} */
export function sourcesView(project) {
  const { data, error } = load('/projects/{project}/sources', { project });
  if (!data) return placeholderPage(error);
  const part = (
    /** @type {string} */ title,
    /** @type {import('../lib/dom.js').Child[]} */ items,
  ) => items.length > 0 && section(title, null, h('ul.card.rows', items));
  return projectPage(
    {
      project,
      title: 'Sources',
      lead: 'Where results come from, whether they still arrive, and what they lack.',
    },
    h(
      'div.stack.loose',
      part('Read by faultline', data.sources.map(sourceItem)),
      part('Notifiers', data.notifiers.map(notifierItem)),
      part('Issue tracker', data.tracker ? [trackerItem(data.tracker)] : []),
      part('Repositories', data.repos.map(repoItem)),
      part('What would give better answers', data.gaps.map(gapItem)),
      branchSection(project),
      configurationSection(project),
    ),
  );
}
