// One test's history.
import { empty, exactly, section, table } from '../components/basics.js';
import { chosenConfiguration, configurationFilter } from '../components/configuration-filter.js';
import { runBadges, runPlace, statusBadge } from '../components/labels.js';
import { projectPage } from '../components/project-page.js';
import { listed, notFoundPage } from '../components/states.js';
import { timePlots } from '../components/time-plots.js';
import { loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { duration } from '../lib/format.js';
import { parameter, to } from '../lib/router.js';

/** @import {Item, Page} from '../lib/types.js' */
/** @typedef {Item<'/projects/{project}/results'>} Result */

/** @param {Result} result */
const build = (result) =>
  h(
    'span.inline',
    h('a.plain', { href: to.build(result.build_id) }, result.build, runPlace(result)),
    runBadges(result),
  );

/** @param {Result} result */
const outcome = ({ status, attempts, failure }) => [
  statusBadge(status),
  attempts > 1 && h('span.muted.small', ` ${attempts} attempts`),
  failure !== null && [' ', h('a.small', { href: to.failure(failure), 'data-main': true }, 'Log')],
];

/** @param {Result[]} results */
function history(results) {
  const longest = Math.max(...results.map((result) => result.seconds));
  const time = (/** @type {Result} */ { seconds }) =>
    seconds > 0 && [
      duration(seconds),
      h('span.meter', { style: { '--share': seconds / longest } }),
    ];
  return table('Runs', results, (result) => result.build_id, [
    ['Started', (result) => exactly(result.start)],
    ['Build', build, 'text'],
    ['Result', outcome],
    ['Cause', ({ cause, title }) => cause && h('a', { href: to.cause(cause) }, title), 'text'],
    ['Time', time, 'number'],
  ]);
}

/** @param {string} project @returns {Page} */
export function testView(project) {
  const test = parameter('name');
  if (!test) return notFoundPage('This address names no test.');
  const configuration = chosenConfiguration();
  const params = { project, test, configuration, limit: 50 };
  const results = loadList('/projects/{project}/results', params);
  return projectPage(
    {
      project,
      title: test,
      lead: 'How long this test takes, and every run of it, newest first.',
      error: results.error,
    },
    h('div.filters', configurationFilter(project)),
    section('Run time', null, timePlots({ project, test, configuration })),
    section('Runs', null, h('div.card', listed(results, history, empty('search', 'No runs')))),
  );
}
