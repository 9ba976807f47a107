// Everything that people decided in a project.
import { empty } from '../components/basics.js';
import { projectPage } from '../components/project-page.js';
import { listed } from '../components/states.js';
import { verdictList } from '../components/verdicts.js';
import { loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';

/** @param {string} project @returns {import('../lib/types.js').Page} */
export function activityView(project) {
  const verdicts = loadList('/projects/{project}/verdicts', { project, limit: 25 });
  const nothing = empty(
    'note',
    'Nothing has been decided yet',
    'Assign a cause, link an issue or write a note, and it shows here.',
  );
  return projectPage(
    {
      project,
      title: 'Activity',
      lead: 'Who decided what, and when. Each can be undone.',
      error: verdicts.error,
    },
    h('div.card', listed(verdicts, verdictList, nothing)),
  );
}
