// The builds and tests that the overview's counts lack.
import { fold, notice, when } from '../../components/basics.js';
import { onSite } from '../../components/labels.js';
import { h } from '../../lib/dom.js';
import { count } from '../../lib/format.js';
import { to } from '../../lib/router.js';

/** @import {Child} from '../../lib/dom.js' */
/** @import {Overview} from '../../lib/types.js' */

/** @param {Overview} overview */
export function absences({ missing_builds: late, empty_builds: blank, vanished_tests: vanished }) {
  const missing = late.filter((a) => !blank.some((b) => a.configuration === b.configuration));
  const blankItem = (/** @type {Overview['empty_builds'][0]} */ build) => [
    h('a', { href: to.build(build.build) }, build.name),
    onSite(build.site, build.branch),
    h('span.muted', ', started ', when(build.start)),
  ];
  const missingItem = (/** @type {Overview['missing_builds'][0]} */ build) => [
    build.last_build ? h('a', { href: to.build(build.last_build) }, build.name) : build.name,
    onSite(build.site, build.branch),
    h('span.muted', build.last_start ? [', last seen ', when(build.last_start)] : ', never seen'),
  ];
  const vanishedItem = (/** @type {Overview['vanished_tests'][0]} */ build) => [
    h('a', { href: to.build(build.build) }, build.name),
    onSite(build.site),
    ` no longer runs ${count(build.count, 'test')}`,
    h('span.muted', `: ${build.tests.slice(0, 3).join(', ')}${build.count > 3 ? '…' : ''}`),
  ];
  /** @type {<T>(title: string, items: T[], show: (item: T) => Child) => Child} */
  const group = (title, items, show) => {
    if (items.length === 1) return h('p', h('strong', `${title}: `), show(items[0]));
    const list = () =>
      h(
        'ul.stack.tight',
        items.map((item) => h('li', show(item))),
      );
    return items.length > 0 && fold(title, h('strong', title), list);
  };
  return (
    missing.length + blank.length + vanished.length > 0 &&
    notice(
      'warn',
      'warning',
      h(
        'div.stack.tight',
        group(`${count(missing.length, 'build')} did not arrive`, missing, missingItem),
        group(
          `${count(blank.length, 'build has', 'builds have')} no results so far`,
          blank,
          blankItem,
        ),
        group('Tests vanished', vanished, vanishedItem),
      ),
    )
  );
}
