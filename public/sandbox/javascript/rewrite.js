// Turns each assertion of the tests into a test of its own that shows its values:
// `assert.equal(f(x), y)` becomes
// `__probe__(0, [() => x], (__t) => assert.equal(__t.actual(f(x)), __t.expected(y)))`.

import { assert } from "./assert.js";
import { boundIn, variables, walk } from "./source.js";

/** @import { AnyNode, CallExpression, Program } from "acorn" */
/** @import { Edit } from "./source.js" */

/**
 * A place in the tests that asserts something.
 * @typedef {object} Site
 * @property {number} start its offset in the tests
 * @property {string[]} pieces what is put to the test; every second piece is a variable's name
 * @property {string} [expected] what stands before the expected value, or for it
 * @property {boolean} [guarded] the tests catch exceptions around it, so it must let them through
 * @property {boolean} [excused] an exception there is what the tests are after
 * @property {number} planned how often it is going to run, as far as the source shows
 * @property {boolean} [idle] its passing is no test
 * @property {boolean} [hit]
 */

const EQUALITY = /^(equal|strictEqual|deepEqual|deepStrictEqual)$/;
const OPERATORS = ["==", "===", "!=", "!==", "<", "<=", ">", ">="];

/**
 * @param {AnyNode} node
 * @param {string} text
 * @returns {string | undefined} the form of `assert` that it calls, if it is an assertion
 */
export function formOf(node, text) {
  if (node.type !== "CallExpression") return undefined;
  const callee = text.slice(node.callee.start, node.callee.end);
  if (/^(console\.)?assert$/.test(callee)) return "ok";
  const form = /^(?:assert\.)?(?:strict\.)?(\w+)$/.exec(callee)?.[1] ?? "";
  // Alone, a word such as `match` is more likely the answer's function.
  const isOurs = form !== callee || /[a-z]Equal$/.test(form);
  return isOurs && Object.hasOwn(assert, form) ? form : undefined;
}

/**
 * @param {Program} tree
 * @param {string} text
 */
export function rewrite(tree, text) {
  /** @type {Site[]} */
  const sites = [];
  /** @type {Edit[]} */
  const edits = [];
  /** @type {Map<string, AnyNode>} after `const result = f(1)`, `result` stands for `f(1)` */
  const results = new Map();
  /** @type {Map<string, number>} the length of each array that was written out and given a name */
  const lengths = new Map();
  /** @type {(node: AnyNode, before: string, after: string) => void} */
  const wrap = ({ start, end }, before, after) => {
    edits.push({ start, end: start, text: before });
    // Of two that end together, the inner comes later and must close first.
    edits.unshift({ start: end, end, text: after });
  };

  for (const [node, above] of walk(tree)) {
    if (node.type === "VariableDeclarator" && node.id.type === "Identifier") {
      if (node.init && isCall(node.init)) results.set(node.id.name, node.init);
      else results.delete(node.id.name);
      if (node.init?.type === "ArrayExpression")
        lengths.set(node.id.name, node.init.elements.length);
    }
    const form = formOf(node, text);
    // A promise that the tests leave lying would end after the verdict.
    if (!form && above.length === 2 && node.type === "CallExpression") {
      if (above[1].type === "ExpressionStatement") wrap(above[1], "await ", "");
    }
    if (!form && node.type === "TryStatement" && node.handler && expectsError(node, text)) {
      sites.push({
        start: node.start,
        pieces: pieces(node.block.body[0] ?? node.block, text, false),
        planned: times(above, lengths),
      });
      const index = sites.length - 1;
      wrap(node, `{ const __g = __probe__.guard(${index}); `, " __g(); }");
    }
    if (!form || node.type !== "CallExpression") continue;

    const { actual, expected, prefix } = roles(node, form, results);
    const subject = (actual?.type === "Identifier" && results.get(actual.name)) || actual || node;
    const idle = form === "ok" && node.arguments[0]?.type === "Literal";
    const site = { idle, start: node.start, pieces: pieces(subject, text, true), expected: prefix };
    const tries = above.flatMap((it) => (it.type === "TryStatement" && it.handler ? [it] : []));
    const excused = tries.some((it) => expectsError(it, text));
    const planned = excused || idle ? 0 : times(above, lengths);
    sites.push({ ...site, guarded: tries.length > 0, excused, planned });
    const readers = site.pieces.filter((_, at) => at % 2).map((name) => `() => ${name}`);
    const waits = [...walk(node)].some(
      ([it, path]) => it.type === "AwaitExpression" && !path.some((outer) => "params" in outer),
    );
    const head = `__probe__(${sites.length - 1}, [${readers}], ${waits ? "async " : ""}(__t) => `;
    wrap(node, waits ? `await ${head}` : head, ")");
    if (actual) wrap(actual, "__t.actual(", ")");
    if (expected) wrap(expected, "__t.expected(", ")");
  }
  return { sites, edits };
}

