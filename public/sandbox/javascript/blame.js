// Whether an exception comes of a mistake in the tests or the script, whatever the answer.

import { Flaw, fault } from "./fault.js";
import { walk } from "./source.js";

/** @import { AnyNode } from "acorn" */

/** The packages and the frameworks that tests reach for. */
const TOOLS =
  /^(expect|(before|after)(Each|All)?|jest|vi|chai|should|sinon|_|lodash|fs|path|util|math|Buffer|assert\w+)$/;
/** What a script can get out of an answer. */
const DATA = [String, Array, Number, Object].map((it) => it.prototype);

/**
 * @param {unknown} error
 * @returns {string | undefined} the name that is not defined, in any engine's words
 */
function missingName(error) {
  if (!(error instanceof ReferenceError)) return undefined;
  return /^(\S+) is not defined|^Can't find variable: (\S+)/.exec(error.message)?.slice(1).join("");
}

/** @param {unknown} error */
function notAFunction(error) {
  return error instanceof TypeError
    ? /^(.+?) is not a function/.exec(error.message)?.[1]
    : undefined;
}

/**
 * @param {AnyNode} tests
 * @param {boolean} hasAnswer the answer defines at least one of the names that the tests use
 * @returns {(error: unknown) => boolean}
 */
export function blame(tests, hasAnswer) {
  const callees = [...walk(tests)].flatMap(([it]) => ("callee" in it ? [it.callee] : []));
  const called = new Set(callees.map((it) => (it.type === "Identifier" ? it.name : "")));
  return (error) => {
    if (fault(error).lines.length > 0) return false;
    const name = missingName(error);
    // A missing function, class or constant is one that the answer was to define.
    if (name) return TOOLS.test(name) || (hasAnswer && !called.has(name) && !/^[A-Z]/.test(name));
    const isTool = /^(assert|describe|Math|JSON)(\.\w+)+$|^(test|it)\.(each|only|skip|todo)$/;
    return error instanceof Flaw || isTool.test(notAFunction(error) ?? "");
  };
}

/**
 * Any other exception is taken to come of what the answer holds, as with `JSON.parse`.
 * @param {unknown} error
 * @param {string} source
 */
export function isOnScript(error, source) {
  if (error instanceof Flaw || error instanceof ReferenceError) return true;
  const callee = notAFunction(error);
  if (callee) {
    const method = /\.(\w+)$/.exec(callee)?.[1] ?? "";
    // Until it is parsed the answer is text, whatever it says.
    return !source.includes("JSON.parse") || !DATA.some((kind) => method in kind);
  }
  const slips =
    /Cannot find module|regular expression|constant variable|to const |readonly property/;
  return slips.test(fault(error).text);
}
