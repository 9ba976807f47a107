import { h } from '../lib/dom.js';
import { heading } from './basics.js';
import { placeholderPage } from './states.js';

/** @import {Child} from '../lib/dom.js' */

/**
 * A page of a project that is a heading, controls and one list.
 * @param {{project: string, title: string, lead?: Child, error?: import('../lib/api.js').ApiError}} page
 *   ERROR is the list's. One that is about the whole project takes the page's place.
 * @param {...Child} content
 * @returns {import('../lib/types.js').Page}
 */
export function projectPage({ project, title, lead, error }, ...content) {
  if (error?.status === 401 || error?.status === 404) return placeholderPage(error);
  return {
    title,
    project,
    content: h('div.stack.loose', heading(title, lead), h('div.stack', content)),
  };
}