/**
 * How often a place runs, from the loops and branches above it.
 * @param {AnyNode[]} above
 * @param {Map<string, number>} lengths
 */
function times(above, lengths) {
  /** @type {(list: AnyNode) => number} */
  const length = (list) => {
    if (list.type === "ArrayExpression") return list.elements.length;
    return (list.type === "Identifier" && lengths.get(list.name)) || 1;
  };
  return above.reduce((count, node) => {
    if (node.type === "IfStatement" || node.type === "CatchClause") return 0;
    if (node.type === "ForOfStatement") return count * length(node.right);
    const callee = node.type === "CallExpression" ? node.callee : node;
    const isEach =
      callee.type === "MemberExpression" && Reflect.get(callee.property, "name") === "forEach";
    return isEach && callee !== node ? count * length(callee.object) : count;
  }, 1);
}

/**
 * @param {CallExpression} call
 * @param {string} form
 * @param {Map<string, AnyNode>} results
 * @returns {{ actual?: AnyNode, expected?: AnyNode, prefix?: string }}
 */
function roles({ arguments: args }, form, results) {
  const calls = (/** @type {AnyNode} */ node) =>
    node.type === "Identifier"
      ? results.has(node.name)
      : [...walk(node)].some(([it]) => isCall(it));
  /** @type {(left: AnyNode, right: AnyNode) => ReturnType<typeof roles>} */
  const pair = (left, right) =>
    calls(right) && !calls(left)
      ? { actual: right, expected: left }
      : { actual: left, expected: right };
  const [first, second] = args;
  if (!first || args.some((it) => it.type === "SpreadElement")) return {};
  if (EQUALITY.test(form) && second) return pair(first, second);
  if (form !== "ok") return {};
  if (first.type === "BinaryExpression" && OPERATORS.includes(first.operator)) {
    if (first.operator.startsWith("==")) return pair(first.left, first.right);
    return { actual: first.left, expected: first.right, prefix: `${first.operator} ` };
  }
  if (first.type === "UnaryExpression" && first.operator === "!") {
    return { actual: first.argument, prefix: "false" };
  }
  return calls(first) || first.type === "Identifier" ? { actual: first, prefix: "true" } : {};
}

/**
 * @param {AnyNode} node
 * @returns {boolean}
 */
function isCall(node) {
  return node.type === "AwaitExpression" ? isCall(node.argument) : node.type === "CallExpression";
}

/**
 * Whether a `try` block ends in `assert.fail()` or the like, and so passes by never reaching it.
 * @param {import("acorn").TryStatement} node
 * @param {string} text
 */
function expectsError({ block }, text) {
  const last = block.body.at(-1);
  return (
    last && /^(console\.)?assert(\.fail\(|(\.ok)?\(false\b)/.test(text.slice(last.start, last.end))
  );
}

/**
 * @param {AnyNode} node
 * @param {string} text
 * @param {boolean} split whether to cut it at its variables
 */
function pieces(node, text, split) {
  const subject = node.type === "AwaitExpression" ? node.argument : node;
  const bound = boundIn(subject);
  const free = variables(subject).filter(
    ({ it, parent }) => split && parent && !parent.shorthand && !bound.has(it.name),
  );
  const cuts = free.flatMap(({ it }) => [it.start, it.end]).sort((a, b) => a - b);
  return [subject.start, ...cuts].map((from, at) => text.slice(from, cuts[at] ?? subject.end));
}
