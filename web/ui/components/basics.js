// Small pieces that most views use.
import { h } from '../lib/dom.js';
import { ago, date, dayAndTime, literalPattern } from '../lib/format.js';
import { pageState, redraw } from '../lib/screen.js';
import { icon } from './icons.js';

/** @import {Child} from '../lib/dom.js' */
/** @import {IconName} from './icons.js' */
/** @typedef {'' | 'muted' | 'accent' | 'bad' | 'warn' | 'good'} Tone */

/** @param {Tone} tone @param {IconName | null} symbol @param {string} text @param {string} [hint] */
export const badge = (tone, symbol, text, hint) =>
  h('span.badge', { class: tone, title: hint }, symbol && icon(symbol), h('span.clip', text));

/** @param {Tone} tone @param {IconName} symbol @param {...Child} content */
export const notice = (tone, symbol, ...content) =>
  h('div.notice', { class: tone }, icon(symbol), h('div', content));

/** @param {IconName} symbol @param {string} title @param {Child} [text] @param {Child} [action] */
export const empty = (symbol, title, text, action) =>
  h('div.empty', icon(symbol), h('strong', title), text && h('p.muted', text), action);

/** @param {Child} title @param {Child} [lead] */
export const heading = (title, lead) =>
  h('header.heading', h('h1', title), lead && h('p.muted', lead));

/** @param {string} title @param {Child} beside @param {...Child} content */
export const section = (title, beside, ...content) =>
  h('section.stack', h('div.section-head', h('h2', title), beside), content);

/** @param {string | null | undefined} url */
export const isWebAddress = (url) => /^https?:\/\//i.test(url ?? '');

/**
 * A link whose address came with the data. Any but http and https stays text.
 * @param {string | null | undefined} url @param {...Child} content
 */
export const outsideLink = (url, ...content) =>
  isWebAddress(url)
    ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, content)
    : h('span', content);

/** @param {number} time @param {(time: number) => string} [words] */
export const when = (time, words = ago) =>
  h(
    'time.nowrap',
    { datetime: date(time).toISOString(), title: date(time).toString() },
    words(time),
  );

/** @param {number} time */
export const exactly = (time) => when(time, dayAndTime);

/** The parts that are present, with something between them. @param {Child[]} parts */
export const joined = (parts, separator = ' · ') =>
  parts.filter(Boolean).map((part, i) => [i > 0 && separator, part]);

/** TEXT with each appearance of NEEDLE marked. @param {string} text @param {string} needle */
export function marked(text, needle) {
  if (!needle) return text;
  const pieces = text.split(new RegExp(`(${literalPattern(needle)})`, 'iu'));
  return pieces.map((piece, i) => (i % 2 ? h('mark', piece) : piece));
}

/** TEXT, which may wrap after each part of a long C++ name. @param {string} text */
export const wrappable = (text) =>
  text.split(/(?<=::)/).map((part, i) => [i > 0 && h('wbr'), part]);

/** Pairs without a value are left out. @param {[Child, Child][]} pairs */
export const facts = (pairs) =>
  h(
    'dl.facts',
    pairs.map(([name, value]) => value && [h('dt', name), h('dd', value)]),
  );

/**
 * Content that is neither drawn nor loaded until it is opened.
 * @param {string} name Unique in the page. @param {Child} summary @param {() => Child} content
 */
export function fold(name, summary, content, open = false) {
  const state = pageState(`fold ${name}`, { open });
  const ontoggle = (/** @type {{target: HTMLDetailsElement}} */ { target }) => {
    state.open = target.open;
    redraw();
  };
  return h(
    'details',
    { key: name, open: state.open, ontoggle },
    h('summary', icon('chevron'), h('span', summary)),
    state.open && content(),
  );
}

/**
 * @template T
 * @typedef {[title: string, cell: (item: T) => Child, kind?: 'text' | 'number']} Column
 * Only a 'text' column wraps.
 */

/**
 * @template T
 * @param {string} label @param {T[]} items @param {(item: T) => string | number} key
 * @param {Column<T>[]} columns
 */
export function table(label, items, key, columns) {
  const head = columns.map(([title, , kind]) => h('th', { scope: 'col', class: kind }, title));
  const row = (/** @type {T} */ item) =>
    h(
      'tr',
      { key: key(item), 'data-row': true },
      columns.map(([title, cell, kind]) =>
        h('td', { class: kind, 'data-title': title }, cell(item)),
      ),
    );
  return h(
    'div.scroller',
    { tabindex: 0, role: 'group', 'aria-label': label },
    h('table.table', h('thead', h('tr', head)), h('tbody', items.map(row))),
  );
}
