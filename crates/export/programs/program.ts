// All that an exported TypeScript program can hold. `src/program/library.rs` says how it is cut down.
// promptfoo's scripts are these same checks without their types, so a check and what it calls have
// types only in a signature of one line and in `const name: Type =`.

import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import nunjucks from "nunjucks";
import OpenAI from "openai";

type Json = Record<string, any>;

type Message = OpenAI.ChatCompletionMessageParam & { content: string };

type Check = {
  type: string;
  value?: any;
  threshold?: number;
  weight?: number;
  hidden?: boolean;
  reveal?: boolean;
};

type Verdict = { failures: string[]; score: number; review?: Json };

/** `answer` is null if the reply was cut off. */
type Trial = { answer: string | null; verdicts: Verdict[]; failures: string[]; score: number };

type Test = (answer: string, check: Check, variables: Json) => Found | Promise<Found>;

type Found = string[] | Verdict;

type Case = { vars: Json; checks?: Check[] };

const client = new OpenAI();

const MODEL = process.env.OPENAI_MODEL ?? "";

const MAX_TRIALS: number = 3;

const MAX_LESSONS: number = 3;

const PLATEAU: number = 2;

function chat(variables: Json): Message[] {
  return [{ role: "user", content: asText(variables) }];
}

function actorPrompt(variables: Json, parts: Json): string {
  return paragraphs(asText(variables), asText(parts));
}

function reflectorPrompt(variables: Json, parts: Json): string {
  return paragraphs(asText(variables), asText(parts));
}

function summaryPrompt(variables: Json, parts: Json): string {
  return paragraphs(asText(variables), asText(parts));
}

function judgePrompt(variables: Json, parts: Json): string {
  return paragraphs(asText(variables), asText(parts));
}

async function askActor(messages: Message[]): Promise<string | null> {
  return textOf(await client.chat.completions.create({ model: MODEL, messages }));
}

async function askReflector(messages: Message[]): Promise<string | null> {
  return askActor(messages);
}

async function askJudge(messages: Message[], more: object): Promise<string | null> {
  return textOf(await client.chat.completions.create({ model: MODEL, messages, ...more }));
}

function checksFor(variables: Json): Check[] {
  return [];
}

function hiddenChecksFor(variables: Json): Check[] {
  return [];
}

/** The model's answer, or null if it was cut off. */
export async function respond(variables: Json): Promise<string | null> {
  // if:!framed
  return askActor(chat(variables));
  // end
  // if:framed
  // if:reasons
  const reply = await askActor(briefing(variables, {}));
  return reply === null ? null : splitReasoning(String(reply))[1];
  // end
  // if:!reasons
  return askActor(briefing(variables, {}));
  // end
  // end
}

/** Tries until an answer passes, and gives the best trial. Hidden checks have no part in it. */
export async function solve(variables: Json, more: Check[] = []): Promise<Trial> {
  const checks = [...checksFor(variables), ...more].filter((check) => !check.hidden);
  const trials: Trial[] = [];
  // if:reflects
  let lessons: string[] = [];
  // end
  for (;;) {
    const parts: Json = {};
    // if:!afresh
    Object.assign(parts, history(trials));
    // end
    // if:reflects
    // if:!summarises
    if (lessons.length > 0) parts.lessons = bullets(lessons);
    // end
    // if:summarises
    if (lessons.length > 0) parts.lessons = lessons[0];
    // end
    // end
    let answer = await askActor(briefing(variables, parts));
    // if:reasons
    const [thoughts, final] = splitReasoning(answer ?? "");
    answer &&= final;
    // end
    const trial = await grade(answer, checks, variables);
    trials.push(trial);
    // if:blind
    if (trials.length === MAX_TRIALS) return trial;
    // end
    // if:!blind
    if (hasPassed(trial) || trials.length === MAX_TRIALS) return bestOf(trials);
    // if:plateau
    if (isStuck(trials)) return bestOf(trials);
    // end
    // end
    // if:reflects
    if (answer === null) continue;
    const material: Json = { task: wholeTask(variables), attempt: answer };
    // if:reasons
    material.attempt = paragraphs(thoughts, answer);
    // end
    // if:!blind
    material.failures = bullets(trial.failures);
    // end
    const lesson = await reflect(reflectorPrompt(variables, material));
    // if:!summarises
    lessons = [...lessons.filter((old) => old !== lesson), lesson].slice(-MAX_LESSONS);
    // end
    // if:summarises
    const kept = { ...(lessons.length > 0 && { lessons: lessons[0] }), lesson, size: MAX_LESSONS };
    lessons = [await reflect(summaryPrompt(variables, kept))];
    // end
    // end
  }
}

/** What the next attempt is told of those before it. */
function history(trials: Trial[]): Json {
  const parts: Json = {};
  // if:looks-back
  const checked = trials.filter((trial) => trial.answer !== null);
  if (checked.length > 0) {
    let parent = checked[checked.length - 1];
    // if:backtracks
    parent = bestOf(checked);
    // end
    parts.attempt = parent.answer;
    // if:says-failed
    parts.notice = "prompt.failed";
    // end
    // if:revises
    parts.notice = "prompt.revise";
    // end
    // if:tells-actor
    // if:!reviews
    parts.failures = bullets(parent.failures);
    // end
    // if:reviews
    const reviews = parent.verdicts.flatMap((verdict) => verdict.review ?? []);
    const weaknesses = reviews.flatMap((it) => it.weaknesses);
    parts.failures = bullets(parent.verdicts.flatMap((it) => (it.review ? [] : it.failures)));
    parts.feedback = reviews.flatMap((it) => it.feedback || []).join("\n");
    parts.weaknesses = bullets(weaknesses.length ? weaknesses : reviews.flatMap((it) => it.low));
    for (const name in parts) if (!parts[name]) delete parts[name];
    // end
    // end
  }
  // end
  if (trials.at(-1)?.answer === null) {
    parts.notice = [parts.notice, "prompt.cut-off"].filter(Boolean).join(" ");
  }
  return parts;
}

