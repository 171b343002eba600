// Leaves out the lines of an answer that only try its functions out.

import { declaredBy, reads, walk } from "./source.js";

/** @import { AnyNode, Program } from "acorn" */
/** @import { Edit } from "./source.js" */

const INTERACTIVE = ["prompt", "alert", "confirm", "document", "window"];
const NODE_INPUT =
  /\bprocess\.(stdin|argv)\b|(require\(|from )["'](node:)?(readline|fs|prompt-sync)\b/;

/**
 * What the tests need always runs, and so does the setup.
 * @param {Program} tree
 * @param {string} text
 * @param {Set<string>} wanted the names that the tests use
 * @param {number} setupLines
 * @returns {{ kept: Program, edits: Edit[] }}
 */
export function withoutDemos(tree, text, wanted, setupLines) {
  const facts = tree.body.map((node) => ({
    node,
    gives: declaredBy(node),
    uses: [...reads(node)],
  }));
  const functions = facts.filter(({ node }) => isFunction(node));
  if (functions.length === 0) return { kept: tree, edits: [] };
  /** @type {(it: (typeof facts)[0]) => boolean} */
  const isInteractive = ({ node, uses }) =>
    uses.some(
      (name) => INTERACTIVE.includes(name) && !facts.some((it) => it.gives.includes(name)),
    ) || NODE_INPUT.test(text.slice(node.start, node.end));

  // A set's iterator also reaches what is added on the way.
  const needed = new Set(wanted);
  for (const name of needed) {
    for (const { gives, uses } of facts) if (gives.includes(name)) uses.forEach(needed.add, needed);
  }
  const unwanted = facts.filter((it) => isInteractive(it) && !it.gives.some(needed.has, needed));
  const asking = new Set(unwanted.flatMap((it) => it.gives));
  for (const name of asking) {
    for (const { gives, uses } of facts) if (uses.includes(name)) gives.forEach(asking.add, asking);
  }

  const names = new Set(functions.flatMap((it) => it.gives));
  const setupEnd = text.split("\n", setupLines).join("\n").length;
  /** @type {Edit[]} */
  const edits = [];
  const body = facts.filter((fact) => {
    const { node, gives, uses } = fact;
    const { start, end } = node;
    const source = text.slice(start, end);
    const isExport = /^(export\b|module\.exports|exports\.)/.test(source);
    if (start < setupEnd || gives.some(needed.has, needed) || isFunction(node) || isExport)
      return true;
    const triesOut = uses.some(names.has, names);
    if (isInteractive(fact) || uses.some(asking.has, asking) || (triesOut && shows(source))) {
      edits.push({ start, end, text: ";" });
      return false;
    }
    // It may fill a table, so it runs; it may show an error, so that does not count.
    if (triesOut) {
      gives.forEach(names.add, names);
      const keyword = /^(const|let)\b/.exec(source)?.[0] ?? "";
      edits.push({ start, end: start + keyword.length, text: `;try { ${keyword && "var"}` });
      edits.push({ start: end, end, text: " } catch {}" });
    }
    return true;
  });
  return { kept: { ...tree, body: body.map((it) => it.node) }, edits };
}

/** @param {AnyNode} statement */
function isFunction(statement) {
  for (const [node, above] of walk(statement)) {
    if (node.type === "CallExpression" || above.length > 3) return false;
    if (/Function|Class/.test(node.type)) return declaredBy(statement).length > 0;
  }
  return false;
}

/** @param {string} source */
function shows(source) {
  return /^(console\.\w+|assert(\.\w+)*)\(/.test(source);
}
