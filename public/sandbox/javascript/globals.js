// The little of Node and of a window that answers reach for.

import { assert } from "./assert.js";
import { show } from "./values.js";

/** @import { Reporter } from "../worker/reporter.js" */

/** @type {Set<unknown>} timeouts that have yet to fire */
export const timers = new Set();
const { setTimeout, clearTimeout } = self;

/** @returns {Promise<void>} resolves after all that is ready to run has run */
export function tick() {
  return new Promise((resolve) => setTimeout(resolve));
}

/** @param {string} name */
export function require(name) {
  if (/^(node:)?assert$/.test(name)) return assert;
  if (/^(node:)?assert\/strict$/.test(name)) return assert.strict;
  throw new Error(`Cannot find module '${name}'`);
}

/** @param {Reporter} report */
export function installGlobals(report) {
  const encoder = new TextEncoder();
  const write = (/** @type {unknown} */ text) => report.write(encoder.encode(String(text)));
  const log = (/** @type {unknown[]} */ ...values) => {
    write(`${values.map((it) => (typeof it === "string" ? it : show(it))).join(" ")}\n`);
  };
  for (const name of Object.keys(console)) Object.assign(console, { [name]: () => {} });
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log, table: log });
  Object.assign(self, {
    prompt: () => report.halt("input"),
    process: {
      argv: [],
      env: {},
      exit: () => report.halt("exit"),
      stdout: { write },
      stderr: { write },
      get stdin() {
        return report.halt("input");
      },
    },
    /** @type {(run: Function, delay?: number, ...args: unknown[]) => unknown} */
    setTimeout(run, delay, ...args) {
      const id = setTimeout(() => timers.delete(id) && run(...args), delay);
      timers.add(id);
      return id;
    },
    clearTimeout(/** @type {number} */ id) {
      timers.delete(id);
      clearTimeout(id);
    },
  });
  // They are the candidate's, and must not become errors of the page.
  for (const type of ["error", "unhandledrejection"]) {
    self.addEventListener(type, (event) => event.preventDefault());
  }
  Object.assign(Error, { stackTraceLimit: 50 });
}
