// Finding a test by name.
import { empty, marked, table } from '../components/basics.js';
import { textFilter } from '../components/filters.js';
import { projectPage } from '../components/project-page.js';
import { listed } from '../components/states.js';
import { loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { parameter, to } from '../lib/router.js';

/** @import {Item, Page} from '../lib/types.js' */

/** @param {string} project @returns {Page} */
export function testsView(project) {
  const q = parameter('q').trim();
  const tests = steady(loadList('/projects/{project}/tests', { project, q, limit: 50 }));
  const show = (/** @type {Item<'/projects/{project}/tests'>[]} */ items) =>
    table('Tests', items, (test) => test.name, [
      ['Test', ({ name }) => h('a', { href: to.test(project, name) }, marked(name, q)), 'text'],
      ['Package', (test) => test.package],
    ]);
  return projectPage(
    { project, title: 'Tests', lead: 'Open a test to see its history.', error: tests.error },
    h('div.filters', { role: 'search' }, textFilter('q', 'Filter by name')),
    h('div.card', listed(tests, show, empty('search', q ? 'No test matches' : 'No tests yet'))),
  );
}
