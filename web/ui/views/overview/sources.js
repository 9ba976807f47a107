// The sources and repositories that keep the overview from being whole.
import { heading, notice, when } from '../../components/basics.js';
import { h } from '../../lib/dom.js';
import { capital } from '../../lib/format.js';
import { to } from '../../lib/router.js';

/** @import {Overview} from '../../lib/types.js' */

const SHOWN = 3;

/** @param {string} what @param {string} name @param {...import('../../lib/dom.js').Child} rest */
const line = (what, name, ...rest) => h('p', h('strong', `${what}: `), h('code', name), rest);

/** @param {Overview} overview */
export function sourceNotices({ project, sources, repos }) {
  const inState = (/** @type {string} */ name) => sources.filter(({ state }) => state === name);
  const troubles = [
    ...inState('failing').map(({ name, last_success: success, last_error: error }) =>
      line(
        'A source is failing',
        name,
        success ? [', last read ', when(success)] : '',
        `. ${capital((error ?? '').replace(`${name}: `, ''))}`,
      ),
    ),
    ...repos.flatMap(({ name, problem }) =>
      problem ? [line('A repository cannot be read', name, `. ${capital(problem)}`)] : [],
    ),
  ];
  const starting = inState('starting').map(({ name }) => line('Reading for the first time', name));
  const link = h('a', { href: to.project(project, 'sources') }, 'See all the sources');
  const brief = (/** @type {typeof troubles} */ lines) =>
    h('div.stack.tight', lines.slice(0, SHOWN), lines.length > SHOWN && h('p', link));
  return [
    troubles.length > 0 && notice('bad', 'alert', brief(troubles)),
    starting.length > 0 && notice('', 'clock', brief(starting)),
  ];
}

/** For a project that has sources, and no build. @param {Overview} overview */
export function noBuildYet(overview) {
  const { project, sources } = overview;
  const lead = sources.every(({ state }) => state === 'working' || state === 'idle')
    ? 'Its sources were read, and held none.'
    : 'Its sources have given none so far.';
  return h(
    'div.narrow.stack',
    heading('No builds yet', `${lead} This page changes by itself when they arrive.`),
    sourceNotices(overview),
    h('p', h('a', { href: to.project(project, 'sources') }, 'See the sources')),
  );
}
