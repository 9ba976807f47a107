// The gate's verdict on a pull request, as `faultline gate` gives it.
import { h } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { notice } from './basics.js';

/** @import {Build} from '../lib/types.js' */
/** @typedef {NonNullable<Build['gate']>} Verdict */

/** @param {Verdict['result']} result @param {number} fresh */
function headline(result, fresh) {
  if (result === 'pass') return 'The gate passes it: no failure is new.';
  if (result === 'fail') return `The gate fails it: ${count(fresh, 'cause is', 'causes are')} new.`;
  return 'The gate cannot tell.';
}

/** @param {string} build @param {string} how @param {Verdict['dropped'][0]['removed']} some */
const droppedTests = (build, how, { count: total, tests }) =>
  total > 0 &&
  notice(
    'warn',
    'warning',
    h('strong', `${count(total, 'test')} that the branch runs in ${build} `),
    `${total === 1 ? 'is' : 'are'} ${how}: ${tests.join(', ')}`,
    total > tests.length && ', …',
  );

/** @param {Verdict['new_warnings']} warnings */
const newWarnings = ({ count: total, items }) =>
  total > 0 &&
  notice(
    'warn',
    'warning',
    h('strong', count(total, 'new warning')),
    `, which ${total === 1 ? 'blocks' : 'block'} nothing:`,
    h(
      'ul.stack.tight',
      items.map(({ text, title, test }) =>
        h('li', h('code', text ?? title), test && ` in ${test}`),
      ),
      total > items.length && h('li', `and ${number(total - items.length)} more`),
    ),
  );

/** @param {Verdict} verdict @param {Record<string, number>} standings Causes by standing. */
export function gateVerdict({ result, doubts, dropped, new_warnings: warnings }, standings) {
  const [tone, symbol] = /** @type {const} */ ({
    pass: ['good', 'passed'],
    fail: ['bad', 'alert'],
    unknown: ['warn', 'question'],
  })[result];
  return [
    notice(
      tone,
      symbol,
      h('strong', headline(result, standings.new ?? 0)),
      doubts.map(({ build, reason }) => ` ${build ? `${build}: ` : ''}${reason}`),
    ),
    dropped.map(({ build, removed, disabled }) => [
      droppedTests(build, 'removed or left out', removed),
      droppedTests(build, 'disabled or skipped', disabled),
    ]),
    newWarnings(warnings),
  ];
}
