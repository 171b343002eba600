// The Game of 24 check. It is embedded in a recipe as text, so it can import nothing.

/** @typedef {[top: bigint, bottom: bigint]} Fraction */

const MAX_TOKENS = 200;
const MAX_FRACTION_DEPTH = 8;
const MARKER = /final answer|^[ #>]*answer\b|\\boxed/gim;
const TOKEN = /\d+(?:\.\d+)?|sqrt|\/\/|[a-z]+| +|[^]/gi;
const FORBIDDEN = ["^", "!", "%", "√", "sqrt", "//"];
const SIGNS = ["+", "-", "*", "/", "(", ")", "=", ...FORBIDDEN];

/** @type {[RegExp, string][]} Markdown, LaTeX and typography, as plain arithmetic. In order. */
const SPELLINGS = [
  [/[^\S\n]+/g, " "],
  [/\\\*/g, "*"],
  [/(?<=[\d)])(?:\*\*| \*\* )(?=[\d(])/g, "^"],
  [/\*\*|__|[`$&]|\\(?:left|right|[bB]igg?[lr]?)\b/g, ""],
  [/\\\\/g, "\n"],
  [/\\[()[\],;:! ]/g, " "],
  [/ +/g, " "],
  [/^ ?[-+*] /gm, ""],
  [/\n *=/g, " ="],
  [/\\(?:times|cdot|ast)|[×✕·⋅∗]|\b(?:times|multiplied by)\b/g, "*"],
  [/(?<=[\d)\]}] ?)x(?= ?[\d([{\\])/gi, "*"],
  [/\\div|[÷∕⁄]|\bdivided by\b/g, "/"],
  [/[−–]|\bminus\b/g, "-"],
  [/\bplus\b/g, "+"],
  [/\\[dtc]?frac ?(\d) ?(\d)/g, "($1/$2)"],
];

/** A fault in the answer, as opposed to one in this code. */
class Wrong extends Error {}

const isNumber = (/** @type {string} */ token) => /^\d/.test(token);

/** @param {string} output */
function plain(output) {
  let text = output.replace(/[²³]/g, "^$&").normalize("NFKC");
  for (const [pattern, put] of SPELLINGS) text = text.replace(pattern, put);
  const group = (/** @type {string} */ it) => (/^ *\d+ *$/.test(it) ? it : `(${it})`);
  for (let depth = 0; depth < MAX_FRACTION_DEPTH; depth++) {
    text = text.replace(
      /\\[dtc]?frac *\{([^{}]*)\} *\{([^{}]*)\}/g,
      (_, top, bottom) => `(${group(top)}/${group(bottom)})`,
    );
  }
  return text.replace(/[[{]/g, "(").replace(/[\]}]/g, ")");
}

/**
 * Each stretch of arithmetic, as the tokens on each side of its equals signs.
 * @param {string} text
 */
function equations(text) {
  /** @type {string[][][]} */
  const found = [];
  /** @type {string[][]} */
  let sides = [];
  /** @type {string[]} */
  let side = [];
  const begin = () => found.push((sides = [(side = [])]));
  begin();
  let spaced = false;
  for (const token of text.match(TOKEN) ?? []) {
    const last = side.at(-1) ?? "";
    if (token === "=") sides.push((side = []));
    else if (isNumber(token) || SIGNS.includes(token)) {
      if ((isNumber(last) || last === ")") && (isNumber(token) || token === "(")) {
        // 4(7 - 1) and (8 - 4) (7 - 1) are products. "4 7" and "24 (four numbers)" are not.
        if (!spaced || (last === ")" && token === "(")) side.push("*");
        else begin();
      } else if (spaced && last === "-" && side.length === 1) side.pop(); // A dash in prose.
      side.push(token);
    } else if (token[0] !== " " && (last || sides.length > 1)) begin();
    spaced = token[0] === " ";
  }
  return found;
}

/**
 * Drops the punctuation and the unmatched brackets that prose leaves at either end.
 * @param {string[]} side
 */
function trim(side) {
  const start = side.findIndex((it) => /^[\d(√s-]/.test(it));
  let end = side.findLastIndex(isNumber) + 1;
  if (end === 0) return [];
  while (side[end] === ")") end++;
  const tokens = side.slice(start, end);
  if (tokens.length > MAX_TOKENS) return tokens;
  let [depth, least] = [0, 0];
  for (const token of tokens) {
    depth += Number(token === "(") - Number(token === ")");
    least = Math.min(least, depth);
  }
  for (let open = depth - least; open > 0 && tokens[0] === "("; open--) tokens.shift();
  for (; least < 0 && tokens.at(-1) === ")"; least++) tokens.pop();
  return tokens;
}

/**
 * @param {string[]} tokens
 * @param {string[]} numbers
 */
function tally(tokens, numbers) {
  const missing = [...numbers];
  const extra = [];
  for (const token of tokens.filter(isNumber)) {
    if (missing.includes(token)) missing.splice(missing.indexOf(token), 1);
    else extra.push(token);
  }
  return { missing, extra, isExact: missing.length + extra.length === 0 };
}

/**
 * The last expression with enough numbers, or else the last of those with the most, so that a
 * verification such as "4 * 6 = 24" is passed over. What follows the last marker comes first.
 * @param {string} text
 * @param {string[]} numbers
 */
function finalExpression(text, numbers) {
  const size = (/** @type {string[]} */ it) => Math.min(it.filter(isNumber).length, numbers.length);
  for (const part of text.split(MARKER).reverse()) {
    /** @type {string[]} */
    let best = [];
    for (const equation of equations(part)) {
      const sides = equation.map(trim).filter((it) => size(it) > 1);
      const side = sides.find((it) => tally(it, numbers).isExact) ?? sides[0];
      if (side && size(side) >= size(best)) best = side;
    }
    if (best.length > 0) return best;
  }
}

/** @type {(a: Fraction, sign: string, b: Fraction) => Fraction} */
function apply([a, b], sign, [c, d]) {
  if (sign === "+") return [a * d + c * b, b * d];
  if (sign === "-") return [a * d - c * b, b * d];
  if (sign === "*") return [a * c, b * d];
  if (c === 0n) throw new Wrong("divides by zero");
  return [a * d, b * c];
}

/** @param {string[]} tokens whose numbers are whole */
function evaluate(tokens) {
  let at = 0;
  const unreadable = () => new Wrong("cannot be read; check its brackets and signs");
  /** @type {(signs: string[], operand: () => Fraction) => Fraction} */
  const chain = (signs, operand) => {
    let value = operand();
    while (signs.includes(tokens[at])) value = apply(value, tokens[at++], operand());
    return value;
  };
  const sum = () => chain(["+", "-"], () => chain(["*", "/"], factor));
  /** @returns {Fraction} */
  function factor() {
    const token = tokens[at++] ?? "";
    if (isNumber(token)) return [BigInt(token), 1n];
    if (token === "-") return apply([0n, 1n], "-", factor());
    if (token !== "(") throw unreadable();
    const value = sum();
    if (tokens[at++] !== ")") throw unreadable();
    return value;
  }
  const value = sum();
  if (at < tokens.length) throw unreadable();
  return value;
}

/** @param {Fraction} fraction */
function lowestTerms([top, bottom]) {
  let [a, b] = [top, bottom];
  while (b !== 0n) [a, b] = [b, a % b];
  if (bottom / a < 0n) a = -a;
  return bottom === a ? `${top / a}` : `${top / a}/${bottom / a}`;
}

/**
 * @param {string[]} tokens
 * @param {string[]} numbers
 */
function demand24(tokens, numbers) {
  const forbidden = tokens.find((it) => FORBIDDEN.includes(it));
  if (forbidden) throw new Wrong(`uses "${forbidden}"; only +, -, * and / are allowed`);
  const { missing, extra, isExact } = tally(tokens, numbers);
  if (!isExact) {
    const faults = [
      missing.length > 0 && `is missing ${missing.join(", ")}`,
      extra.length > 0 && `has an extra ${extra.join(", ")}`,
    ];
    const rule = `it must use each of ${numbers.join(", ")} exactly once`;
    throw new Wrong(`${faults.filter(Boolean).join(" and ")}; ${rule}`);
  }
  const value = lowestTerms(evaluate(tokens));
  if (value !== "24") throw new Wrong(`equals ${value}; it must equal 24`);
}

/**
 * @param {string} output the model's answer
 * @param {string} puzzle such as "1, 4, 7, 8"
 * @returns {{ pass: boolean, reason: string }}
 */
export function check(output, puzzle) {
  const numbers = puzzle.match(/\d+/g) ?? [];
  const tokens = finalExpression(plain(output), numbers);
  if (!tokens) {
    return {
      pass: false,
      reason: `The answer has no expression; it must have one that makes 24 from ${puzzle}.`,
    };
  }
  if (tokens.length > MAX_TOKENS) {
    return { pass: false, reason: `The expression is far too long; it must use only ${puzzle}.` };
  }
  const shown = tokens.join("").replace(/(?<=[\d)])[-+*/](?!\/)/g, " $& ");
  try {
    demand24(tokens, numbers);
    return { pass: true, reason: `${shown} equals 24.` };
  } catch (error) {
    if (error instanceof Wrong) return { pass: false, reason: `${shown} ${error.message}.` };
    throw error;
  }
}
