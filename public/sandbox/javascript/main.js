// Does one order in the worker's own JavaScript engine.

import { reporter } from "../worker/reporter.js";
import { PROGRAM, TESTS, fault } from "./fault.js";
import { installGlobals } from "./globals.js";
import { compile, compileProgram, parseModule, parseScript } from "./source.js";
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
      parseScript(text);
      compiled.push({ input: call, evaluate: compile(text, TESTS) });
    } catch (error) {
      report.end("tests", { text: fault(error).text, test_line: index + 1 });
      throw ENDED;
    }
  }
  const scope = await load(order, report);
  for (const { input, evaluate } of compiled) {
    report.tell({ running: input });
    try {
      report.tell({ test: { input, ...describe(await evaluate(scope)) }, running: null });
    } catch (error) {
      const test = { input, fault: { ...fault(error), test_line: undefined } };
      report.tell({ test, running: null });
    }
  }
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function source(order, report) {
  const run = await orEnd("tests", TESTS, report, () => compileSuite(order, report));
  await run(await load(order, report));
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function script(order, report) {
  const run = await orEnd("tests", TESTS, report, () => compile(asBody(order.source), TESTS));
  const scope = await load(order, report);
  const given = { output: order.output, context: { vars: JSON.parse(order.vars) } };
  const value = await orEnd("tests", TESTS, report, () => run(scope, given));
  report.tell({ test: { input: "", ...describe(value) } });
}

/** @type {(order: Order, report: Reporter) => Promise<void>} */
async function usable(order, report) {
  report.tell({ end: { cause: "done", statements: assertions(order.items) } });
}

/**
 * An expression, or a body whose last expression is its result.
 * @param {string} text
 */
function asBody(text) {
  try {
    parseScript(`(${text}\n)`);
    return `return (${text}\n)`;
  } catch {
    const last = parseScript(text).body.at(-1);
    if (last?.type !== "ExpressionStatement") return text;
    return `${text.slice(0, last.start)}return ${text.slice(last.start)}`;
  }
}

/**
 * Runs the program.
 * @param {Order} order
 * @param {Reporter} report
 * @returns {Promise<Scope>}
 */
async function load(order, report) {
  const found = firstToCompile(order.programs);
  if (!found.run) {
    const setup = firstToCompile(order.setups);
    if (setup.run) report.end("syntax", fault(found.error, PROGRAM));
    else report.end("setup", fault(setup.error, PROGRAM));
    throw ENDED;
  }
  report.tell({ reading: found.reading });
  return (await orEnd("raised", PROGRAM, report, found.run)).scope;
}

/** @param {string[]} texts */
function firstToCompile(texts) {
  const errors = [];
  for (const [reading, text] of texts.entries()) {
    try {
      return { reading, run: compileProgram(text) };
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
