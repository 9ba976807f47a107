// What stands in for data that is loading, missing or refused.
import { refresh } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { to } from '../lib/router.js';
import { empty, heading } from './basics.js';
import { signInForm } from './session.js';

/** @import {ApiError} from '../lib/api.js' */
/** @import {List} from '../lib/data.js' */
/** @import {Child} from '../lib/dom.js' */
/** @import {Page} from '../lib/types.js' */

const loading = () =>
  h('div.loading', { role: 'status' }, h('span.unseen', 'Loading'), h('i'), h('i'), h('i'), h('i'));

const retry = () => h('button.button', { type: 'button', onclick: () => refresh() }, 'Try again');

/** In place of a part of a page. @param {ApiError} [error] None while it loads. */
export const placeholder = (error) =>
  error
    ? h(
        'div',
        { role: 'alert' },
        empty('alert', 'Could not load this', capital(error.message), retry()),
      )
    : loading();

/** @param {string} title @param {string} text @param {Child} content @returns {Page} */
const messagePage = (title, text, content) => ({
  title,
  content: h('div.narrow.stack', heading(title, text), content),
});

export const signInPage = () =>
  messagePage('Sign in', 'Reading this page needs a token.', h('div.card.padded', signInForm()));

/** @param {string} text */
export const notFoundPage = (text) =>
  messagePage('Not found', text, h('p', h('a', { href: to.home() }, 'Go to the first page')));

/** In place of a whole page. @param {ApiError} [error] None while it loads. @returns {Page} */
export function placeholderPage(error) {
  if (!error) return { title: 'Loading', content: loading() };
  if (error.status === 401) return signInPage();
  if (error.status === 404) return notFoundPage(capital(error.message));
  return messagePage('Could not load this page', capital(error.message), h('p', retry()));
}

/**
 * A list's items and the way to more of them; or why there are none.
 * @template T
 * @param {List<T>} list @param {(items: T[]) => Child} show @param {Child} nothing
 */
export function listed({ data, error, total, more, growing }, show, nothing) {
  if (!data) return placeholder(error);
  if (data.length === 0) return nothing;
  const left = total && ` (${number(total - data.length)} left)`;
  const words = growing ? 'Loading…' : ['Show more', left];
  return [
    show(data),
    error && placeholder(error),
    (more || growing) &&
      h('div.more.part', h('button.button.quiet', { type: 'button', onclick: more }, words)),
  ];
}
