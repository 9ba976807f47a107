import { loadList } from '../lib/data.js';
import { parameter } from '../lib/router.js';
import { afterDraw, pageState, redraw } from '../lib/screen.js';
import { choiceFilter } from './filters.js';
import { configurationText } from './labels.js';

export const chosenConfiguration = () => Number(parameter('configuration')) || undefined;

/** A fleet may have hundreds, so they load when the reader comes near. @param {string} project */
export function configurationFilter(project) {
  const state = pageState('configurations', { wanted: Boolean(chosenConfiguration()) });
  const want = () => {
    state.wanted = true;
    redraw();
  };
  const params = { project, limit: 1000 };
  const list = state.wanted
    ? loadList('/projects/{project}/configurations', params, { lasting: true })
    : {};
  if (list.more) afterDraw(list.more);
  return choiceFilter(
    'configuration',
    'Any configuration',
    (list.data ?? []).map((each) => [String(each.id), configurationText(each)]),
    { onfocus: want, onpointerenter: want },
  );
}
