// Does one order in the worker's own JavaScript engine.

import { reporter } from "../worker/reporter.js";
import { blame } from "./blame.js";
import { PROGRAM, TESTS, fault } from "./fault.js";
import { installGlobals } from "./globals.js";
import { compileProgram } from "./program.js";
import { compileScript } from "./script.js";
import { compile, parseModule, parseScript, wantedBy } from "./source.js";
import { compileSuite } from "./suite.js";
import { assertions } from "./usable.js";
import { describe } from "./values.js";

/** @import { News, Order } from "../protocol.js" */
/** @import { Reporter } from "../worker/reporter.js" */
/** @import { Scope } from "./source.js" */

/** Thrown to leave an order whose end has been reported. */
const ENDED = Symbol("ended");

/**
 * @param {unknown} _setup
 * @param {(news: News) => void} send
 */
export function start(_setup, send) {
  const report = reporter(send);
  installGlobals(report);
  // The parser's first use is its slowest, and now nobody is waiting.
  parseModule("function f(a) { return [a + 1]; }");

  /** @param {Order} order */
  async function perform(order) {
    try {
      await { calls, source, script, usable }[order.kind](order, report);
      report.end("done");
    } catch (error) {
      if (error !== ENDED) report.end("crash", fault(error));
    }
  }
  return { perform };
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function calls(order, report) {
  const compiled = [];
  for (const [index, call] of order.items.entries()) {
    try {
      const text = `return (${call.replace(/;\s*$/, "")}\n)`;
      compiled.push({ input: call, tree: parseScript(text), evaluate: compile(text, TESTS) });
    } catch (error) {
      report.end("tests", { text: fault(error).text, test_line: index + 1 });
      throw ENDED;
    }
  }
  const wanted = new Set(compiled.flatMap(({ tree }) => [...wantedBy(tree)]));
  const scope = await load(order, report, wanted);
  const hasAnswer = [...wanted].some((name) => name in scope);
  for (const [index, { input, tree, evaluate }] of compiled.entries()) {
    report.tell({ running: input });
    try {
      report.tell({ test: { input, ...describe(await evaluate(scope)) }, running: null });
    } catch (error) {
      if (blame(tree, hasAnswer)(error)) {
        return report.end("call", { text: fault(error).text, test_line: index + 1 });
      }
      const test = { input, fault: { ...fault(error), test_line: undefined } };
      report.tell({ test, running: null });
    }
  }
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function source(order, report) {
  const { run, wanted } = await orEnd("tests", TESTS, report, () => compileSuite(order, report));
  await run(await load(order, report, wanted));
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function script(order, report) {
  const { run, mistake } = await orEnd("tests", TESTS, report, () => compileScript(order));
  const scope = await load(order, report, new Set());
  try {
    report.tell({ test: { input: "", ...describe(await run(scope)) } });
  } catch (error) {
    const cause = mistake(error);
    report.end(cause ? "tests" : "threw", fault(cause ?? error));
  }
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function usable(order, report) {
  report.tell({ end: { cause: "done", statements: assertions(order.items) } });
}

/**
 * Runs the program.
 * @param {Order} order
 * @param {Reporter} report
 * @param {Set<string>} wanted the names that the tests use
 * @returns {Promise<Scope>}
 */
async function load(order, report, wanted) {
  const setupLines = order.setups[0].split("\n").length - 1;
  const found = firstToCompile(order.programs, wanted, setupLines);
  if (!found.run) {
    const setup = firstToCompile(order.setups, wanted, setupLines);
    if (!setup.run) report.end("setup", fault(setup.error, PROGRAM));
    else if (order.programs.length === 0) report.end("done");
    else report.end("syntax", fault(found.error, PROGRAM));
    throw ENDED;
  }
  report.tell({ reading: found.reading });
  return (await orEnd("raised", PROGRAM, report, found.run)).scope;
}

/**
 * @param {string[]} texts
 * @param {Set<string>} wanted
 * @param {number} setupLines
 */
function firstToCompile(texts, wanted, setupLines) {
  const errors = [];
  for (const [reading, text] of texts.entries()) {
    try {
      return { reading, run: compileProgram(text, wanted, setupLines) };
    } catch (error) {
      errors.push(error);
    }
  }
  return { error: errors[0] };
}

/**
 * @template T
 * @param {string} cause of the end, if `work` throws
 * @param {string} file where a syntax error would be
 * @param {Reporter} report
 * @param {() => T} work
 */
async function orEnd(cause, file, report, work) {
  try {
    return await work();
  } catch (error) {
    report.end(cause, fault(error, file));
    throw ENDED;
  }
}
