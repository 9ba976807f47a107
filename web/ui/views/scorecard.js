// The lead's page, called Health: how the project has fared, and what costs it most.
import { empty, joined } from '../components/basics.js';
import { branchFilter, choiceFilter } from '../components/filters.js';
import { SILENCE } from '../components/labels.js';
import { projectPage } from '../components/project-page.js';
import { placeholder } from '../components/states.js';
import { load, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { count, day, now } from '../lib/format.js';
import { parameter } from '../lib/router.js';
import { groups } from './scorecard/groups.js';
import { disabledTests, flakyCauses, listedCauses, slowdowns } from './scorecard/lists.js';
import { openCauses, timeToFix } from './scorecard/plots.js';

/** @import {Page, Scorecard} from '../lib/types.js' */

/** @type {[string, string][]} */
const PERIODS = [
  ['7', 'Last 7 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last year'],
];

/** @param {Scorecard} scorecard */
const period = ({ since, as_of: asOf, first_build: first, launcher_faults: faults }) =>
  asOf &&
  joined([
    `${day(since, 'UTC')}${since === first ? ', when the records begin,' : ''} to ${day(asOf, 'UTC')}`,
    now() - asOf > SILENCE && h('strong.warn', 'no build since, so ages end there'),
    'Failures on followed branches, known and muted ones too',
    faults > 0 && `${count(faults, 'launcher fault')} not counted`,
  ]);

/** @param {string} project @param {Scorecard} scorecard */
function sections(project, scorecard) {
  if (scorecard.first_build === null) return h('div.card', empty('clock', 'No builds yet'));
  return h(
    'div.stack.loose.scorecard',
    h('div.pair', openCauses(scorecard), timeToFix(scorecard)),
    h('div.pair', groups(project, 'package', scorecard), groups(project, 'owner', scorecard)),
    flakyCauses(scorecard),
    disabledTests(project, scorecard),
    slowdowns(scorecard),
  );
}

/** @param {string} project @returns {Page} */
export function scorecardView(project) {
  const query = {
    project,
    days: /** @type {any} The server refuses what is no number. */ (parameter('days')),
    branch: parameter('branch'),
    package: parameter('package'),
    owner: parameter('owner'),
    limit: listedCauses(),
  };
  const { data: scorecard, error } = steady(load('/projects/{project}/scorecard', query));
  const overview = load('/projects/{project}/overview', { project }, { lasting: true }).data;
  return projectPage(
    { project, title: 'Health', lead: scorecard && period(scorecard), error },
    h(
      'div.filters',
      { role: 'search' },
      choiceFilter('days', 'Last 30 days', PERIODS),
      branchFilter(overview?.branches ?? []),
      choiceFilter('package', 'Any package', overview?.packages ?? []),
      choiceFilter('owner', 'Any owner', [['-', 'No owner'], ...(overview?.owners ?? [])]),
    ),
    scorecard ? sections(project, scorecard) : h('div.card', placeholder(error)),
  );
}
