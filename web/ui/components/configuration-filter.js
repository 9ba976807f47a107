import { loadList } from '../lib/data.js';
import { parameter } from '../lib/router.js';
import { afterDraw } from '../lib/screen.js';
import { choiceFilter } from './filters.js';
import { configurationText } from './labels.js';

export const chosenConfiguration = () => Number(parameter('configuration')) || undefined;

/** @param {string} project */
export function configurationFilter(project) {
  const params = { project, limit: 1000 };
  const { data = [], more } = loadList('/projects/{project}/configurations', params, {
    lasting: true,
  });
  if (more) afterDraw(more);
  return choiceFilter(
    'configuration',
    'Any configuration',
    data.map((each) => [
      String(each.id),
      configurationText(each) + (each.last_start ? '' : ' (of no followed branch)'),
    ]),
  );
}
