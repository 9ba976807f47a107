// The projects; with just one, its overview.
import { heading, table, when } from '../components/basics.js';
import { firstBuild } from '../components/first-build.js';
import { session } from '../components/session.js';
import { placeholderPage, signInPage } from '../components/states.js';
import { isLoading, load } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { navigate, to } from '../lib/router.js';
import { afterDraw } from '../lib/screen.js';

/** @returns {import('../lib/types.js').Page} */
export function homeView() {
  const { data, error } = load('/projects', {});
  const caller = session();
  if (!data || !caller) return placeholderPage(error);

  const projects = data.items;
  if (projects.length === 0) {
    return caller.via === 'anonymous' ? signInPage() : { title: 'Welcome', content: firstBuild() };
  }
  if (projects.length === 1) {
    afterDraw(() => isLoading() || navigate(to.project(projects[0].name), { replace: true }));
    return { ...placeholderPage(), project: projects[0].name };
  }
  const list = table('Projects', projects, (project) => project.name, [
    ['Project', ({ name }) => h('a', { href: to.project(name) }, name), 'text'],
    ['Newest build', (project) => (project.last_start ? when(project.last_start) : 'No build yet')],
    ['Active causes', (project) => number(project.active_causes), 'number'],
  ]);
  return {
    title: 'Projects',
    content: h('div.narrow.stack', heading('Projects'), h('div.card', list)),
  };
}