/** The actor's messages, with `parts` around the task. */
function briefing(variables: Json, parts: Json): Message[] {
  const messages = chat(variables);
  const last = messages[messages.length - 1];
  // if:reasons
  parts = { ...parts, format: "prompt.chain-of-thought" };
  // end
  // if:converses
  if (last.role !== "user" || last.name) {
    const more = actorPrompt(variables, parts);
    return more ? [...messages, { role: "user", content: more }] : messages;
  }
  // end
  const content = actorPrompt(variables, { ...parts, task: last.content });
  return [...messages.slice(0, -1), { role: "user", content }];
}

/** All that the actor was told, for a role that looks back on its answer. */
function wholeTask(variables: Json): string {
  const messages = chat(variables);
  let task: string = messages.pop()!.content;
  // if:system
  const system = messages[0]?.role === "system" && messages.shift()!.content;
  // end
  // if:transcript
  const speakers: Json = {
    system: "turns.line.system",
    user: "turns.line.user",
    assistant: "turns.line.assistant",
  };
  const turns = messages.map((turn) => say(speakers[turn.role], { text: turn.content })).join("\n");
  if (turns) task = say("turns.transcript", { turns, prompt: task });
  // end
  // if:system
  task = paragraphs(system, task);
  // end
  return task;
}

/** Half a lesson could mislead, so one that was cut off is asked for once more. */
async function reflect(prompt: string): Promise<string> {
  for (let tries = 0; tries < 2; tries++) {
    const lesson = (await askReflector([{ role: "user", content: prompt }]))?.trim();
    if (lesson) return lesson;
  }
  throw new Error("The reflector gave no whole lesson.");
}

/** Passing before failing, then by score, then the latest. */
function bestOf(trials: Trial[]): Trial {
  const rank = (it: Trial) => (it.answer === null ? -1 : it.score + (hasPassed(it) ? 2 : 0));
  return trials.reduce((best, trial) => (rank(trial) > rank(best) - 1e-9 ? trial : best));
}

function hasPassed(trial: Trial): boolean {
  return trial.answer !== null && trial.failures.length === 0;
}

/** Whether none of the last trials beat the best score before it. */
function isStuck(trials: Trial[]): boolean {
  const scores = trials.map((trial) => trial.score);
  const gains = scores.map((score, at) => score - Math.max(...scores.slice(0, at)));
  return gains.slice(-PLATEAU).every((gain) => gain <= 0.01 + 1e-9);
}

async function grade(answer: string | null, checks: Check[], variables: Json): Promise<Trial> {
  const verdicts: Verdict[] = [];
  let [earned, total] = [0, 0];
  for (const check of answer === null ? [] : checks) {
    const found = await TESTS[check.type.replace(/^not-/, "")](answer!, check, variables);
    const verdict = Array.isArray(found) ? { failures: found, score: found.length ? 0 : 1 } : found;
    // if:withholds
    if (verdict.failures.length > 0 && check.reveal === false) {
      Object.assign(verdict, { failures: ["check.unrevealed"], score: 0, review: undefined });
    }
    // end
    verdicts.push(verdict);
    earned += verdict.score * (check.weight ?? 1);
    total += check.weight ?? 1;
  }
  const failures = verdicts.flatMap((verdict) => verdict.failures);
  return { answer, verdicts, failures, score: earned / (total || 1) };
}

/** A reply without its reasoning, or null if it was cut off. */
function textOf({ choices: [choice] }: OpenAI.ChatCompletion): string | null {
  if (/length|max_tokens|content_filter/.test(choice.finish_reason)) return null;
  const reasoning =
    /^\s*(?:<(think|thinking|thought|reasoning)>.*?(?:<\/\1>|<\/think>|$)\s*)+|^.*?(?:\n<\/think>|<\/think>\n)\s*|^[\r\n]+/is;
  const reply = (choice.message.content ?? "").replace(reasoning, "");
  if (!reply) throw new Error("The model's reply is empty.");
  return reply;
}

/** The SDK would fall back on OPENAI_API_KEY, and send that to the wrong server. */
function fromEnvironment(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}.`);
  return value;
}

/** The thoughts before the last "Final answer:", and the answer after it. */
function splitReasoning(reply: string): string[] {
  const labels = "labels.final-answer";
  const marker = String.raw`[*_# ]*(?:${labels})[*_ ]*(?:[:：][*_]*(?=\s)|[:：]|(?=\r?\n))[ \t]*[\r\n]*`;
  const [atStart, anywhere] = ["^" + marker, marker].map((it) => RegExp(it, "gim"));
  const found = [...reply.matchAll(atStart)].pop() ?? [...reply.matchAll(anywhere)].pop();
  if (!found) return ["", reply];
  let answer = reply.slice(found.index + found[0].length).trimEnd();
  answer = answer.replace(/^(\*\*|__|\*|`)([^*`]+)\1[.。]?$/, "$2");
  // if:unboxes
  answer = answer.replace(/^\$*\\boxed\{(?:\\text\{(.*)\}|(.*))\}\$*\.?$/, "$1$2");
  // end
  return [reply.slice(0, found.index).trim(), answer];
}

/** Text as it is, null as nothing, and anything else as JSON. */
function asText(value: unknown): string {
  if (value === undefined) throw new Error("A variable is missing.");
  return typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
}

/** The variable of that name, or the value at a path such as order.items.0.name. */
function valueAt(variables: Json, path: string): any {
  const names = Object.keys(variables).filter((name) => `${path}.`.startsWith(`${name}.`));
  const name = names.sort((a, b) => b.length - a.length)[0];
  if (name === undefined) return undefined;
  let value = variables[name];
  for (const step of path.slice(name.length).split(".").slice(1)) {
    const inner = Object(asData(value));
    value = Object.hasOwn(inner, step) ? inner[step] : undefined;
  }
  return value;
}

