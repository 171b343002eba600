// Tests that cannot mean what their author wanted.

import { Flaw } from "./fault.js";
import { formOf } from "./rewrite.js";
import { walk } from "./source.js";

/** @import { AnyNode, Program } from "acorn" */

const FRESH = ["ArrayExpression", "ObjectExpression"];
const COMPARISON = /^([!=]==?|[<>]=?)$/;

/**
 * @param {Program} tree
 * @param {string} text
 */
export function refuseFlaws(tree, text) {
  /** @type {(kind: string, subject: string, node: AnyNode) => Flaw} */
  const flaw = (kind, subject, node) =>
    new Flaw(kind, subject, text.slice(0, node.start).split("\n").length);
  for (const [node, above] of walk(tree)) {
    const kind = flawOf(node, text);
    // There a bare comparison may be what is meant to throw.
    const isTried = (/** @type {AnyNode} */ it) => it.type === "TryStatement" || formOf(it, text);
    if (kind && !(kind === "not-asserted" && above.some(isTried)))
      throw flaw(kind, text.slice(node.start, node.end).replace(/\s+/g, " "), node);
  }
  const seen = new Set();
  for (const node of tree.body) {
    if (node.type !== "FunctionDeclaration" || !node.id.name.startsWith("test")) continue;
    if (seen.has(node.id.name)) throw flaw("twice", node.id.name, node);
    seen.add(node.id.name);
  }
}

/**
 * @param {AnyNode} node
 * @param {string} text
 */
export function flawOf(node, text) {
  if (node.type === "ExpressionStatement") {
    return isComparison(node.expression) ? "not-asserted" : undefined;
  }
  const form = formOf(node, text);
  if (!form || node.type !== "CallExpression") return undefined;
  const args = node.arguments;
  if (args.some((it) => it.type === "SpreadElement")) return undefined;
  const [first, second] = args;
  const sides = first?.type === "BinaryExpression" ? [first.left, first.right] : args.slice(0, 2);
  if (sides.some(isRounded)) return "rounded";
  if (form === "ok" && first) {
    // `assert(f(1), 2)` takes the expected value for a message.
    const isValue = second?.type === "Literal" && typeof second.value !== "string";
    if (first.type === "CallExpression" && (isValue || FRESH.includes(second?.type))) {
      return "cannot-fail";
    }
    if (first.type === "BinaryExpression" && /^(!==?|===)$/.test(first.operator)) {
      return isFresh(first.left, first.right) ? "identity" : undefined;
    }
    // `assert(true)` is a placeholder, which is passed over.
    return isAlwaysTrue(first) && !isPlaceholder(node, text) ? "cannot-fail" : undefined;
  }
  if (/^not\w*Equal$/.test(form) && args.length < 2) return "cannot-fail";
  const isShallow = /^(equal|strictEqual|notEqual|notStrictEqual)$/.test(form);
  return isShallow && isFresh(...args.slice(0, 2)) ? "identity" : undefined;
}

/**
 * @param {AnyNode} node
 * @param {string} text
 */
function isPlaceholder(node, text) {
  return /^[\w.]+\(\s*(true|1)\s*[,)]/.test(text.slice(node.start, node.end));
}

/**
 * An integer with more digits than a number holds equals its neighbours too.
 * @param {AnyNode} node
 * @returns {boolean}
 */
function isRounded(node) {
  if (node.type === "UnaryExpression") return isRounded(node.argument);
  if (node.type === "ArrayExpression") return node.elements.some((it) => it && isRounded(it));
  const digits = (node.type === "Literal" && node.raw?.replaceAll("_", "")) || "";
  if (!/^\d{16,300}$/.test(digits)) return false;
  return BigInt(digits) !== BigInt(Number(digits)) && String(Number(digits)) !== digits;
}

/** @param {AnyNode} node */
function isComparison(node) {
  return node.type === "BinaryExpression" && COMPARISON.test(node.operator);
}

/**
 * An array or object that is written out is identical to nothing.
 * @param {AnyNode[]} nodes
 */
function isFresh(...nodes) {
  return nodes.some((it) => FRESH.includes(it.type));
}

/**
 * @param {AnyNode} node
 * @returns {boolean}
 */
function isAlwaysTrue(node) {
  if (node.type === "Literal") return Boolean(node.value);
  if (node.type === "TemplateLiteral") return node.quasis.some((it) => it.value.raw);
  if (node.type === "SequenceExpression") return node.expressions.slice(-1).some(isAlwaysTrue);
  if (node.type === "LogicalExpression") {
    return node.operator === "||" && [node.left, node.right].some(isAlwaysTrue);
  }
  return isFresh(node) || node.type.endsWith("FunctionExpression");
}
