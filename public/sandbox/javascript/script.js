// Runs the user's own check: an expression, a function's body, or a function as in promptfoo.

import { isOnScript } from "./blame.js";
import { Flaw, TESTS } from "./fault.js";
import { require } from "./globals.js";
import { boundIn, compile, declared, edit, moduleEdits, parseScript, walk } from "./source.js";

/** @import { AnyNode, Program } from "acorn" */
/** @import { Order } from "../protocol.js" */
/** @import { Scope } from "./source.js" */

/** @param {Order} order */
export function compileScript({ source, output, vars, prompt }) {
  const body = asBody(source);
  const tree = parseScript(body);
  refuseParsedOutput(tree, body);
  const work = compile(edit(body, moduleEdits(tree)), TESTS);
  // As from `output.match(…)` or `data.ok`. A forgotten `return` stays a mistake.
  const nodes = [...walk(tree)].map(([it]) => it);
  const isBare = nodes.some((it) => it.type === "ReturnStatement" && !it.argument);
  const givesValue = !isBare && !/\breturn console\.|return \(console\./.test(body);

  /** @type {string | undefined} the last name that the script looked for in vain */
  let lacking;
  /** @type {(object: object) => object} */
  const watched = (object) =>
    new Proxy(object, {
      get(target, name) {
        if (typeof name === "string" && !(name in target) && name !== "toJSON") lacking = name;
        return Reflect.get(target, name);
      },
    });
  const context = watched({ vars: watched(JSON.parse(vars)), prompt, config: watched({}) });

  /** @param {Scope} scope */
  async function run(scope) {
    /** @type {{ exports: any }} */
    const module = { exports: {} };
    let result = await work(scope, { output, context, module, exports: module.exports, require });
    let returns = tree.body.at(-1)?.type === "ReturnStatement";
    const exported = [module.exports, module.exports.default, ...Object.values(module.exports)];
    const check = [...exported, result].find((it) => typeof it === "function");
    if (check) {
      result = await check(output, context);
      returns = alwaysReturns(check);
    }
    if (Array.isArray(result) && "input" in result) return true;
    const isNothing = result === undefined || result === null || result === "" || result !== result;
    if (isNothing && lacking) throw new Flaw("no-variable", lacking);
    return isNothing && givesValue && returns ? false : result;
  }

  /**
   * @param {unknown} error
   * @returns {unknown} what is wrong with the script, if `error` does not come of the answer
   */
  function mistake(error) {
    const isEmpty = error instanceof TypeError && /undefined/.test(error.message);
    if (lacking && isEmpty) return new Flaw("no-variable", lacking);
    const readsOutput = /\boutput\b|=>|\bfunction\b/.test(source);
    return !readsOutput || isOnScript(error, source) ? error : undefined;
  }
  return { run, mistake };
}

/**
 * An expression, or a body whose last expression or function is its result.
 * @param {string} text
 */
function asBody(text) {
  const expression = `return (${text.replace(/;\s*$/, "")}\n)`;
  try {
    parseScript(expression);
    return expression;
  } catch {
    const tree = parseScript(text);
    const last = tree.body.at(-1);
    if (last?.type === "ExpressionStatement") {
      return `${text.slice(0, last.start)}return ${text.slice(last.start)}`;
    }
    const name = last && declared({ ...tree, body: [last] }).at(-1);
    return name ? `${text}\n;if (typeof ${name} === "function") return ${name};` : text;
  }
}

/** @param {Function} check */
function alwaysReturns(check) {
  const text = String(check);
  const tree = parseScript(/^(async )?(function|\(|\w+ ?=>)/.test(text) ? `(${text})` : "");
  const body = [...walk(tree)].flatMap(([it]) => ("params" in it ? [it.body] : []))[0];
  return body?.type !== "BlockStatement" || body.body.at(-1)?.type === "ReturnStatement";
}

/**
 * `output.lenght` and `output.name` are undefined for every answer, since it is text.
 * @param {Program} tree
 * @param {string} text
 */
function refuseParsedOutput(tree, text) {
  /** @type {(node: AnyNode) => boolean} */
  const isOutput = (node) => node.type === "Identifier" && node.name === "output";
  const nodes = [...walk(tree)];
  const isChanged = nodes.some(([it]) => it.type === "AssignmentExpression" && isOutput(it.left));
  if (isChanged || /typeof output\b/.test(text)) return;
  for (const [node, above] of nodes) {
    if (node.type !== "MemberExpression" || !isOutput(node.object) || node.computed) continue;
    // A helper's parameter may be anything.
    if (above.some((it) => it.type !== "ReturnStatement" && boundIn(it).has("output"))) continue;
    if ("name" in node.property && !(node.property.name in String.prototype)) {
      const line = text.slice(0, node.start).split("\n").length;
      throw new Flaw("text", text.slice(node.start, node.end), line);
    }
  }
}
