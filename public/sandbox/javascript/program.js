// The setup and the answer's code, as something to run.

import { withoutDemos } from "./demos.js";
import { PROGRAM } from "./fault.js";
import { require } from "./globals.js";
import { compile, declared, edit, moduleEdits, parseModule } from "./source.js";

/** @import { Scope } from "./source.js" */

/**
 * @param {string} text
 * @param {Set<string>} wanted the names that the tests use
 * @param {number} setupLines
 * @returns {() => Promise<{ scope: Scope }>} runs it, and gives all that it declares or exports
 */
export function compileProgram(text, wanted, setupLines) {
  const { kept, edits } = withoutDemos(parseModule(text), text, wanted, setupLines);
  const accessors = declared(kept).map(
    (name) => `get ${name}() { return ${name}; }, set ${name}(__it) { ${name} = __it; }`,
  );
  const code = edit(text, [...edits, ...moduleEdits(kept)]);
  const run = compile(`${code}\n;return { scope: { __proto__: null, ${accessors} } };`, PROGRAM);
  return async () => {
    /** @type {{ exports: any }} */
    const module = { exports: {} };
    const { scope } = await run(Object.create(null), { module, exports: module.exports, require });
    const { exports } = module;
    const named =
      typeof exports === "function" ? { [exports.name]: exports, default: exports } : {};
    for (const [name, value] of Object.entries({ ...named, ...exports })) {
      if (!(name in scope)) scope[name] = value;
    }
    return { scope };
  };
}
