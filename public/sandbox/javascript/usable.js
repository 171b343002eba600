// Picks out the assertions that can stand alone. They are parsed and never run.

import { tokenizer } from "acorn";

import { flawOf } from "./flaws.js";
import { formOf } from "./rewrite.js";
import { boundIn, parseModule, variables, walk } from "./source.js";

/** @import { AnyNode } from "acorn" */

/** @param {string[]} texts */
export function assertions(texts) {
  /** @type {Map<string, string>} */
  const distinct = new Map();
  for (const text of texts) {
    const statement = assertion(text);
    if (!statement) continue;
    // By tokens, so that spacing and the kind of quotes make no difference.
    const tokens = [...tokenizer(statement, { ecmaVersion: "latest" })];
    const key = tokens.map((it) => `${it.type.label} ${Reflect.get(it, "value")}`).join("\n");
    if (!distinct.has(key)) distinct.set(key, `${statement};`);
  }
  return [...distinct.values()];
}

/** @param {string} text */
function assertion(text) {
  let body;
  try {
    body = parseModule(text).body;
  } catch {
    return undefined;
  }
  if (body.length !== 1 || body[0].type !== "ExpressionStatement") return undefined;
  const { expression } = body[0];
  const call = expression.type === "AwaitExpression" ? expression.argument : expression;
  if (call.type !== "CallExpression" || !formOf(call, text) || flawOf(call, text)) return undefined;
  return standsAlone(call.arguments) ? text.slice(expression.start, expression.end) : undefined;
}

/** @param {string} name */
function isBuiltIn(name) {
  return /^[A-Z]|^undefined$/.test(name) && name in self;
}

/**
 * It calls something, and needs no variable from the lines around it.
 * @param {AnyNode[]} args
 */
function standsAlone(args) {
  const calls = args.some((arg) => [...walk(arg)].some(([it]) => "callee" in it));
  const isClosed = (/** @type {AnyNode} */ arg) => {
    const bound = boundIn(arg);
    return variables(arg).every(
      ({ it, parent }) => parent?.callee === it || bound.has(it.name) || isBuiltIn(it.name),
    );
  };
  return calls && args.every(isClosed);
}
