// Which view each address shows, and the start.
import { useSignInLink } from './components/session.js';
import { shell } from './components/shell.js';
import { notFoundPage, placeholderPage } from './components/states.js';
import { ApiError, messageOf } from './lib/api.js';
import { isLoading, startRefreshing } from './lib/data.js';
import { h } from './lib/dom.js';
import { startFollowingFocus } from './lib/focus.js';
import { startKeys } from './lib/keys.js';
import { pathSegments, startRouter } from './lib/router.js';
import { startDrawing } from './lib/screen.js';
import { applyTheme } from './lib/theme.js';
import { activityView } from './views/activity.js';
import { buildView } from './views/build.js';
import { buildsView } from './views/builds.js';
import { causeView } from './views/cause.js';
import { failureView } from './views/failure.js';
import { homeView } from './views/home.js';
import { overviewView } from './views/overview.js';
import { rangesView } from './views/ranges.js';
import { rulesView } from './views/rules.js';
import { scorecardView } from './views/scorecard.js';
import { searchView } from './views/search.js';
import { sourcesView } from './views/sources.js';
import { testView } from './views/test.js';
import { testsView } from './views/tests.js';

/** @typedef {[view: (name: string) => import('./lib/types.js').Page, tab: string | null]} Route */

/** The view is given what stands for the star. @type {Record<string, Route>} */
const ROUTES = {
  '': [homeView, null],
  'projects/*': [overviewView, ''],
  'projects/*/ranges': [rangesView, 'ranges'],
  'projects/*/builds': [buildsView, 'builds'],
  'projects/*/tests': [testsView, 'tests'],
  'projects/*/test': [testView, 'tests'],
  'projects/*/search': [searchView, 'search'],
  'projects/*/health': [scorecardView, 'health'],
  'projects/*/rules': [rulesView, 'rules'],
  'projects/*/activity': [activityView, 'activity'],
  'projects/*/sources': [sourcesView, 'sources'],
  'causes/*': [causeView, ''],
  'builds/*': [buildView, 'builds'],
  'failures/*': [failureView, null],
};

/** @type {Route} */
const UNKNOWN = [() => notFoundPage('No page has this address.'), null];

/** A fault in a view must not leave an old page standing as if it were current.
 * @param {Route[0]} view @param {string} name */
function drawSafely(view, name) {
  try {
    return view(name);
  } catch (error) {
    reportError(error);
    return placeholderPage(new ApiError(`The dashboard has a fault: ${messageOf(error)}`, 0));
  }
}

/** @type {string | undefined} */
let project;

function describe() {
  const segments = pathSegments() ?? ['malformed'];
  const pattern = segments.map((segment, i) => (i === 1 ? '*' : segment)).join('/');
  const isBadId = ['builds', 'failures'].includes(segments[0]) && !/^\d+$/.test(segments[1]);
  const [view, tab] = Object.hasOwn(ROUTES, pattern) && !isBadId ? ROUTES[pattern] : UNKNOWN;
  const page = drawSafely(view, segments[1]);
  // The tabs stay while the next page loads.
  project = page.project ?? (isLoading() ? project : undefined);
  document.title = [page.title, project, 'faultline'].filter(Boolean).join(' · ');
  return shell(
    { ...page, project, content: h('div', { key: location.pathname }, page.content) },
    tab,
  );
}

applyTheme();
await useSignInLink();
addEventListener('hashchange', useSignInLink);
startRouter();
startKeys();
startFollowingFocus();
startRefreshing();
startDrawing(describe);
