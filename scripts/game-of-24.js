// node scripts/game-of-24.js: writes the Game of 24 task set. The seed decides the puzzles.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * An expression and its exact value. Four numbers up to 13 stay far within safe integers.
 * @typedef {{ top: number, bottom: number, text: string, isWhole: boolean }} Term
 * `isWhole` says that every step on the way gave a whole number.
 */
/** @typedef {"easy" | "medium" | "hard" | "fractions"} Level */

const SEED = 24;
const HIGHEST = 13;
/** @type {Level[]} Repeated, so that the first few cases are as mixed as the whole set. */
const ROUND = ["easy", "medium", "easy", "hard", "medium", "easy", "hard", "fractions"];
const ROUNDS = 3;

const RECIPE = new URL("../public/sets/game-of-24/recipe.json", import.meta.url);
const CHECK = new URL("lib/game-of-24-check.js", import.meta.url);

/**
 * A Lehmer generator of whole numbers from 1 to HIGHEST.
 * @param {number} seed
 */
function dealer(seed) {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => 1 + ((state = (state * 48271) % modulus) % HIGHEST);
}

/**
 * Every way to join two terms. A sum or a product is written in one order only.
 * @param {Term} one
 * @param {Term} other
 * @returns {Term[]}
 */
function joins(one, other) {
  const [a, b] = one.text < other.text ? [one, other] : [other, one];
  /** @type {(left: Term, sign: string, right: Term, top: number, bottom: number) => Term} */
  const term = (left, sign, right, top, bottom) => ({
    top,
    bottom,
    text: `(${left.text} ${sign} ${right.text})`,
    isWhole: a.isWhole && b.isWhole && top % bottom === 0,
  });
  const [x, y, common] = [a.top * b.bottom, b.top * a.bottom, a.bottom * b.bottom];
  return [
    term(a, "+", b, x + y, common),
    term(a, "*", b, a.top * b.top, common),
    term(a, "-", b, x - y, common),
    term(b, "-", a, y - x, common),
    term(a, "/", b, x, y),
    term(b, "/", a, y, x),
  ].filter((it) => it.bottom !== 0);
}

/**
 * Every expression that uses each number once, whatever its value.
 * @param {number[]} numbers
 */
export function expressions(numbers) {
  /** @type {Term[]} */
  const found = [];
  /** @param {Term[]} terms */
  function search(terms) {
    if (terms.length === 1) found.push(terms[0]);
    for (let i = 0; i < terms.length; i++) {
      for (let j = 0; j < i; j++) {
        const rest = terms.filter((_, at) => at !== i && at !== j);
        for (const joined of joins(terms[i], terms[j])) search([joined, ...rest]);
      }
    }
  }
  search(numbers.map((top) => ({ top, bottom: 1, text: `${top}`, isWhole: true })));
  return found;
}

/**
 * The distinct expressions that make 24.
 * @param {number[]} numbers
 */
export function solve(numbers) {
  const solutions = expressions(numbers).filter((it) => it.top === 24 * it.bottom);
  return [...new Map(solutions.map((it) => [it.text, it])).values()];
}

/**
 * @param {Term[]} solutions
 * @returns {Level}
 */
function levelOf(solutions) {
  if (!solutions.some((it) => it.isWhole)) return "fractions";
  return solutions.length >= 12 ? "easy" : solutions.length >= 3 ? "medium" : "hard";
}

function puzzles() {
  const deal = dealer(SEED);
  const taken = new Set();
  const levels = Array.from({ length: ROUNDS }, () => ROUND).flat();
  return levels.map((level) => {
    for (;;) {
      const hand = Array.from({ length: 4 }, deal).sort((a, b) => a - b);
      const [numbers, solutions] = [hand.join(", "), solve(hand)];
      if (solutions.length === 0 || levelOf(solutions) !== level || taken.has(numbers)) continue;
      taken.add(numbers);
      return { numbers, level };
    }
  });
}

/** The text of the recipe. */
export function generate() {
  const source = readFileSync(CHECK, "utf8").replace(/^export /gm, "");
  const recipe = {
    version: 1,
    title: "Game of 24",
    description:
      "Make 24 from four numbers. Every puzzle has a solution, and a few need fractions on the way. The check does the arithmetic exactly and never reveals a solution.",
    prompt: [
      "Make 24 from the numbers {{numbers}}.",
      "Use each of the four numbers exactly once, in any order, and no other number. Use only +, -, *, / and brackets. Fractions are allowed on the way.",
      'Keep any working short. End with one line that has "Answer:" and then the whole expression.',
    ].join("\n"),
    checks: [
      {
        type: "javascript",
        name: "Makes 24",
        value: `${source}\nreturn check(output, context.vars.numbers);\n`,
      },
    ],
    strategy: "reflexion",
    stop: { max_trials: 3 },
    roles: {
      actor: { temperature: 0.7, max_answer_tokens: 600 },
      reflector: { temperature: 0.2, max_answer_tokens: 200 },
    },
    cases: puzzles().map((vars) => ({ vars })),
  };
  return `${JSON.stringify(recipe, null, 2)}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(RECIPE, generate());
