// The frame around every view.
import { isLoading, refreshError } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { to } from '../lib/router.js';
import { toggleTheme } from '../lib/theme.js';
import { facts } from './basics.js';
import { closeDialog, dialogs, openDialog } from './dialog.js';
import { icon } from './icons.js';
import { askToSignIn, session, setShownProject, signOut } from './session.js';
import { toast } from './toast.js';
import { triageBar } from './triage-bar.js';

/** The address below the project, the name, and the key that follows g. */
const TABS = [
  ['', 'Causes', 'c'],
  ['ranges', 'By commit', 'r'],
  ['builds', 'Builds', 'b'],
  ['tests', 'Tests', 't'],
  ['search', 'Search', 's'],
  ['health', 'Health', 'h'],
  ['rules', 'Rules', 'u'],
  ['activity', 'Activity', 'a'],
  ['sources', 'Sources', 'o'],
];

const KEYS = [
  ['j k', 'Next or previous row; Enter opens it'],
  ['/', 'Filter or search'],
  ['l', 'Open a cause’s log'],
  ['s', 'Select a row, to triage several causes at once'],
  ['a', 'Assign a cause'],
  ['i', 'Link an issue'],
  ['x', 'Mark as known'],
  ['m', 'Mute'],
  ['c', 'Write a note'],
  ['z', 'Undo what was just done'],
  ['e', 'Go to the evidence in a log'],
  ['n p', 'Next or previous match in a log'],
  ['g', `Go to a page: then ${TABS.map(([, name, key]) => `${key} for ${name}`).join(', ')}`],
];

function showKeys() {
  const keys = (/** @type {string} */ text) => text.split(' ').map((key) => [h('kbd', key), ' ']);
  openDialog('Keyboard', () => [
    facts(KEYS.map(([text, meaning]) => [keys(text), meaning])),
    h('p', h('button.button', { onclick: closeDialog }, 'Close')),
  ]);
}

/** @param {string} project @param {string | null} current */
function tabs(project, current) {
  const link = (/** @type {string[]} */ [page, name, key]) => {
    const state = { 'aria-current': page === current && 'page', 'data-key': `g ${key}` };
    return h('a', { href: to.project(project, page), ...state }, name);
  };
  return h('nav', { 'aria-label': 'Project' }, TABS.map(link));
}

/**
 * @param {import('./icons.js').IconName} symbol @param {string} label @param {() => void} onclick
 * @param {import('../lib/dom.js').Props} [props]
 */
const tool = (symbol, label, onclick, props) =>
  h('button.button.quiet', { onclick, title: label, 'aria-label': label, ...props }, icon(symbol));

function account() {
  const caller = session();
  if (!caller) return null;
  if (caller.via === 'local' || caller.via === 'anonymous') {
    return h('button.button.quiet', { onclick: () => askToSignIn() }, 'Sign in');
  }
  const details = () => [
    facts([
      ['Name', caller.user],
      ['May', caller.scopes.join(', ')],
      ['Projects', caller.projects?.join(', ') ?? 'all'],
      ['faultline', caller.version],
    ]),
    h(
      'div.inline',
      h('button.button', { onclick: closeDialog }, 'Close'),
      caller.via === 'cookie' && h('button.button', { onclick: signOut }, 'Sign out'),
    ),
  ];
  const onclick = () => openDialog('Signed in', details);
  return h('button.button.quiet.account', { onclick }, icon('person'), h('span.clip', caller.user));
}

/** @param {MouseEvent} event */
function skipToContent(event) {
  event.preventDefault();
  document.querySelector('main')?.focus();
}

/** @param {import('../lib/types.js').Page} page @param {string | null} tab */
export function shell({ project, content }, tab) {
  setShownProject(project);
  const ribbon = session()?.notice;
  const trouble = refreshError();
  const logo = h('img', { src: 'ui/icon.svg', alt: '', width: 22, height: 22 });
  return [
    h(
      'header.bar',
      h(
        'div.bar-content',
        h('a.skip', { href: location.href, onclick: skipToContent }, 'Skip to the content'),
        h('a.brand.plain', { href: to.home() }, logo, 'faultline'),
        project && h('a.project.plain.clip', { href: to.project(project) }, project),
        project && tabs(project, tab),
        h(
          'div.tools',
          tool('keyboard', 'Keyboard shortcuts', showKeys, { 'data-key': '?', class: 'wide-only' }),
          tool('theme', 'Switch between light and dark', toggleTheme),
          account(),
        ),
      ),
    ),
    ribbon && h('aside.ribbon', { 'aria-label': 'About this server' }, ribbon),
    trouble &&
      h(
        'div.ribbon.trouble',
        { role: 'alert' },
        `This page may be out of date. ${trouble.message}`,
      ),
    h('main', { tabindex: -1, 'aria-busy': String(isLoading()) }, content),
    triageBar(),
    dialogs(),
    toast(),
  ];
}
