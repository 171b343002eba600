// Which of a WebAssembly module's functions belong to given Rust paths alone.
//
// Most of a Leptos view is reached through vtables, not by calls. So a constant that could be an
// address or a slot of the table counts as a reference to it. Guessing wrong is safe: one reference
// too many keeps a function in the first module, and one too few makes its caller wait.

/** In expressions. The compiler merges functions that are alike, so a small one's name may mislead. */
const SMALL = 60;
const WORD = 4;
/** Leptos holds these by plain pointers, so a number that puts one in a vtable is a coincidence. */
const POINTED_AT = /::into_any(_attr)?::/;

/** @typedef {string | number} Part a function's name, or the address of some constant data */

/**
 * @param {string} module what `wasm-opt --print-minified` prints
 * @param {string[]} paths patterns
 * @returns {string[]} the functions that run only once some code of `paths` does
 */
export function laterFunctions(module, paths) {
  const [head, ...functions] = module.split(/(?<!" )\(func \$/);
  const bodies = new Map(functions.map((text) => [text.slice(0, text.search(/[()\s]/)), text]));
  const table = [
    "",
    ...found(/\(elem [^(]*\(table \$0\) \(i32.const 1\) func \$([^)]*)/g, head)[0].split(" $"),
  ];
  const references = referencesOf(bodies, table, wordsOf(head));

  const pattern = new RegExp(paths.join("|"));
  // Crates have their hashes in brackets.
  const plain = (/** @type {string} */ name) => unescaped(name).replace(/\[[\da-f]+\]/g, "");
  const cut = [...bodies].filter(
    ([name, body]) => pattern.test(plain(name)) && body.split("(").length > SMALL,
  );
  /** @type {Set<Part>} */
  const waiting = new Set(cut.map(([name]) => name));
  const waits = (/** @type {Part} */ part) => waiting.has(part);
  const referred = new Set([...references.values()].flat());
  const exported = found(/\(export "[^"]*" \(func \$([^)]*)/g, head);
  const unexplained = [...references.keys()].filter((part) => !referred.has(part));
  const needed = new Set([...exported, ...unexplained].filter((part) => !waits(part)));
  for (const part of needed) {
    for (const next of references.get(part) ?? []) if (!waits(next)) needed.add(next);
  }
  return [...bodies.keys()].filter((name) => !needed.has(name) && name.includes("::"));
}

/**
 * @param {Map<string, string>} bodies by name
 * @param {string[]} table the name in each slot
 * @param {Map<number, number>} words by address, in order
 */
function referencesOf(bodies, table, words) {
  // Only an offset of seven digits can be an address, since the stack takes the first megabyte.
  const pattern = /(?:i32\.const |offset=(?=\d{7}))(\d+)/g;
  const constants = new Map(
    [...bodies].map(([name, body]) => [name, found(pattern, body).map(Number)]),
  );
  const pieces = piecesOf(words, new Set([...[...constants.values()].flat(), ...words.values()]));
  const addresses = (/** @type {number[]} */ values) => values.filter((value) => pieces.has(value));
  const named = (/** @type {number[]} */ values) => values.flatMap((value) => table[value] || []);

  /** @type {Map<Part, Part[]>} */
  const references = new Map();
  const inVtables = new Set();
  for (const [address, piece] of pieces) {
    const [drop, , alignment, ...methods] = piece;
    const isVtable = [1, 2, 4, 8, 16].includes(alignment) && !words.has(drop);
    // What starts with an address is text or a place in the source, and its numbers are not slots.
    const slots = isVtable ? [drop, ...methods] : words.has(drop) ? [] : piece;
    if (isVtable) slots.forEach((slot) => inVtables.add(slot));
    references.set(address, [...addresses(piece), ...named(slots)]);
  }
  for (const [name, values] of constants) {
    const calls = found(/call \$([^()\s]+)/g, bodies.get(name) ?? "");
    const slots = values.filter((value) => !inVtables.has(value) || POINTED_AT.test(table[value]));
    references.set(name, [...calls, ...addresses(values), ...named(slots)]);
  }
  return references;
}

/**
 * A piece of data runs up to the next address that anything refers to.
 * @param {Map<number, number>} words by address, in order
 * @param {Set<number>} starts
 */
function piecesOf(words, starts) {
  /** @type {Map<number, number[]>} */
  const pieces = new Map();
  /** @type {number[]} */
  let piece = [];
  for (const [address, word] of words) {
    if (starts.has(address) || !words.has(address - WORD)) pieces.set(address, (piece = []));
    piece.push(word);
  }
  return pieces;
}

/**
 * @param {string} head the module up to its first function
 * @returns {Map<number, number>} the aligned words of its data, by address
 */
function wordsOf(head) {
  const words = new Map();
  for (const [, at, text] of head.matchAll(
    /\(data \S+ \(i32.const (\d+)\) "((?:[^"\\]+|\\.)*)"/g,
  )) {
    // Zeros at either end of a segment are left out of it.
    const lead = Number(at) % WORD;
    const padded = "\0".repeat(lead) + unescaped(text) + "\0\0\0";
    const bytes = Buffer.from(padded, "latin1");
    for (let offset = 0; offset + WORD <= bytes.length; offset += WORD) {
      words.set(Number(at) - lead + offset, bytes.readUInt32LE(offset));
    }
  }
  return words;
}

/**
 * @param {RegExp} pattern with one group
 * @param {string} text
 */
function found(pattern, text) {
  return Array.from(text.matchAll(pattern), ([, group]) => group);
}

/** @param {string} text a name or a string, as WebAssembly's text format writes it */
function unescaped(text) {
  const letters = /** @type {Record<string, string>} */ ({ n: "\n", r: "\r", t: "\t" });
  return text.replace(/\\(?:([\da-f]{2})|(.))/g, (_, code, letter) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (letters[letter] ?? letter),
  );
}