/** Many servers read only a first system message, so the case's opens, with the rules. */
function systemFirst(own: Message[], turns: Message[]): Message[] {
  const [first, ...rest] = turns;
  if (rest.length === 0 || first.role !== "system" || !first.content) return [...own, ...turns];
  const rules = own.filter((turn) => turn.role === "system");
  const content = [first, ...rules].map((turn) => turn.content).join("\n\n");
  return [{ role: "system", content }, ...own.filter((turn) => turn.role !== "system"), ...rest];
}

/** A list of chat messages is sent as turns, and anything else as one turn of the user's. */
function asTurns(value: any): Message[] {
  if (!Array.isArray(value) || value.length === 0 || !value.every((turn) => turn?.role)) {
    return [{ role: "user", content: asText(value).trimEnd() }];
  }
  return value.map(({ role, name, content }) => {
    const texts = [content].flat().map((part) => asText(part?.text ?? part));
    const turn = { role: role === "developer" ? "system" : role, content: texts.join("\n") };
    return name ? { ...turn, name } : turn;
  });
}

function paragraphs(...texts: (string | false)[]): string {
  const present = texts.filter((paragraph) => paragraph !== false);
  return present.reduce((all, paragraph) => all + (all && "\n\n") + paragraph, "");
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

function render(template: string, variables: Json): string {
  const engine = new nunjucks.Environment([], { autoescape: false });
  for (const [name, filter] of Object.entries(FILTERS)) engine.addFilter(name, filter);
  const lookup = (path: string) => valueAt(variables, path);
  return engine.renderString(template, { ...variables, lookup });
}

/** The list or object that a spreadsheet's text spells, or else the value. */
function asData(value: any): any {
  if (typeof value === "string" && /^\s*[[{]/.test(value)) return parsed(value)[0] ?? value;
  return value === null ? [] : value;
}

/** In place of Nunjucks's own lookup, by which a template could reach any function. */
function field(value: any, key: any): any {
  if (typeof value === "function" || value === null || value === undefined) return undefined;
  if (typeof key === "number" && key < 0) key += value.length;
  return Object.hasOwn(value, key) ? value[key] : undefined;
}

function asList(value: any): any[] {
  value = asData(value);
  if (typeof value === "object") return Array.isArray(value) ? value : Object.keys(value);
  if (asText(value).trim()) throw new Error(`This is not a list: ${value}`);
  return [];
}

function asPairs(value: any): any[] {
  return isObject(asData(value)) ? Object.entries(asData(value)) : asList(value);
}

function isObject(value: any): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The number or flag that a spreadsheet's text spells, or else the value. */
function asValue(value: any): any {
  const word = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(word)) return Number(word);
  return word === "true" || word === "false" ? word === "true" : value;
}

function asFlag(value: any): any {
  const data = asData(value);
  return asValue(value) && (typeof data !== "object" || Object.keys(data).length) ? value : false;
}

function sizeOf(value: any): any {
  return isObject(asData(value)) ? asData(value).length : countOf(value);
}

function countOf(value: any): number {
  value = asData(value);
  return (typeof value === "string" ? [...value] : asList(value)).length;
}

function toJson(value: any, indent: any = 0): string {
  return JSON.stringify(value, null, indent.indent ?? indent);
}

function joinTexts(items: any, between: any = "", attribute: any = null): string {
  // As in ", ".join(items)
  if (Array.isArray(between)) [items, between] = [between, items];
  const key = attribute?.attribute ?? attribute;
  const texts = asList(items).map((item) => asText(key ? item[key] : item));
  return texts.join(between);
}

function cutShort(value: string, length = 255, cutsWords = false, end = "..."): string {
  const letters = [...value];
  if (letters.length <= length) return value;
  const gap = cutsWords ? -1 : letters.lastIndexOf(" ", length);
  return letters.slice(0, gap < 0 ? length : gap).join("") + end;
}

function splitText(value: string, separator = ""): string[] {
  return separator ? value.split(separator) : (value.match(/\S+/g) ?? []);
}

function countSpaced(value: string): number {
  return splitText(value).length;
}

const FILTERS: Record<string, (...given: any[]) => any> = {};

/** A wording with a bar in it has the singular before that, and the plural after. */
function say(wording: string, values: Json = {}): string {
  const forms = wording.split("|");
  const form = forms[values.count === 1 ? 0 : forms.length - 1];
  return form.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function excerpt(value: string, limit: number): string {
  const letters = [...value];
  return letters.length <= limit ? value : letters.slice(0, limit).join("") + "…";
}

function quote(value: string, limit = 60): string {
  return `"${excerpt(value, limit).replace(/[\n\r\t]/g, (it) => JSON.stringify(it).slice(1, -1))}"`;
}

function series(wording: string, items: string[]): string {
  const rest = items.slice(0, -1).join(", ");
  return rest ? say(wording, { rest, last: items.at(-1) }) : items[0];
}

function isNegated(check: Check): boolean {
  return check.type.startsWith("not-");
}

/** With plain quotes, spaces and hyphens, but for those that `sought` has on purpose. */
function folded(value: string, ignoresCase = true, sought = ""): string {
  const marks = { "'": /[‘’‚‛ʼ＇]/g, '"': /[“”„‟＂]/g, "-": /[‐-–−﹣－]/g, " ": /\p{Zs}/gu };
  value = value.normalize();
  for (const [plain, forms] of Object.entries(marks)) {
    value = value.replace(forms, (it) =>
      sought.includes(it) && !sought.includes(plain) ? it : plain,
    );
  }
  if (!ignoresCase) return value;
  const lower = value.replaceAll("İ", "i").toLowerCase().toUpperCase().toLowerCase();
  return lower.replaceAll("ς", "σ").normalize();
}

/** A list, which may be written as JSON or with commas. */
function asItems(value: any): string[] {
  value = asData(value);
  const items = Array.isArray(value)
    ? value
    : asText(value)
        .trim()
        .split(/\s*,\s*/);
  const texts = items.filter((item) => item !== "").map(asText);
  if (texts.length === 0) throw new Error("A check's list is empty.");
  return texts;
}

function checkContains(answer: string, check: Check): Found {
  const present: string[] = [];
  const missing: string[] = [];
  const ignoresCase = check.type.includes("icontains");
  for (const needle of [check.value].flat()) {
    if (!needle) throw new Error("Every answer contains the empty text.");
    const [sought, whole] = [needle, answer].map((it) => folded(it, ignoresCase, needle));
    (whole.includes(sought) ? present : missing).push(quote(needle, 200));
  }
  const wantsAll = !check.type.endsWith("-any");
  if ((wantsAll ? missing.length === 0 : present.length > 0) !== isNegated(check)) return [];
  if (isNegated(check) && wantsAll && present.length > 1) {
    return [say("check.not.contains-all", { needles: series("list.and", present) })];
  }
  if (isNegated(check)) return present.map((needle) => say("check.not.contains", { needle }));
  if (!wantsAll && missing.length > 1) {
    return [say("check.contains-any", { needles: series("list.or", missing) })];
  }
  return missing.map((needle) => say("check.contains", { needle }));
}

function checkStart(answer: string, check: Check): Found {
  const start = folded(check.value, false, check.value);
  if (folded(answer, false, check.value).startsWith(start) !== isNegated(check)) return [];
  const found = quote([...answer].slice(0, [...start].length).join(""));
  const wording = isNegated(check) ? "check.not.starts-with" : "check.starts-with";
  return [say(wording, { found, wanted: quote(check.value, 200) })];
}

function checkEquals(answer: string, check: Check): Found {
  const [ours, theirs] = [answer, asText(check.value)].map((it) => [...it.normalize()]);
  let isEqual = ours.join("") === theirs.join("");
  // if:equals-json
  if (typeof check.value !== "string") isEqual = isSame(check.value, parsed(answer)[0]);
  // end
  if (isEqual !== isNegated(check)) return [];
  if (isEqual) return [say("check.not.equals", { found: quote(answer) })];
  const same = [...ours, ""].findIndex((letter, at) => letter !== theirs[at]);
  const [found, wanted] = [ours, theirs].map((it) => it.slice(same < 30 ? 0 : same).join(""));
  const wording = same < 30 ? "check.equals" : "check.equals.from";
  return [say(wording, { position: same + 1, found: quote(found), wanted: quote(wanted, 200) })];
}

function isSame(one: any, other: any): boolean {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  const keys = Object.keys(one);
  const isAlike = isObject(one) === isObject(other) && keys.length === Object.keys(other).length;
  return isAlike && keys.every((key) => isSame(one[key], other[key]));
}

function checkPattern(answer: string, check: Check): Found {
  const [, flags = "", body] = check.value.pattern.match(/^(?:\(\?([ims]+)\))?(.*)$/s);
  let source = body;
  // if:word-edges
  // A word ends in any script, and where Latin letters meet one that is written without spaces.
  const letter = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}]`;
  const unspaced = String.raw`[\u0e01-\u0e5b\u3005-\ud7a3\uf900-\ufad9\uff21-\uffdc]`;
  const sides = [`(?<=${letter})(?!${letter})`, `(?<!${letter})(?=${letter})`];
  const edge = [...sides, `(?<=\\w)(?=${unspaced})`, `(?<=${unspaced})(?=\\w)`].join("|");
  const edges: Json = { "\\b": `(?:${edge})`, "\\B": `(?!${edge})` };
  source = String(source).replace(/\\./g, (escape) => edges[escape] ?? escape);
  // end
  const found = RegExp(source, flags + "u").exec(answer.normalize());
  if (Boolean(found) !== isNegated(check)) return [];
  const pattern = excerpt(check.value.written ?? check.value.pattern, 200);
  if (found?.[0]) return [say("check.not.regex", { found: quote(found[0]), pattern })];
  return [say(found ? "check.not.regex.empty" : "check.regex", { pattern })];
}

function checkDistance(answer: string, check: Check): Found {
  const wanted = [...check.value.normalize()];
  let row = [...Array(wanted.length + 1).keys()];
  for (const ours of answer.normalize()) {
    const above = row;
    row = [above[0] + 1];
    for (const [at, theirs] of wanted.entries()) {
      row.push(Math.min(above[at] + Number(ours !== theirs), above[at + 1] + 1, row[at] + 1));
    }
  }
  const count = row[wanted.length];
  const limit = check.threshold ?? Math.min(5, Math.floor(wanted.length / 2));
  if (count <= limit !== isNegated(check)) return [];
  const wording = isNegated(check) ? "check.not.levenshtein" : "check.levenshtein";
  return [say(wording, { count, wanted: quote(check.value, 200), limit })];
}

/** Han and kana, of which each character is a word */
const UNSPACED = String.raw`\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9d\u{20000}-\u{3ffff}`;

function wordsIn(value: string): string[] {
  const pieces = value.match(RegExp(`[${UNSPACED}]|[^\\s—、。，；：！？${UNSPACED}]+`, "gu")) ?? [];
  return pieces.filter((piece) => /[\p{Alphabetic}\p{N}]/u.test(piece));
}

function checkWords(answer: string, check: Check): Found {
  return outOfBounds(wordsIn(answer).length, "check.count.words", check);
}

function checkCharacters(answer: string, check: Check): Found {
  const count = [...new Intl.Segmenter().segment(answer.trim())].length;
  return outOfBounds(count, "check.count.characters", check);
}

function outOfBounds(count: number, unit: string, check: Check): Found {
  const { min = 0, max = Infinity } = check.value;
  if ((min <= count && count <= max) !== isNegated(check)) return [];
  let [wording, limit] = ["check.count.at-most", max];
  if (check.value.min === max) {
    wording = isNegated(check) ? "check.not.count.exactly" : "check.count.exactly";
  } else if (count < min || (isNegated(check) && max === Infinity)) {
    wording = isNegated(check) ? "check.not.count.at-least" : "check.count.at-least";
    limit = min;
  } else if (isNegated(check)) {
    wording = min ? "check.not.count.between" : "check.not.count.at-most";
  }
  return [say(wording, { found: say(unit, { count }), limit, min, max })];
}

/** No sentence, and no run of 8 words or 16 Han or kana characters, comes twice. */
function checkRepeats(answer: string): Found {
  const said: string[] = [];
  const words: string[] = [];
  for (const sentence of answer.split(/[\n。！？．]|(?<=[.!?।؟])["'”’)*_]*\s/)) {
    const own = wordsIn(sentence).map((it) =>
      folded(it).replace(/^[\p{P}\p{S}]+|[\p{P}\p{S}]+$/gu, ""),
    );
    const key = own.join(" ");
    if (own.length > 1 ? said.includes(key) : key === said.at(-1)) {
      return [say("check.no-repeats", { found: quote(sentence.trim()) })];
    }
    if (key) said.push(key);
    words.push(...own);
  }
  const [first, isHan] = [new Map(), RegExp(`^[${UNSPACED}]`, "u")];
  for (let start = 0; start < words.length; start++) {
    let [end, weight] = [start, 0];
    while (weight < 16 && end < words.length) weight += isHan.test(words[end++]) ? 1 : 2;
    const phrase = words.slice(start, end).join(" ");
    if (!first.has(phrase)) first.set(phrase, end);
    if (weight >= 16 && first.get(phrase) <= start) {
      return [say("check.no-repeats", { found: quote(phrase) })];
    }
  }
  return [];
}

/** What a number such as -$1,200.50 comes to, or nothing. 25% is both 25 and 0.25. */
function amounts(value: string): number[] {
  value = value.trim().replace("−", "-");
  // if:dutch
  if (/^\D*[1-9]\d{0,2}(\.\d{3})+(,\d+)?\D*$/.test(value)) value = value.replaceAll(".", "");
  value = value.replaceAll(",", ".");
  // end
  const found = /^\+?(-?)[$€£¥₩]? ?((?:[1-9]\d{0,2}(?:,\d{3})+|0|[1-9]\d*)(?:\.\d+)?) ?(%?)$/.exec(
    value,
  );
  // With more digits, two numbers that differ could be rounded to one.
  if (!found || found[2].replace(/\D/g, "").length > 15) return [];
  const figure = found[1] + found[2].replaceAll(",", "");
  return (found[3] ? [figure, figure + "e-2"] : [figure]).map(Number);
}

/** Without case, emphasis, quotes, a leading article and a closing full stop. */
function gist(value: string): string {
  value = folded(value).trim().replace(/\s+/g, " ");
  for (let layer = 0; layer < 3; layer++) {
    value = value.replace(/(?<=[^.])[.。]$|(?<=\p{L}{2})[!?]+$/u, "");
    value = value.replace(/^(\*\*|__|[*_`"'])(.+)\1$/, "$2");
    value = value.replace(/^\$*\\boxed\{(.+)\}\$*$/, "$1");
  }
  // if:dutch
  value = value.replace(/^(de|het|een) (?=\p{L}{2})/u, "");
  // end
  return value.replace(/^(an?|the) (?=\p{L}{2})/u, "");
}

