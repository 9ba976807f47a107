// Requests to the public API.
import { queryString } from './router.js';

/** @import {Body, Method, Params, Reply, Route} from './types.js' */

const PATIENCE_MS = 60_000;

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if there was no reply. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Fills the route's {names} from PARAMS; the rest are the query.
 * @param {Route} route @param {object} params */
export function address(route, params) {
  /** @type {import('./router.js').Query} */
  const rest = { ...params };
  const path = route.replace(/\{(\w+)\}/g, (_, name) => {
    const value = encodeURIComponent(String(rest[name]));
    delete rest[name];
    return value;
  });
  return `api/v1${path}${queryString(rest)}`;
}

/**
 * Rejects only with an ApiError, whose message can be shown.
 * @param {Method} method @param {string} url @param {unknown} [body]
 */
export async function fetchJson(method, url, body) {
  const response = await fetch(url, {
    method: method.toUpperCase(),
    headers: method === 'get' ? {} : { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new ApiError('The server did not answer.', 0);
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const other = `The server sent a reply that is not faultline's (status ${response.status}).`;
  // What the server says of a missing token is for programs.
  if (response.status === 401 && url !== address('/session', {}))
    throw new ApiError('You are not signed in.', 401);
  throw new ApiError(reply?.detail ?? other, response.status);
}

/**
 * @template {Method} M
 * @template {Route} R
 * @param {M} method @param {R} route @param {Params<R, M>} params @param {Body<R, M>} [body]
 * @returns {Promise<Reply<R, M>>}
 */
export const request = (method, route, params, body) =>
  fetchJson(method, address(route, params), body);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
