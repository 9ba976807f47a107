// Signing in and out.
import { ApiError, messageOf, request } from '../lib/api.js';
import { load, refresh } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { forgetDrafts } from '../lib/drafts.js';
import { setFragment } from '../lib/router.js';
import { closeDialog, openDialog } from './dialog.js';
import { shellWord } from './copy.js';
import { field, form } from './form.js';
import { showToast } from './toast.js';

/** @import {Child} from '../lib/dom.js' */

export const session = () => load('/session', {}).data;

/** @param {string} token */
async function signIn(token) {
  await request('post', '/session', {}, { token: token.trim() });
  await refresh();
}

/** Signs in with the token in the fragment, if there is one, and takes it out of the address. */
export async function useSignInLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  setFragment('');
  await signIn(token).catch((error) =>
    showToast({ text: `The link did not sign you in: ${messageOf(error)}`, failed: true }),
  );
}

export function signOut() {
  forgetDrafts();
  // Reloading forgets the replies that only this user could read.
  request('delete', '/session', {}).then(
    () => location.reload(),
    (error) => showToast({ text: `You are still signed in: ${messageOf(error)}`, failed: true }),
  );
}

/** How the user who runs the daemon makes a token. @param {string} name @param {string} options */
export function tokenCommand(name, options) {
  const database = session()?.database;
  return `faultline token add ${name} --db ${database ? shellWord(database) : 'DATABASE'} ${options}`;
}

/** @param {() => void} [then] It may throw, to refuse the token. @param {() => void} [cancel] */
export const signInForm = (then, cancel) =>
  form(
    'Sign in',
    ({ token }) => signIn(token).then(then),
    field('Token', { name: 'token', type: 'password', required: true }, [
      'The user who runs the daemon makes one with ',
      h('code', tokenCommand('NAME', '--scope read,triage')),
      '. The first is in the file beside the database whose name ends in ',
      h('code', '.token'),
      '.',
    ]),
    { cancel },
  );

/**
 * Resolves to whether the reader signed in.
 * @param {string} [why] @param {() => string | null} [obstacle] Why a token will not do.
 * @returns {Promise<boolean>}
 */
export const askToSignIn = (why, obstacle) =>
  new Promise((resolve) => {
    const done = () => {
      const refusal = obstacle?.();
      if (refusal) throw new Error(refusal);
      resolve(true);
      closeDialog();
    };
    const content = () => [why && h('p.muted', why), signInForm(done, closeDialog)];
    openDialog('Sign in', content, () => resolve(false));
  });

/** Stands for a project in a decision that holds in all of them. */
export const EVERY_PROJECT = '';

let shownProject = EVERY_PROJECT;

/** Decisions are about the project whose page is shown. @param {string} [project] */
export function setShownProject(project) {
  shownProject = project ?? EVERY_PROJECT;
}

/** Why the reader may not triage, or null. @param {string} project */
function findObstacle(project) {
  const caller = session();
  if (!caller?.user)
    return 'Decisions are recorded by name, and need a token with the triage scope.';
  const { user, scopes, projects } = caller;
  if (!scopes.some((scope) => scope === 'triage' || scope === 'admin'))
    return `${user} may not triage. This needs a token with the triage scope.`;
  if (!projects || projects.includes(project)) return null;
  const needed = project === EVERY_PROJECT ? 'every project, since it holds in all' : project;
  return `${user} is limited to ${projects.join(', ')}. This needs a token for ${needed}.`;
}

/** @param {string} project */
const askToTriage = (project) =>
  askToSignIn(findObstacle(project) ?? undefined, () => findObstacle(project));

/** A listener that does ACTION, after a sign-in if one is needed.
 * @param {() => void} action @param {string} [project] */
export const asTriager = (action, project) => async (/** @type {MouseEvent} */ event) => {
  // The second click of a double click may land on the button that undoes the first.
  if (event.detail > 1) return;
  const where = project ?? shownProject;
  if (!findObstacle(where) || (await askToTriage(where))) action();
};

/** A form in the page, which asks for a sign-in before it is filled in.
 * @param {Child} content @param {string} [project] */
export function forTriagers(content, project) {
  const stop = async (/** @type {Event} */ event) => {
    const where = project ?? shownProject;
    if (!session() || !findObstacle(where)) return;
    event.preventDefault();
    const { target } = event;
    if ((await askToTriage(where)) && target instanceof HTMLButtonElement) target.click();
  };
  return h('div', { onclick: stop, onbeforeinput: stop }, content);
}

/** Like request(); but if the session has ended, it asks for a sign-in and tries again.
 * @type {typeof request} */
export const requestSignedIn = (method, route, params, body) =>
  request(method, route, params, body).catch(async (error) => {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    if (!(await askToSignIn('Your session has ended. Nothing that you typed is lost.')))
      throw error;
    return request(method, route, params, body);
  });
