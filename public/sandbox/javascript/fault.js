// An exception with its lines.

import { shorten, show } from "./values.js";

/** @import { Fault } from "../protocol.js" */

export const PROGRAM = "sandbox-program.js";
export const TESTS = "sandbox-tests.js";

/**
 * @param {unknown} error
 * @param {string} [parsed] the file that was being parsed, if any
 * @returns {Fault & { lines: number[] }}
 */
export function fault(error, parsed) {
  if (!(error instanceof Error)) return { text: show(error), lines: [] };
  const { loc } = /** @type {{ loc?: { line: number } }} */ (error);
  /** @param {string} file */
  const linesIn = (file) => {
    if (loc && file === parsed) return [loc.line];
    const frames = String(error.stack).matchAll(new RegExp(`${file}:(\\d+)`, "g"));
    return [...new Set(Array.from(frames, ([, line]) => Number(line)))];
  };
  // The parser's own "(line:column)" counts the setup too.
  const message = loc ? error.message.replace(/ \(\d+:\d+\)$/, "") : error.message;
  return {
    text: shorten(message ? `${error.name}: ${message}`.replace(/\s+/g, " ") : error.name),
    lines: linesIn(PROGRAM),
    test_line: linesIn(TESTS)[0],
  };
}
