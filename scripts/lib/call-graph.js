// Which of a WebAssembly module's functions belong to given Rust paths alone.

/** In expressions. The compiler merges functions that are alike, so a small one's name may mislead. */
const SMALL = 60;

/**
 * @param {string} report what `wasm-opt --nm --print-call-graph` prints
 * @param {string[]} paths
 * @returns {string[]} the functions that run only once some code of `paths` does
 */
export function laterFunctions(report, paths) {
  const all = (/** @type {RegExp} */ pattern) => [...report.matchAll(pattern)];
  const sizes = new Map(all(/^ {4}(\S+) : (\d+)$/gm).map(([, name, size]) => [name, Number(size)]));
  /** @type {Map<string, string[]>} */
  const callees = new Map([...sizes.keys()].map((name) => [name, []]));
  for (const [, caller, callee] of all(/^ {2}"(\S+)" -> "(\S+)"/gm))
    callees.get(caller)?.push(callee);

  const waits = (/** @type {string} */ name) =>
    (sizes.get(name) ?? 0) > SMALL && paths.some((path) => name.includes(path));
  // Exports and the targets of indirect calls can be reached from anywhere.
  const entries = all(/^ {2}"(\S+)" \[style="filled(, rounded"|", fillcolor="gray")/gm);
  const needed = new Set(entries.map(([, name]) => name).filter((name) => !waits(name)));
  for (const caller of needed) {
    for (const callee of callees.get(caller) ?? []) if (!waits(callee)) needed.add(callee);
  }
  return [...sizes.keys()].filter((name) => !needed.has(name) && name.includes("::"));
}
