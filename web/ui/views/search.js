// Full-text search of the failure logs.
import { empty } from '../components/basics.js';
import { textFilter } from '../components/filters.js';
import { matchList } from '../components/matches.js';
import { projectPage } from '../components/project-page.js';
import { listed } from '../components/states.js';
import { loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { parameter } from '../lib/router.js';

/** @param {string} project @returns {import('../lib/types.js').Page} */
export function searchView(project) {
  const q = parameter('q').trim();
  const matches = q
    ? steady(loadList('/projects/{project}/search', { project, q, limit: 25 }))
    : {};
  const how = 'It finds whole words in a row, in any letter case.';
  return projectPage(
    {
      project,
      title: 'Have we seen this before?',
      lead: 'Search the logs of every stored failure.',
      error: matches.error,
    },
    h('div.filters', { role: 'search' }, textFilter('q', 'Words from an error message')),
    h(
      'div.card',
      q
        ? listed(
            matches,
            (items) => matchList(items, q),
            matches.more || matches.growing
              ? empty(
                  'search',
                  'No match so far',
                  'Older logs have not been searched yet.',
                  h('button.button', { type: 'button', onclick: matches.more }, 'Search on'),
                )
              : empty(
                  'search',
                  'No log holds these words',
                  `${how} Try fewer, and leave out addresses and numbers.`,
                ),
          )
        : empty('search', 'Paste part of a message', how),
    ),
  );
}
