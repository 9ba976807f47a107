// Where the data comes from, whether it still arrives, and what it lacks.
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
import { configurationText, onSite } from '../components/labels.js';
import { projectPage } from '../components/project-page.js';
import { listed, placeholderPage } from '../components/states.js';
import { load, loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count } from '../lib/format.js';
import { to } from '../lib/router.js';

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

/** @param {string | null} problem */
const health = (problem) =>
  problem ? badge('bad', 'alert', 'Failing') : badge('good', 'check', 'Working');

/** @param {Health['sources'][0]} source */
function sourceItem({ name, last_success: success, last_error: error, error_time: errorTime }) {
  const failing = (errorTime ?? 0) >= (success ?? 0) ? error : null;
  return h(
    'li.stack.tight',
    h(
      'div.inline',
      health(failing),
      h('code', name),
      h('span.muted.small.push', success ? ['last read ', when(success)] : 'never read'),
    ),
    error &&
      h(
        'p.small',
        { class: failing ? 'bad' : 'muted' },
        errorTime && ['Failed ', when(errorTime), ': '],
        error,
      ),
  );
}

/** @param {Health['repos'][0]} repo */
const repoItem = ({ name, url, problem }) =>
  h(
    'li.stack.tight',
    h('div.inline', health(problem), h('strong', name), isWebAddress(url) && outsideLink(url, url)),
    problem && h('p.bad.small', capital(problem)),
  );

/** @param {Item<'/projects/{project}/configurations'>} configuration */
function arrival({ stale, missing }) {
  if (stale) return badge('muted', 'clock', 'Stopped');
  return missing ? badge('warn', 'warning', 'Overdue') : badge('good', 'check', 'On time');
}

/** @param {string} project */
function configurationSection(project) {
  const show = (/** @type {Item<'/projects/{project}/configurations'>[]} */ items) =>
    table('Configurations', items, (each) => each.id, [
      [
        'Configuration',
        ({ id, name, site }) => [
          h('a', { href: to.project(project, 'builds', { configuration: id }) }, name),
          onSite(site),
        ],
        'text',
      ],
      ['Group', (each) => each.group],
      ['Newest build', (each) => each.last_start && when(each.last_start)],
      [
        'State',
        (each) => (each.last_start ? arrival(each) : h('span.muted', 'No build of the branch')),
      ],
    ]);
  const list = loadList('/projects/{project}/configurations', { project, limit: 50 });
  return section(
    'Configurations',
    h('span.muted.small', 'Judged against the project’s newest build'),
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
      part('What would give better answers', data.gaps.map(gapItem)),
      part('Read by faultline', data.sources.map(sourceItem)),
      part('Repositories', data.repos.map(repoItem)),
      configurationSection(project),
    ),
  );
}
