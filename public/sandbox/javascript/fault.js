// An exception with its lines.

import { shorten, show } from "./values.js";

/** @import { Fault } from "../protocol.js" */

export const PROGRAM = "sandbox-program.js";
export const TESTS = "sandbox-tests.js";

const namesFiles = (0, eval)(`new Error().stack\n//# sourceURL=${TESTS}`).includes(TESTS);
/**
 * The empty lines before each file. JavaScriptCore gives one line for an error and no file, so
 * there the line has to tell the files from each other and from the harness.
 * @type {Record<string, number>}
 */
export const MARGINS = { [TESTS]: namesFiles ? 0 : 20_000, [PROGRAM]: namesFiles ? 0 : 120_000 };

/** A mistake in the tests that JavaScript has no objection to. See `Flaw` in exchange.rs. */
export class Flaw extends Error {
  /**
   * @param {string} kind
   * @param {string} subject
   * @param {number} [at] its line in the tests
   */
  constructor(kind, subject, at) {
    super(subject);
    this.kind = kind;
    this.at = at;
  }
}

/**
 * @param {unknown} error
 * @param {string} [parsed] the file that was being parsed, if any
 * @returns {Fault & { lines: number[] }}
 */
export function fault(error, parsed) {
  if (!(error instanceof Error)) return { text: show(error), lines: [] };
  if (error instanceof Flaw) {
    return { flaw: error.kind, text: shorten(error.message), lines: [], test_line: error.at };
  }
  const { loc, line = 0 } = /** @type {{ loc?: { line: number }, line?: number }} */ (error);
  /** @param {string} file */
  const linesIn = (file) => {
    if (loc && file === parsed) return [loc.line];
    if (!namesFiles) {
      const home = [PROGRAM, TESTS].find((it) => line > MARGINS[it]);
      return home === file ? [line - MARGINS[file]] : [];
    }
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
