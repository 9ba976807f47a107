// Numbers and times in words.

export const DAY = 86400;

const clock = new Intl.DateTimeFormat('en', { timeStyle: 'short', hourCycle: 'h23' });
const numbers = new Intl.NumberFormat('en');
const relative = new Intl.RelativeTimeFormat('en');

/** @param {number} n */
export const number = (n) => numbers.format(n);

/** '1 test', '2,000 tests'. @param {number} n @param {string} one @param {string} [many] */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {number} share From 0 to 1. */
export const percent = (share) => (share < 0.01 ? 'under 1%' : `${Math.round(share * 100)}%`);

/** @param {string} hash */
export const shortHash = (hash) => (/^[0-9a-f]{12,}$/i.test(hash) ? hash.slice(0, 8) : hash);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 10) return `${seconds.toFixed(2)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return `${Math.round(seconds / 3600)} h`;
}

/** A time that is measured in builds: '5 hours', '3 days'. @param {number} seconds */
export function span(seconds) {
  const hours = Math.round(seconds / 3600);
  if (hours === 0) return 'under an hour';
  return hours < 24 ? count(hours, 'hour') : count(Math.round(seconds / DAY), 'day');
}

export const now = () => Date.now() / 1000;

/** @param {number} time Seconds since 1970, like every time in the API. */
export const date = (time) => new Date(time * 1000);

/** 'Mar 5', with the year if it is not this one. @param {number} time @param {string} [timeZone] */
export function day(time, timeZone) {
  const year = date(time).getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return date(time).toLocaleDateString('en', { month: 'short', day: 'numeric', year, timeZone });
}

/** 'Mar 5, 02:00' in the reader's time zone. @param {number} time */
export const dayAndTime = (time) => `${day(time)}, ${clock.format(date(time))}`;

/** '3 hours ago' within the past two weeks, else the day. @param {number} time */
export function ago(time) {
  const age = now() - time;
  if (age < -60 || age > 14 * DAY) return day(time);
  if (age < 60) return 'just now';
  if (age < 3600) return relative.format(-Math.floor(age / 60), 'minute');
  if (age < 2 * DAY) return relative.format(-Math.floor(age / 3600), 'hour');
  return relative.format(-Math.floor(age / DAY), 'day');
}

/** A regular expression that matches just TEXT. @param {string} text */
export const literalPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
