// Parsing and compiling. No edit adds or removes a line, so an error's line is the author's own.

import { parse } from "acorn";

import { MARGINS } from "./fault.js";

/** @import { AnyNode, Program } from "acorn" */
/** @typedef {Record<string, any>} Scope the names that code can see */
/** @typedef {{ start: number, end: number, text: string }} Edit */

const evaluate = eval;
const LENIENT = /** @type {const} */ ({
  ecmaVersion: "latest",
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
});

/** @param {string} text a script or a module, whichever it turns out to be */
export const parseModule = (text) => parse(text, LENIENT);
/** @param {string} text a function's body */
export const parseScript = (text) => parse(text, { ...LENIENT, allowReturnOutsideFunction: true });

/**
 * Every node under `node`, parents first, each with its ancestors.
 * @param {AnyNode} node
 * @param {AnyNode[]} above
 * @returns {Generator<[AnyNode, AnyNode[]]>}
 */
export function* walk(node, above = []) {
  yield [node, above];
  const path = [...above, node];
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === "string") yield* walk(child, path);
  }
}

/**
 * The variables that `node` reads or binds: its identifiers, less the names of properties.
 * @param {AnyNode} node
 */
export function variables(node) {
  return [...walk(node)].flatMap(([it, above]) => {
    const parent = /** @type {any} */ (above.at(-1));
    const isName = parent && !parent.computed && (parent.property === it || parent.key === it);
    return it.type === "Identifier" && (!isName || parent.shorthand) ? [{ it, parent }] : [];
  });
}

/**
 * The parameters and variables that are declared inside `node`.
 * @param {AnyNode} node
 */
export function boundIn(node) {
  const patterns = [...walk(node)].flatMap(([it]) => {
    if (it.type === "CatchClause") return [it.param ?? null];
    return it.type === "VariableDeclarator" ? [it.id] : "params" in it ? it.params : [];
  });
  return new Set(patterns.flatMap(namesIn));
}

/**
 * The names that a statement uses and does not declare.
 * @param {AnyNode} node
 */
export function reads(node) {
  const own = new Set([...boundIn(node), ...declaredBy(node)]);
  return new Set(variables(node).flatMap(({ it }) => (own.has(it.name) ? [] : [it.name])));
}

/**
 * The names that tests use and leave to the answer to define.
 * @param {Program} tree
 */
export function wantedBy(tree) {
  const own = new Set(tree.body.flatMap(declaredBy));
  return new Set(tree.body.flatMap((it) => [...reads(it)]).filter((name) => !own.has(name)));
}

/**
 * @param {AnyNode} statement
 * @returns {string[]}
 */
export function declaredBy(statement) {
  if (statement.type === "ImportDeclaration")
    return statement.specifiers.map((it) => it.local.name);
  const node = ("declaration" in statement && statement.declaration) || statement;
  if (node.type === "VariableDeclaration") return node.declarations.flatMap((it) => namesIn(it.id));
  return node.type.endsWith("Declaration") && "id" in node && node.id ? namesIn(node.id) : [];
}

/**
 * @param {AnyNode | null} pattern
 * @returns {string[]}
 */
function namesIn(pattern) {
  if (pattern?.type === "Identifier") return [pattern.name];
  if (pattern?.type === "ObjectPattern") return pattern.properties.flatMap(namesIn);
  if (pattern?.type === "ArrayPattern") return pattern.elements.flatMap(namesIn);
  if (pattern?.type === "Property") return namesIn(pattern.value);
  if (pattern?.type === "AssignmentPattern") return namesIn(pattern.left);
  return pattern?.type === "RestElement" ? namesIn(pattern.argument) : [];
}

/**
 * The names that are declared at the top level.
 * @param {Program} tree
 */
export function declared(tree) {
  const names = tree.body.filter((it) => it.type !== "ImportDeclaration").flatMap(declaredBy);
  return [...new Set(names)];
}

/**
 * Edits that turn `import` into `require` and drop `export`. A real module would be strict, and
 * would hide the functions that it does not export.
 * @param {Program} tree
 * @returns {Edit[]}
 */
export function moduleEdits(tree) {
  return tree.body.flatMap((node) => {
    const { start, end } = node;
    if (node.type === "ImportDeclaration") {
      const module = `require(${node.source.raw})`;
      const bindings = node.specifiers.map((it) => {
        const name = it.type === "ImportSpecifier" && "name" in it.imported && it.imported.name;
        const whole =
          it.type === "ImportDefaultSpecifier" ? `${module}.default ?? ${module}` : module;
        return `const ${it.local.name} = ${name ? `${module}.${name}` : whole};`;
      });
      return [{ start, end, text: `;${bindings.join("")}` }];
    }
    if (!node.type.startsWith("Export")) return [];
    if (!("declaration" in node) || !node.declaration) return [{ start, end, text: ";" }];
    const { declaration } = node;
    const isNamed =
      node.type === "ExportNamedDeclaration" || ("id" in declaration && declaration.id);
    if (isNamed) return [{ start, end: declaration.start, text: ";" }];
    return [{ start, end: start + "export default".length, text: ";exports.default =" }];
  });
}

/**
 * @param {string} text
 * @param {Edit[]} edits that do not overlap; those at one place go in in their order
 */
export function edit(text, edits) {
  let [result, done] = ["", 0];
  for (const { start, end, text: put } of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, start) + put + text.slice(start, end).replace(/[^\n]/g, "");
    done = end;
  }
  return (result + text.slice(done)).replace(/^#!/, "//");
}

/**
 * @param {string} body of an async function; it has been parsed, so it cannot close that early
 * @param {string} file its name in a stack
 * @returns {(scope: Scope, given?: Scope) => Promise<any>} names in `given` hide those in `scope`
 */
export function compile(body, file) {
  const head = "(function () { with (arguments[0]) with (arguments[1]) return (async () => {";
  const run = evaluate(
    `${"\n".repeat(MARGINS[file])}${head}${body}\n})(); })\n//# sourceURL=${file}`,
  );
  return (scope, given) => run(scope, { __proto__: null, ...given });
}
