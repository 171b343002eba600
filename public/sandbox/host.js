// What the page calls. It runs on the page's own thread and origin, where no candidate can reach
// the deadline.

import { Pool } from "./pool.js";

/** @import { Language, News, Order, Progress, Report } from "./protocol.js" */
/** @import { Cell } from "./cage.js" */

/** For a worker that is ready to compile an order and start on it. */
const START_MS = 15_000;

const pools = { python: new Pool("python"), javascript: new Pool("javascript") };
const queues = { python: queue(), javascript: queue() };
/** Candidates run one at a time, so that none spends another's time or takes it down. */
const alone = queue();

/**
 * @param {Language} language
 * @param {Progress | undefined} progress
 */
function warm(language, progress) {
  pools[language].fill(progress);
}

/**
 * @param {Language} language
 * @param {Progress | undefined} progress
 * @param {string} text an `Order` as JSON
 * @param {AbortSignal} signal
 * @returns {Promise<string>} a `Report` as JSON
 */
async function run(language, progress, text, signal) {
  const pool = pools[language];
  const attempt = async () => {
    signal.throwIfAborted();
    const cell = await pool.take(progress);
    try {
      return await alone(() => supervise(cell, JSON.parse(text), signal));
    } finally {
      cell.end();
      // Later, so that starting the next interpreter does not delay this verdict.
      setTimeout(() => pool.fill(progress), 20);
    }
  };
  /** @type {Report} */
  const report = await queues[language](async () => {
    const first = await attempt();
    // A spare can die while it waits. No code has run then, so it is safe to try again.
    return first.end?.cause === "unavailable" ? attempt() : first;
  }).catch((error) => ({ end: { cause: "unavailable", fault: { text: error.message } } }));
  // Rust's strings cannot hold half of a surrogate pair.
  return JSON.stringify(report, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));
}

/**
 * @param {Cell} cell
 * @param {Order} order
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
async function supervise(cell, order, signal) {
  signal.throwIfAborted();
  /** @type {Report & Required<Pick<Report, "tests" | "output">>} */
  const report = { tests: [], output: "" };
  await new Promise((resolve) => {
    let deadline = setTimeout(resolve, START_MS);
    signal.addEventListener("abort", resolve);
    if (cell.cage.isLost) resolve(null);
    cell.port.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
      const { test, output = "", ...rest } = data;
      if (rest.reading !== undefined && report.reading === undefined) {
        clearTimeout(deadline);
        deadline = setTimeout(resolve, order.seconds * 1000);
      }
      if (test) report.tests.push(test);
      report.output += output;
      Object.assign(report, rest);
      if (!report.end) return;
      clearTimeout(deadline);
      resolve(null);
    };
    cell.port.postMessage(order);
  });
  cell.end();
  signal.throwIfAborted();
  if (report.end) return report;

  const survived = await cell.cage.isAlive();
  if (report.reading !== undefined) {
    return { ...report, end: { cause: survived ? "timeout" : "crash" } };
  }
  return { end: { cause: "unavailable", fault: { text: "the worker did not answer" } } };
}

/** @returns {<T>(work: () => Promise<T>) => Promise<T>} runs work in the order that it came */
function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

Object.assign(window, { sandbox: { warm, run } });
