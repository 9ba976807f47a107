// The API's types. `npm run typecheck` generates 'openapi' from web/openapi.yaml, so a route,
// parameter or field that the dashboard uses and the API does not promise is an error.
import type { components, paths } from 'openapi';

// The generator makes the fields that an `allOf` adds optional; the API always sends them.
type Schemas = components['schemas'];
export type Build = Required<Schemas['Build']>;
export type BuildName = Schemas['BuildName'];
export type BuildRow = Schemas['BuildRow'];
export type Cause = Required<Schemas['Cause']>;
export type CauseRow = Schemas['CauseRow'];
export type Change = Schemas['Change'];
export type Commit = Schemas['Commit'];
export type CountedFailure = Schemas['CountedFailure'];
export type Failure = Required<Schemas['Failure']>;
export type FailureRow = Schemas['FailureRow'];
export type Frame = Schemas['Frame'];
export type Incident = Schemas['Incident'];
export type Investigation = Schemas['Investigation'];
export type Match = Schemas['Match'];
export type Overview = Schemas['Overview'];
export type Range = Schemas['Range'];
export type RangeCause = Required<Schemas['RangeCause']>;
export type Score = Schemas['Score'];
export type Scorecard = Schemas['Scorecard'];
export type SearchTally = Schemas['SearchTally'];
export type Sought = Schemas['Sought'];
export type Suspect = Schemas['Suspect'];
export type Trial = Required<Schemas['Trial']>;
export type Verdict = Schemas['Verdict'];

export type Method = 'get' | 'post' | 'delete';
type Below<P> = P extends `/api/v1${infer R}` ? R : never;
export type Route = Below<keyof paths>;
type Operation<R extends Route, M extends Method> = paths[`/api/v1${R}`][M];
type Json<T> = T extends { content: { 'application/json': infer J } } ? J : never;
type OrEmpty<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;

/** Those of the path and of the query, in one object. */
export type Params<R extends Route, M extends Method = 'get'> =
  Operation<R, M> extends { parameters: { path?: infer P; query?: infer Q } }
    ? object & OrEmpty<P> & OrEmpty<Q>
    : never;
export type Body<R extends Route, M extends Method> =
  Operation<R, M> extends { requestBody?: infer B } ? Json<B> : never;
export type Reply<R extends Route, M extends Method = 'get'> =
  Operation<R, M> extends { responses: infer All } ? Required<Json<All[keyof All]>> : never;
export type Item<R extends Route> = Reply<R> extends { items: (infer I)[] } ? I : never;

/** What a view gives the shell. */
export interface Page {
  title: string;
  /** Absent while it is not known. */
  project?: string;
  content: import('./dom.js').Child;
}
