// Compares a language's files with the English ones.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** @typedef {Record<string, string>} Strings */

export const TRANSLATED = ["ko", "ja", "nl"];

/** What a world says is never translated. crates/browser/src/catalogue.rs has the same rule. */
const STAYS_ENGLISH = "worlds.json";
/** What the engine reads in a reply, or a model must write to be understood. */
const KEYWORDS = [
  /Thought:|Observation:|Final answer:/g,
  /^Action:.*$/gm,
  /^Observation: [^.]*/gm,
  /(Search|Lookup|Finish)\[/g,
  /^([a-z ]+(PLACE|THING)[A-Za-z ]*|use lamp)$/gm,
  /"[a-z_]+":/g,
  /`[^`]+`/g,
  /\[\d\]/g,
];

/**
 * @param {string} root the checkout
 * @param {string} tag
 * @returns {string[]} a line for each fault, which starts with its file
 */
export function faultsOf(root, tag) {
  const read = (/** @type {string} */ path) =>
    existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined;
  const list = (/** @type {string} */ folder) =>
    existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
  const pairsIn = (/** @type {string} */ folder) =>
    [...new Set([...list(`${folder}/en`), ...list(`${folder}/${tag}`)])]
      .filter((name) => !name.startsWith("."))
      .map((name) => [`${folder}/en/${name}`, `${folder}/${tag}/${name}`]);

  const course = ["public/learn/en.json", `public/learn/${tag}.json`];
  return [...pairsIn("public/locales"), course, ...pairsIn("crates/core/prompts")].flatMap(
    ([source, path]) => {
      const [english, own] = [read(source), read(path)];
      if (path.endsWith(STAYS_ENGLISH)) return own ? `${path}: is never read; remove it` : [];
      const compare = path.endsWith(".json") ? stringFaults : promptFaults;
      const faults = english === undefined ? ["has no English file"] : compare(english, own, tag);
      return faults.map((fault) => `${path}: ${fault}`);
    },
  );
}

/**
 * @param {string} englishFile JSON
 * @param {string | undefined} ownFile
 * @param {string} tag
 * @returns {string[]}
 */
export function stringFaults(englishFile, ownFile, tag) {
  /** @type {Strings} */
  const english = JSON.parse(englishFile);
  const wanted = Object.keys(english);
  if (ownFile === undefined) return wanted.length > 0 ? ["is missing"] : [];
  /** @type {Strings} */
  let own;
  try {
    own = JSON.parse(ownFile) ?? {};
  } catch (cause) {
    return [`is not JSON (${cause})`];
  }
  const hasSingular = new Intl.PluralRules(tag).select(1) === "one";

  const faultOf = (/** @type {string} */ code) => {
    const [source, text] = [english[code], own[code]];
    const plural = code.endsWith(".one") ? english[code.replace(/one$/, "other")] : undefined;
    if (text === undefined) return plural && !hasSingular ? undefined : "is missing";
    if (typeof text !== "string") return "is not text";
    if (!text.trim() && source.trim()) return "is empty";
    // Where English spells out "one", another language may want the count.
    if ([source, plural ?? source].some((form) => places(form) === places(text))) return undefined;
    return `has the placeholders [${places(text)}], not [${places(source)}]`;
  };
  const codes = [...ownFile.matchAll(/^\s*"([^"]+)":/gm)].map(([, code]) => code);
  return [
    ...wanted.flatMap((code) => (faultOf(code) ? `${code} ${faultOf(code)}` : [])),
    ...Object.keys(own).flatMap((code) =>
      Object.hasOwn(english, code) ? [] : `${code} is unknown`,
    ),
    ...codes.flatMap((code, at) => (codes.indexOf(code) === at ? [] : `${code} comes twice`)),
  ];
}

/**
 * @param {string} english
 * @param {string | undefined} own
 * @returns {string[]}
 */
export function promptFaults(english, own) {
  if (own === undefined) return ["is missing"];
  if (own === english) return ["is still English"];
  const lost = KEYWORDS.flatMap((pattern) => {
    /** @type {string[]} */
    const kept = own.match(pattern) ?? [];
    const take = (/** @type {string} */ word) =>
      kept.includes(word) && kept.splice(kept.indexOf(word), 1);
    return [...(english.match(pattern) ?? [])].filter((word) => !take(word));
  });
  const reshaped = shape(english) === shape(own) ? [] : ["has other paragraphs or placeholders"];
  return [...lost.map((word) => `lost ${word}`), ...reshaped];
}

/**
 * The engine leaves out, moves and gives a speaker to whole paragraphs.
 * @param {string} prompt
 */
function shape(prompt) {
  const paragraphs = prompt.trimEnd().split("\n\n");
  return paragraphs.map((it) => [places(it), it.endsWith("}}"), it.startsWith("Thought:")]).join();
}

/** @param {string} text */
function places(text) {
  return [...new Set(text.match(/\{\{ *[\w-]+ *\}\}|\{[\w-]+\}/g))].sort().join(" ");
}
