// Runs test source: its statements, then the tests that it registers or defines, and `check`.

import { assert } from "./assert.js";
import { blame } from "./blame.js";
import { Flaw, TESTS, fault } from "./fault.js";
import { refuseFlaws } from "./flaws.js";
import { require, tick, timers } from "./globals.js";
import { Probe } from "./probe.js";
import { rewrite } from "./rewrite.js";
import {
  compile,
  declared,
  edit,
  moduleEdits,
  parseModule,
  variables,
  wantedBy,
} from "./source.js";

/** @import { Order } from "../protocol.js" */
/** @import { Reporter } from "../worker/reporter.js" */
/** @import { Scope } from "./source.js" */

/** Ways to reach the answer without naming what it defines. */
const INDIRECT = /["']\.\.?\/|\b(eval|globalThis|self)\b/;

/**
 * @param {Order} order
 * @param {Reporter} report
 */
export function compileSuite({ source, entry_point: entryPoint }, report) {
  const tree = parseModule(source);
  refuseFlaws(tree, source);
  const { sites, edits } = rewrite(tree, source);
  // From the tree, so that tests which the answer defines for itself never count.
  const names = declared(tree).filter((name) => /^(test.|check$)/.test(name));
  const run = compile(
    `${edit(source, [...edits, ...moduleEdits(tree)])}\n;return { ${names} };`,
    TESTS,
  );
  const findCandidate = compile(`return { it: (${entryPoint}) };`, TESTS);
  // Tests that import from the answer bind the very names that they want.
  const isImporting = INDIRECT.test(source);
  const named = variables(tree).map(({ it }) => it.name);
  const wanted = new Set([
    ...(isImporting ? named : wantedBy(tree)),
    ...(entryPoint?.split(".") ?? []),
  ]);

  /** @param {string} name */
  const sitesIn = (name) => {
    const home = tree.body.find((node) => declared({ ...tree, body: [node] }).includes(name));
    return sites.filter(({ start }) => home && home.start <= start && start < home.end);
  };
  /** A function with assertions that nothing calls. */
  const forgotten = () =>
    declared(tree).find((name) => {
      const inside = sitesIn(name);
      const isNamedOnce = named.indexOf(name) === named.lastIndexOf(name);
      const home = tree.body.find((node) => declared({ ...tree, body: [node] }).includes(name));
      const isHelper = home?.type === "FunctionDeclaration" && home.params.length > 0;
      const isDue = name.startsWith("test") || (home?.type === "FunctionDeclaration" && !isHelper);
      return isDue && isNamedOnce && inside.length > 0 && !inside.some((site) => site.hit);
    });

  /** @param {Scope} scope */
  const runAll = async (scope) => {
    const hasAnswer = [...wanted].some((name) => name in scope);
    const probe = new Probe(sites, entryPoint, blame(tree, hasAnswer), report);
    /** @type {(name: string, work: () => unknown) => Promise<void>} */
    const unit = (name, work) => probe.unit(name, work).catch((error) => probe.fail(name, error));
    /** @param {unknown} error thrown outside any test */
    const stray = (error) => {
      const { test_line: line, text } = fault(error);
      probe.fail((line && source.split("\n")[line - 1]?.trim()) || text, error);
    };

    report.tell({ planned: sites.reduce((sum, site) => sum + site.planned, 0) });
    const found = await findCandidate(scope).catch(() => ({ it: scope.default }));
    if (entryPoint && found.it === undefined) return report.end("missing");
    self.addEventListener("error", (event) => stray(event.error));
    self.addEventListener("unhandledrejection", (event) => stray(event.reason));

    /** @type {[string, () => unknown][]} */
    const units = [];
    /** @type {Scope} */
    let defined = {};
    try {
      const given = { ...toolkit(scope, units), __probe__: probe.handle };
      defined = await run(scope, entryPoint ? { ...given, candidate: found.it } : given);
    } catch (error) {
      stray(error);
    }
    for (const [name, work] of units) await unit(name, work);
    for (const [name, work] of Object.entries(defined)) {
      const inside = sitesIn(name);
      if (typeof work !== "function" || inside.some((site) => site.hit)) continue;
      if (name !== "check") {
        if (work.length === 0) await unit(name, work);
      } else if (work.length === 1 && entryPoint) {
        const acts = inside.length > 0 || /\bthrow\b/.test(String(work));
        if (acts) await unit(`check(${entryPoint})`, () => work(found.it));
      } else if (work.length === 1 && inside.length > 0) {
        return report.end("no-entry-point");
      }
    }
    // An assertion in a callback may be still to come.
    const isWaiting = () => timers.size > 0 && sites.some((site) => !site.hit && !site.guarded);
    do await tick();
    while (probe.pending.size > 0 || isWaiting());
    report.tell({ unlisted: probe.unlisted, ...(!probe.wasCutShort && { planned: 0 }) });

    // That every test has passed means little if some never ran, or none met the answer.
    if (!probe.allPassed) return;
    const name = forgotten();
    if (name) report.end("tests", fault(new Flaw("never-run", name)));
    if (!hasAnswer && !isImporting && !entryPoint)
      report.end("tests", fault(new Flaw("unused", "")));
  };
  return { run: runAll, wanted };
}

/**
 * What the tests can use without defining it.
 * @param {Scope} scope the answer's names
 * @param {[string, () => unknown][]} units takes the tests that are registered
 */
function toolkit(scope, units) {
  /** @type {(name: string, ...rest: any[]) => void} */
  const test = (name, ...rest) => {
    // Without a function it is a note of a test to come.
    if (typeof rest.at(-1) === "function")
      units.push([String(name), () => rest.at(-1)({ assert })]);
  };
  /** @type {(name: string, ...rest: any[]) => void} */
  const describe = (_name, ...rest) => rest.at(-1)();
  const runner = { test, it: test, describe };
  return {
    // The answer's own function may have one of these names.
    ...Object.fromEntries(Object.entries(runner).filter(([name]) => !(name in scope))),
    assert,
    console: { ...console, assert: assert.ok },
    require: (/** @type {string} */ name) => {
      if (name === "node:test") return Object.assign(test.bind(null), runner);
      try {
        return name.startsWith(".") ? scope : require(name);
      } catch {
        throw new Flaw("unsupported", name);
      }
    },
  };
}