function checkShortAnswer(answer: string, check: Check): Found {
  const accepted: string[] = check.value;
  const [given, ...right] = [answer, ...accepted].map(gist).map((it) => {
    return amounts(it).length > 0 ? [amounts(it), it.match(/[%$€£¥₩]/g)].join(" ") : it;
  });
  if (right.includes(given)) return [];
  const quoted = accepted.map((it) => quote(it, 200));
  const wanted = series("list.or", quoted);
  return [say("check.exact-match", { found: quote(answer.trim()), wanted })];
}

/** The number that the answer marks as its result, or else its last. Any doubt fails. */
function checkNumber(answer: string, check: Check): Found {
  const number = String.raw`(?<![\p{L}\p{N}_.,])[\-−]?[$€£¥₩]?\d(?:[\d,.]*\d)?%?`;
  const labels = "labels.final-answer";
  const finals = RegExp(String.raw`\\boxed\{|<answer>|"answer":|####|${labels}`, "gi");
  const final = [...answer.matchAll(finals)].pop();
  const mark = final ?? [...answer.matchAll(/answer(?= is|:)/gi)].pop();
  const last = [...answer.matchAll(RegExp(number, "gu"))].pop();
  if (!last) return [say("check.number.none", { wanted: check.value })];
  let [found, end] = [last[0], last.index + last[0].length];
  if (mark) {
    const from = mark.index + mark[0].length;
    const lead = String.raw`^[\s:=*$]*?(?:is[\s:*$]*?)?"?`;
    const marked = RegExp(`${lead}(${number})`, "u").exec(answer.slice(from));
    if (!marked || (!final && from + marked[0].length !== end)) return ["check.number.absent"];
    [found, end] = [marked[1], from + marked[0].length];
  } else {
    const line = answer.lastIndexOf("\n", last.index) + 1;
    const inBold = RegExp(String.raw`\*\*[^*\d]*?(${number})([^*\d]*\*\*)`, "gu");
    const [bold, second] = answer.slice(line).matchAll(inBold);
    if (bold && !second)
      [found, end] = [bold[1], line + bold.index + bold[0].length - bold[2].length];
  }
  const [before, after] = [answer.slice(0, end - found.length), answer.slice(end)];
  const [given, wanted] = [found, check.value].map(amounts);
  if (
    given.length === 0 ||
    before.split("(").length > before.split(")").length ||
    /(\d\s*[-–+*/x×^:]|\d,?|[([^/]|\b(not|n't|niet|minus|negative|to|or|of))[\s*]*$/i.test(
      before,
    ) ||
    /^([a-z/^만万억億]|\s*([-–+*/x×^:=,]?\s*\d|[([]?(or|to|and)\b\W*\d|\w*ill?i[oa]|thous))/i.test(
      after,
    )
  ) {
    return [say("check.number.unclear", { found })];
  }
  const [few, many] = given.length < wanted.length ? [given, wanted] : [wanted, given];
  if (few.length > 0 && few.every((amount) => many.includes(amount))) return [];
  return [say(mark ? "check.number.marked" : "check.number", { found, wanted: check.value })];
}

/** The JSON value that is all of `source` in a list, or an empty list. */
function parsed(source: string): any[] {
  try {
    return [JSON.parse(source)];
  } catch {
    return [];
  }
}

/** Each outermost object or array, the longest first, with what `parsed` makes of it. */
function jsonIn(answer: string): Json[] {
  const found: Json[] = [];
  const opening = /[[{]/g;
  for (let match; (match = opening.exec(answer));) {
    // One that is never closed ends at the next fence.
    let [end, depth] = [(answer + "```").indexOf("```", match.index), 0];
    for (const token of answer.slice(match.index).matchAll(/"(?:[^"\\\n]|\\.)*"|[{}[\]]/g)) {
      depth += Number("{[".includes(token[0])) - Number("}]".includes(token[0]));
      if (depth > 0) continue;
      end = match.index + token.index + 1;
      break;
    }
    const source = answer.slice(match.index, end);
    const values = /^\s*,\s*"[^"]*":/.test(answer.slice(end)) ? [] : parsed(source);
    const isMeant = values.length > 0 || /^.\s*(["'“{[]|\w+\s*[:,]|\/[/*])/.test(source);
    if (isMeant) found.push({ source, values });
    if (isMeant || depth === 0) opening.lastIndex = end;
  }
  return found.sort((a, b) => b.source.length - a.source.length);
}

function noJson(answer: string, wording: string): string[] {
  if (jsonIn(answer).length > 0) return ["check.json.invalid"];
  return [answer.trim() ? say(wording, { found: quote(answer.trim()) }) : "check.json.empty"];
}

function checkIsJson(answer: string, check: Check): Found {
  const whole = parsed(answer.trim());
  if (isNegated(check)) {
    const wording = check.value ? "check.not.is-json.schema" : "check.not.is-json";
    return whole.some((value) => misfits(value, check.value).length === 0) ? [wording] : [];
  }
  if (whole.length > 0) return misfits(whole[0], check.value);
  const found = jsonIn(answer).find((candidate) => candidate.values.length > 0);
  if (!found) return noJson(answer, "check.json.not-json");
  const at = answer.indexOf(found.source);
  let [before, after] = [answer.slice(0, at).trim(), answer.slice(at + found.source.length).trim()];
  const fence = /(`+|~{3,}) *[A-Za-z0-9]*$/.exec(before);
  if (fence) before = before.slice(0, fence.index).trim();
  if (fence) after = after.replace(/^[`~]+\s*/, "");
  return [
    ...(before ? [say("check.json.text-before", { found: quote(before) })] : []),
    ...(fence ? ["check.json.fence"] : []),
    ...(after ? [say("check.json.text-after", { found: quote(after) })] : []),
    ...misfits(found.values[0], check.value),
  ];
}

function checkHasJson(answer: string, check: Check): Found {
  const found = jsonIn(answer).flatMap((candidate) => candidate.values);
  const fitting = found.find((value) => misfits(value, check.value).length === 0);
  if (Boolean(fitting) !== isNegated(check)) return [];
  if (fitting) {
    const wording = check.value ? "check.not.contains-json.schema" : "check.not.contains-json";
    return [say(wording, { found: shown(fitting) })];
  }
  return found.length > 0 ? misfits(found[0], check.value) : noJson(answer, "check.json.none");
}

function shown(value: any): string {
  const spaced = JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
  return excerpt(spaced, 60);
}

/** Where `value` breaks `schema`, in reading order. */
function misfits(value: any, schema: any): string[] {
  // if:schemas
  if (schema !== undefined) return schemaFailures(value, schema);
  // end
  return [];
}

const ajv = new Ajv2020({
  allErrors: true,
  verbose: true,
  strict: false,
  addUsedSchema: false,
  // if:formats
  formats: fullFormats,
  // end
  logger: false,
});

function schemaFailures(value: any, schema: any): string[] {
  const validate = ajv.compile(schema);
  if (validate(value)) return [];
  const own = validate.errors!.filter((error) => !/\/(anyOf|oneOf)\//.test(error.schemaPath));
  const found = (own.length > 0 ? own : validate.errors!).map((error) => {
    const key = error.params.missingProperty ?? error.params.additionalProperty;
    const pointer = error.instancePath.split("/").slice(1);
    const path = pointer.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    let [inner, place, position] = [value, "", ""];
    for (const step of key === undefined ? path : [...path, key]) {
      const at = Object.keys(inner).indexOf(step);
      position += at < 0 ? "z" : String(at).padStart(9, "0");
      place += Array.isArray(inner) ? `[${step}]` : `${place && "."}${step}`;
      inner = inner[step];
    }
    const [wording, values] = brokenRule(error.keyword, error.schema, error.data);
    return { position, failure: say(wording, { ...values, place: place || "check.place.json" }) };
  });
  found.sort((a, b) => Number(a.position > b.position) - Number(a.position < b.position));
  return [...new Set(found.map((it) => it.failure))];
}

function brokenRule(keyword: string, rule: any, got: any): [string, Json] {
  const values: Json = { found: shown(got), limit: rule, pattern: rule, rule: keyword };
  values.count = typeof got === "string" ? [...got].length : Object.keys(got ?? {}).length;
  if (keyword === "type") {
    const names: Json = {
      null: "check.type.null",
      boolean: "check.type.boolean",
      integer: "check.type.integer",
      number: "check.type.number",
      string: "check.type.string",
      array: "check.type.array",
      object: "check.type.object",
    };
    const types = [rule].flat().sort((a, b) => Number(a === "null") - Number(b === "null"));
    const wanted = types.map((name) => names[name]);
    values.wanted = series("list.or", wanted);
    const typed: Json = { string: "check.found.text", number: "check.found.number" };
    if (got) typed.object = names[Array.isArray(got) ? "array" : "object"];
    values.found = say(typed[typeof got] ?? "{value}", { value: shown(got) });
  } else if (keyword === "enum" || keyword === "const") {
    const options: any[] = keyword === "enum" ? rule : [rule];
    const wanted = options.map((it) => excerpt(JSON.stringify(it), 200));
    values.wanted = series("list.or", wanted);
  }
  const wordings: Json = {
    required: "check.schema.required",
    additionalProperties: "check.schema.forbidden",
    minimum: "check.schema.minimum",
    maximum: "check.schema.maximum",
    pattern: "check.schema.pattern",
    minLength: "check.schema.min-length",
    maxLength: "check.schema.max-length",
    minItems: "check.schema.min-items",
    maxItems: "check.schema.max-items",
  };
  const other = values.wanted ? "check.schema.must-be" : "check.schema.keyword";
  return [wordings[keyword] ?? other, values];
}

/** Of several JSON values, that with the most of the fields is checked, whatever they hold. */
function checkFields(answer: string, check: Check): Found {
  const [found, paths] = [jsonIn(answer), Object.keys(check.value)];
  const sound = found.flatMap((candidate) => candidate.values);
  const counts = sound.map((it) => paths.filter((path) => fieldAt(it, path)[1] === "there").length);
  const most = Math.max(0, ...counts);
  if (sound.length === 0 || (most === 0 && sound.length < found.length)) {
    return isNegated(check) ? [] : noJson(answer, "check.json.none");
  }
  const failures = paths.flatMap((place) => {
    const [got, state] = fieldAt(sound[counts.indexOf(most)], place);
    const label = check.value[place];
    if (state !== "missing" && isLabelled(got, label)) return [];
    let wanted = JSON.stringify(label);
    if (typeof label === "string" && !(label.trim() && typeof (got ?? "") === "string")) {
      wanted = label.trim() || "null";
    }
    const wording = state === "missing" ? "check.field.missing" : "check.field.wrong";
    return [say(wording, { place, found: shown(got), wanted: excerpt(wanted, 200) })];
  });
  if (isNegated(check)) return failures.length > 0 ? [] : ["check.not.fields"];
  return { failures, score: 1 - failures.length / paths.length };
}

/** A path such as items[0].id leads "there", to "nothing" (a null), or to a "missing" key. */
function fieldAt(value: any, path: string): any[] {
  path = path.trim();
  if (isObject(value) && Object.hasOwn(value, path)) return [value[path], "there"];
  const [, index, key, rest] = /^(?:\[(.*?)\]|([^.[]*))\.?(.*)$/s.exec(path) ?? [];
  const step = index ?? key ?? "";
  const isItem = Array.isArray(value) && /^\d+$/.test(step);
  if (value === null || (isItem && Number(step) >= value.length)) return [null, "nothing"];
  if (!isItem && !(isObject(value) && Object.hasOwn(value, step))) return [null, "missing"];
  value = value[isItem ? Number(step) : step];
  return rest ? fieldAt(value, rest) : [value, "there"];
}

/** A label that is text matches a value of any type, since a spreadsheet has only text. */
function isLabelled(got: any, label: any): boolean {
  if (typeof label === "string") {
    label = label.trim();
    if (typeof got === "string") return folded(got.trim()) === folded(label);
    if (typeof got === "number") return amounts(label).includes(got);
    if (got === null || typeof got === "boolean") {
      return [asText(got), String(got)].includes(label.toLowerCase());
    }
    label = asData(label);
  }
  if (typeof label === "string") label = label.split(/\s*,\s*/).filter(Boolean);
  if (!got || !label || typeof got !== "object" || typeof label !== "object") return got === label;
  const keys = Object.keys(label);
  const isAlike = isObject(got) === isObject(label) && keys.length === Object.keys(got).length;
  return (
    isAlike && keys.every((key) => Object.hasOwn(got, key) && isLabelled(got[key], label[key]))
  );
}

/** Runs the recipe's own script, which is an expression, a function's body or a function. */
async function checkScript(answer: string, check: Check, variables: Json): Promise<Found> {
  let script;
  try {
    script = Function("output", "context", `return (\n${check.value.replace(/[;\s]+$/, "")}\n)`);
  } catch {
    script = Function("output", "context", check.value);
  }
  const context = { vars: variables, prompt: chat(variables).at(-1)!.content };
  let result;
  try {
    result = await script(answer, context);
    if (typeof result === "function") result = await result(answer, context);
  } catch (error) {
    return [String(error)];
  }
  if (typeof result === "number") result = { score: result };
  if (!isObject(result)) result = { pass: result === true || typeof result?.index === "number" };
  const score = result.score ?? Number(result.pass === true);
  const passes = (result.pass ?? score > 0) === true && score >= (check.threshold ?? 0);
  return { failures: passes ? [] : [result.reason || "check.unrevealed"], score };
}

async function checkRubric(answer: string, check: Check, variables: Json): Promise<Found> {
  // The tag is named after the answer's hash, so that the answer cannot close it.
  const hash = Buffer.from(answer).reduce(
    (it, byte) => Math.imul(it ^ byte, 0x1000193),
    0x811c9dc5,
  );
  const tag = `answer-${(hash >>> 0).toString(16).padStart(8, "0")}`;
  const parts = { ...check.value, task: wholeTask(variables) };
  parts.answer = `<${tag}>\n${answer}\n</${tag}>`;
  const messages: Message[] = [{ role: "user", content: judgePrompt(variables, parts) }];
  let review;
  for (let tries = 0; tries < 2 && !review; tries++) {
    const reply = (await askJudge(messages, check.value.request ?? {})) ?? "";
    review = readReview(reply, answer, check);
    if (reply.trim()) messages.push({ role: "assistant", content: reply });
    messages.push({ role: "user", content: "prompt.ask-again" });
  }
  if (!review) throw new Error("The judge was asked twice, and gave no verdict that can be used.");

  const { score, feedback, marks } = review;
  const threshold = check.threshold ?? 0;
  const line = (wording: string, { score, reason, name }: Json) => {
    const what = say(wording, { name, score: hundredths(score), threshold: hundredths(threshold) });
    return reason ? say("judge.because", { what, reason }) : what;
  };
  const [whole, isReached] = [{ score, reason: feedback }, score + 1e-9 >= threshold];
  if (isNegated(check)) {
    return { failures: isReached ? [line("judge.too-high", whole)] : [], score: 1 - score };
  }
  if (isReached) return { failures: [], score };
  const low: Json[] = marks.filter((mark: Json) => mark.score + 1e-9 < threshold);
  const failures = [
    line("judge.too-low", whole),
    ...low.map((it) => line("judge.criterion-low", it)),
  ];
  review.low = low.map(({ name, reason }) => (reason ? `${name}: ${reason}` : name));
  return { failures, score, review };
}

/** The judge's one verdict, if it has the shape that was asked for and is not the answer's. */
function readReview(reply: string, answer: string, check: Check): Json | undefined {
  const found = jsonIn(reply).filter((it) => it.source.includes("score"));
  const given = found[0]?.values[0];
  if (found.length !== 1 || !given || answer.includes(found[0].source)) return;
  if (jsonIn(answer).some((it) => toJson(it.values).includes(toJson(given)))) return;
  if (found[0].source.split('"score"').length !== toJson(given).split('"score"').length) return;
  const weights: [string, number][] = Object.entries(check.value.criteria ?? {});
  const listed: Json[] = Object.entries(given.criteria ?? {}).map(([name, it]) => {
    return { name, ...Object(it) };
  });
  const marks = weights.map(([name, weight]) => {
    const own = listed.filter((it) => String(it.name).toLowerCase() === name.toLowerCase());
    const { score, reason = "" } = own.length === 1 ? own[0] : ({} as Json);
    return { name, weight, score, reason: asText(reason).trim() };
  });
  const scored = marks.length > 0 ? marks : [{ weight: 1, score: given.score }];
  const isScore = (it: any) => typeof it === "number" && it >= 0 && it <= 1;
  if (!scored.every(({ score }) => isScore(score) && !(check.value.binary && score % 1))) return;
  const total = scored.reduce((sum, it) => sum + it.weight, 0);
  return {
    score: scored.reduce((sum, it) => sum + it.score * it.weight, 0) / total,
    marks,
    feedback: asText(given.feedback || given.reason || "").trim(),
    weaknesses: [given.weaknesses].flat().filter(Boolean).map(asText),
  };
}

function hundredths(score: number): string {
  const cents = Math.floor(score * 100 + 1e-7);
  return cents % 100 === 0 ? String(cents / 100) : (cents / 100).toFixed(2);
}

function notCarriedOver(_answer: string, check: Check): Found {
  throw new Error(`The check ${check.value} is not carried over.`);
}

const TESTS: Record<string, Test> = {};

/** For promptfoo: the verdict of the check in an assertion's config, with the case's variables. */
function resultOf(test: Function, output: string, context: Json): Json {
  const source = context.config.json ?? JSON.stringify(context.config.check);
  const check = JSON.parse(source, (_, part) => {
    if (typeof part !== "string" || context.config.json) return part;
    return part.replace(/\{\{(\w+)\}\}/g, (_, name) => context.vars[name]);
  });
  if (check.type.endsWith("regex")) check.value = { pattern: check.value };
  const found = test(output, check);
  const { failures = found, score = found.length > 0 ? 0 : 1 } = found;
  return { pass: failures.length === 0, score, reason: failures.join(" ") || "Assertion passed" };
}

/** Its outcome, and then the lines to print under that. */
async function runCase({ vars, checks = [] }: Case): Promise<string[]> {
  // if:!checked
  const reply = await respond(vars);
  return reply === null ? ["incomplete"] : ["answered", JSON.stringify(reply)];
  // end
  // if:checked
  const trials: Trial[] = [];
  // if:!loops
  trials.push(await grade(await respond(vars), [...checksFor(vars), ...checks], vars));
  // end
  // if:loops
  const hidden = [...hiddenChecksFor(vars), ...checks.filter((check) => check.hidden)];
  trials.push(await solve(vars, checks));
  trials.push(await grade(trials[0].answer, hidden, vars));
  // end
  if (trials[0].answer === null) return ["incomplete"];
  const failures = trials.flatMap((trial) => trial.failures);
  return [failures.length > 0 ? "failed" : "passed", JSON.stringify(trials[0].answer), ...failures];
  // end
}

async function main(): Promise<void> {
  let good = 0;
  for (const [at, one] of CASES.entries()) {
    const lines = await runCase(one).catch((error) => ["error", error.message]);
    if (["passed", "answered"].includes(lines[0])) good++;
    console.log(`Case ${at + 1}: ${lines.join("\n    ")}`);
  }
  // if:checked
  console.log(`${good} of ${CASES.length} passed.`);
  // end
  process.exitCode = good < CASES.length ? 1 : 0;
}

const CASES: Case[] = [];

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) main();
