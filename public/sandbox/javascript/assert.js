// The usual forms of Node's `assert`, which a browser lacks.

import { Flaw, fault } from "./fault.js";
import { show } from "./values.js";

/** @typedef {(actual: any, expected: any, message?: string | Error) => void} Comparison */

export class AssertionError extends Error {
  name = "AssertionError";
}

const { is, keys, getPrototypeOf, hasOwn, freeze, assign } = Object;
// eslint-disable-next-line eqeqeq -- This is what the legacy forms mean.
const loosely = (/** @type {unknown} */ a, /** @type {unknown} */ b) => a == b || is(a, b);

/**
 * @param {string | Error | undefined} message
 * @param {string} fallback
 * @returns {never}
 */
function fail(message, fallback = "it failed") {
  throw message instanceof Error ? message : new AssertionError(message ?? fallback);
}

/** @type {(holds: (a: any, b: any) => boolean, relation: string) => Comparison} */
const comparison = (holds, relation) => (actual, expected, message) => {
  // It differs from every value, so it would pass each of the `not…` forms.
  if (actual instanceof Promise && !(expected instanceof Promise)) fail(message, "it is a promise");
  if (!holds(actual, expected)) fail(message, `${show(actual)} ${relation} ${show(expected)}`);
};

/**
 * @param {any} a
 * @param {any} b
 * @param {boolean} strict
 * @param {[object, object][]} open the pairs being compared further up, for cycles
 * @returns {boolean}
 */
function deeply(a, b, strict, open = []) {
  /** @type {(it: unknown) => boolean} */
  const isObject = (it) => typeof it === "object" && it !== null;
  if (!isObject(a) || !isObject(b)) {
    return strict ? is(a, b) : isObject(a) === isObject(b) && loosely(a, b);
  }
  if (a === b || open.some(([x, y]) => x === a && y === b)) return true;
  if ({}.toString.call(a) !== {}.toString.call(b)) return false;
  if (strict && getPrototypeOf(a) !== getPrototypeOf(b)) return false;
  /** @type {(x: unknown, y: unknown) => boolean} */
  const same = (x, y) => deeply(x, y, strict, [...open, [a, b]]);
  if (Array.isArray(a) && a.length !== b.length) return false;
  if ([Date, Number, Boolean].some((kind) => a instanceof kind) && !is(+a, +b)) return false;
  if ((a instanceof RegExp || a instanceof Error) && String(a) !== String(b)) return false;
  if (a instanceof Map || a instanceof Set) {
    const unmatched = [...b];
    for (const item of a) {
      const at = unmatched.findIndex((other) => same(item, other));
      if (at < 0) return false;
      unmatched.splice(at, 1);
    }
    if (unmatched.length > 0) return false;
  }
  const names = keys(a);
  return (
    names.length === keys(b).length && names.every((it) => hasOwn(b, it) && same(a[it], b[it]))
  );
}

/**
 * @param {any} error
 * @param {any} wanted a class, a pattern, a predicate, or properties that the error must have
 * @returns {boolean}
 */
function fits(error, wanted) {
  // A name that the tests lack is not the answer's throwing.
  const isMissing = error instanceof ReferenceError && fault(error).lines.length === 0;
  if (isMissing && wanted !== ReferenceError) return false;
  if (wanted === undefined || typeof wanted === "string") return true;
  if (wanted instanceof RegExp) return wanted.test(String(error));
  if (typeof wanted === "function") {
    if (wanted.prototype && error instanceof wanted) return true;
    return wanted !== Error && !(wanted.prototype instanceof Error) && wanted(error) === true;
  }
  const names = [...keys(wanted), ...(wanted instanceof Error ? ["name", "message"] : [])];
  return names.every((name) =>
    wanted[name] instanceof RegExp
      ? wanted[name].test(error?.[name])
      : deeply(error?.[name], wanted[name], true),
  );
}

/**
 * A promise is true whatever it comes to, so it is waited for.
 * @type {(value: unknown, message?: string | Error) => void | Promise<void>}
 */
const ok = (value, message) => {
  if (value instanceof Promise) return value.then((it) => ok(it, message));
  if (!value) fail(message, `${show(value)} is not true`);
};
/** @type {(work: any) => Promise<unknown>} */
const settle = async (work) => (typeof work === "function" ? work() : work);

const forms = {
  AssertionError,
  ok,
  fail: (/** @type {string=} */ message) => fail(message),
  equal: comparison(loosely, "!="),
  notEqual: comparison((a, b) => !loosely(a, b), "=="),
  strictEqual: comparison(is, "!=="),
  notStrictEqual: comparison((a, b) => !is(a, b), "==="),
  deepEqual: comparison((a, b) => deeply(a, b, false), "differs from"),
  notDeepEqual: comparison((a, b) => !deeply(a, b, false), "equals"),
  deepStrictEqual: comparison((a, b) => deeply(a, b, true), "differs from"),
  notDeepStrictEqual: comparison((a, b) => !deeply(a, b, true), "equals"),
  match: comparison((a, b) => typeof a === "string" && b.test(a), "does not match"),
  doesNotMatch: comparison((a, b) => typeof a === "string" && !b.test(a), "matches"),
  /** @type {Comparison} */
  throws(work, wanted, message) {
    if (typeof work !== "function") throw new Flaw("not-a-function", show(work));
    try {
      work();
    } catch (error) {
      if (fits(error, wanted)) return;
      throw error;
    }
    fail(message, "nothing was thrown");
  },
  doesNotThrow: (/** @type {Function} */ work) => work(),
  /** @type {Comparison} */
  rejects: (work, wanted, message) =>
    settle(work).then(
      () => fail(message, "nothing was rejected"),
      (error) => (fits(error, wanted) ? undefined : Promise.reject(error)),
    ),
  doesNotReject: settle,
};

const strict = assign(ok.bind(null), forms, {
  equal: forms.strictEqual,
  notEqual: forms.notStrictEqual,
  deepEqual: forms.deepStrictEqual,
  notDeepEqual: forms.notDeepStrictEqual,
});
freeze(assign(strict, { strict }));

/** Frozen, since the answer can get hold of it too. */
export const assert = freeze(assign(ok.bind(null), forms, { strict }));
