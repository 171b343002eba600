// Watches the rewritten assertions as they run. A failure is noted and the tests go on.

import { AssertionError } from "./assert.js";
import { fault } from "./fault.js";
import { isPlain, shorten, show } from "./values.js";

/** @import { Test } from "../protocol.js" */
/** @import { Reporter } from "../worker/reporter.js" */
/** @import { Site } from "./rewrite.js" */

/** Passes and failures each. A loop can make millions. */
const MAX_LISTED = 200;

export class Probe {
  #passed = 0;
  #failed = 0;
  /** @type {unknown} the last exception that failed a test and was then let through */
  #noted = Symbol("none");
  /** @type {Set<Promise<unknown>>} assertions that are still waiting for a promise */
  pending = new Set();
  /** An exception has ended a test before all its assertions were reached. */
  wasCutShort = false;

  /**
   * @param {Site[]} sites
   * @param {string | null} entryPoint
   * @param {(error: unknown) => boolean} isOnTests
   * @param {Reporter} report
   */
  constructor(sites, entryPoint, isOnTests, report) {
    this.isOnTests = isOnTests;
    this.sites = sites;
    this.entryPoint = entryPoint;
    this.report = report;
  }

  /** What the rewritten tests know as `__probe__`. */
  get handle() {
    const guard = (/** @type {number} */ index) => {
      this.sites[index].hit = true;
      return this.#group(this.#inputOf(this.sites[index], []));
    };
    return Object.assign(this.#assertion.bind(this), { guard });
  }

  get allPassed() {
    return this.#passed > 0 && this.#failed === 0;
  }

  get unlisted() {
    const over = (/** @type {number} */ count) => Math.max(count - MAX_LISTED, 0);
    return /** @type {[number, number]} */ ([over(this.#passed), over(this.#failed)]);
  }

  /**
   * Runs `work` as one test, unless it has tests inside.
   * @param {string} input
   * @param {() => unknown} work
   */
  async unit(input, work) {
    const pass = this.#group(input);
    if ((await work()) === false) throw new AssertionError("the test returned false");
    await Promise.allSettled(this.pending);
    pass();
  }

  /**
   * @param {string} input
   * @param {unknown} error
   */
  fail(input, error) {
    this.wasCutShort = true;
    if (this.isOnTests(error)) this.report.end("tests", fault(error));
    else if (error !== this.#noted) this.#note(false, () => ({ input, fault: fault(error) }));
  }

  /** @param {string} input */
  #group(input) {
    const before = this.#passed + this.#failed;
    this.report.tell({ running: input });
    return () => {
      if (this.#passed + this.#failed === before) this.#note(true, () => ({ input }));
    };
  }

  /**
   * @param {number} index
   * @param {(() => unknown)[]} readers of the variables in its subject
   * @param {(watch: object) => unknown} work
   */
  #assertion(index, readers, work) {
    const site = this.sites[index];
    site.hit = true;
    // Now, because the call may change its arguments or never return.
    const isListing = this.#passed < MAX_LISTED && this.#failed < MAX_LISTED;
    const early = isListing ? this.#inputOf(site, readers) : undefined;
    if (early) this.report.tell({ running: early });

    /** @type {{ actual?: unknown, expected?: unknown }} */
    const seen = {};
    const describe = () => ({
      input: early ?? this.#inputOf(site, readers),
      actual: "actual" in seen ? show(seen.actual) : undefined,
      expected: "expected" in seen ? (site.expected ?? "") + show(seen.expected) : undefined,
      ...("actual" in seen && !("expected" in seen) && { expected: site.expected }),
    });
    const pass = () => {
      // `assert(f)` shows no more than that there is an `f`.
      const isName = /^\w+$/.test(site.pieces.join("")) && typeof seen.actual === "function";
      if (!site.idle && !(isName && site.expected === "true")) this.#note(true, describe);
    };
    const fail = (/** @type {unknown} */ error) => {
      const isVerdict = error instanceof AssertionError;
      if (site.excused && !isVerdict) throw error;
      if (this.isOnTests(error)) this.report.end("tests", fault(error));
      const details = () => (isVerdict && "actual" in seen ? {} : { fault: fault(error) });
      this.#note(false, () => ({ ...describe(), ...details() }));
      if (site.guarded) throw (this.#noted = error);
    };

    let result;
    try {
      result = work({
        actual: (/** @type {unknown} */ value) => (seen.actual = value),
        expected: (/** @type {unknown} */ value) => (seen.expected = value),
      });
    } catch (error) {
      return fail(error);
    }
    if (!(result instanceof Promise)) return pass();
    const waiting = result.then(pass, fail).finally(() => this.pending.delete(waiting));
    this.pending.add(waiting);
    return waiting;
  }

  /**
   * @param {boolean} passed
   * @param {() => Test} describe
   */
  #note(passed, describe) {
    if ((passed ? ++this.#passed : ++this.#failed) > MAX_LISTED) return;
    this.report.tell({ test: { ...describe(), passed }, running: null });
  }

  /**
   * The subject with its variables written out: `f(3)` for `candidate(n)`.
   * @param {Site} site
   * @param {(() => unknown)[]} readers
   */
  #inputOf({ pieces }, readers) {
    const written = pieces.map((piece, at) => {
      if (at % 2 === 0) return piece.replace(/\s*\n\s*/g, " ");
      if (piece === "candidate" && this.entryPoint) return this.entryPoint;
      try {
        const value = readers[at >> 1]();
        const isBuiltIn = Object(value) === value && Reflect.get(self, piece) === value;
        return isPlain(value) && !isBuiltIn ? show(value) : piece;
      } catch {
        // The assertion itself is about to report that the name is not defined.
        return piece;
      }
    });
    return shorten(written.join(""));
  }
}
