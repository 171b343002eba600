// Writes all saved work as one file, with no help from the page's WebAssembly.
// src/files/rescued.rs reads it. Values are joined as text, since parsing would round large integers.

/** @typedef {{ key: IDBValidKey, text: string }} Row */

const HEADER = `${JSON.stringify({
  format: "reflexion-library",
  version: 1,
  about: "All that Reflexion Playground had saved in one browser. Drop this file on the page.",
})}\n`;
/** Where a hand-in's key starts, among the entries. */
const HAND_IN = "hand-in:";
/** The same for the plan of an Improve. */
const IMPROVE = "improve-plan:";
/** Where the name of a goal that was reached in Learn starts, in Web Storage. */
const GOAL = "reflexion.learn.v1.";

/** @returns {Promise<Blob | undefined>} nothing if nothing is saved */
export async function savedWork() {
  const stores = await readStores();
  const rows = (/** @type {string} */ store) => stores.get(store) ?? [];
  const [events, entries] = [partsById(rows("events")), partsById(rows("entries"))];
  const standing = new Map(rows("experiments").map(({ key, text }) => [key, standingIn(text)]));
  const forms = rows("setup").map(({ key, text }) => `"${key}":${text}`);

  const goals = reachedGoals();

  const lines = [
    ...(goals.length > 0 ? [line("learn", JSON.stringify(goals))] : []),
    ...rows("drafts").map(({ key, text }) => {
      // A draft of many cases is stored in parts: its source, and then its cases.
      if (!text.startsWith('{"version":2,')) return line("draft", text);
      const [source, ...cases] = entries.get(`draft:${key}`) ?? [];
      return line("draft", text.slice(0, -1), `,"source":${source},"cases":[`, `${cases}`, "]}");
    }),
    ...rows("notes").map(({ text }) => line("note", text)),
    ...(forms.length > 0 ? [line("setup", `{${forms}}`)] : []),
    ...rows("runs").map(({ key, text }) =>
      line("run", `${text.slice(0, -1)},"events":[`, `${events.get(key) ?? ""}`, "]}"),
    ),
    ...rows("entries")
      .filter(({ key }) => typeof key === "string" && key.startsWith(HAND_IN))
      .map(({ text }) => line("hand-in", text)),
    ...rows("entries")
      .filter(({ key }) => typeof key === "string" && key.startsWith(IMPROVE))
      .map(({ key, text }) => {
        const log = entries.get(`improve:${String(key).slice(IMPROVE.length)}`) ?? "";
        return line("improve", `${text.slice(0, -1)},"events":[`, `${log}`, "]}");
      }),
    ...rows("plans").map(({ key, text }) => {
      const start = `${text.slice(0, -1)},${standing.get(key) ?? '"spent":null'},"runs":[`;
      return line("experiment", start, `${entries.get(key) ?? ""}`, "]}");
    }),
  ];
  return lines.length > 0 ? new Blob([HEADER, ...lines]) : undefined;
}

function reachedGoals() {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(GOAL));
    return names.map((name) => name.slice(GOAL.length)).sort();
  } catch {
    // Where Web Storage is refused, it holds none.
    return [];
  }
}

/**
 * @param {string} kind
 * @param {string[]} parts of a JSON value, in which a line break can only be white space
 */
function line(kind, ...parts) {
  return new Blob([`{"${kind}":`, ...parts.map((part) => part.replace(/[\r\n]/g, " ")), "}\n"]);
}

/**
 * @param {string} listing
 * @returns {string | undefined} the keys that an experiment's file takes from it
 */
function standingIn(listing) {
  try {
    const { spent = null, pace, prices, baseline } = JSON.parse(listing);
    return JSON.stringify({ spent, pace, prices, baseline }).slice(1, -1);
  } catch {
    return undefined;
  }
}

/**
 * @param {Row[]} rows
 * @returns {Map<IDBValidKey, string[]>} the values under each `[id, position]`
 */
function partsById(rows) {
  const parts = new Map();
  for (const { key, text } of rows) {
    if (!Array.isArray(key)) continue;
    if (!parts.has(key[0])) parts.set(key[0], []);
    parts.get(key[0]).push(text);
  }
  return parts;
}

/** @returns {Promise<Map<string, Row[]>>} every store, as it stood at one moment */
async function readStores() {
  const opening = indexedDB.open("reflexion-playground");
  // There is none, and making one is the page's job.
  let isAbsent = false;
  opening.onupgradeneeded = () => {
    isAbsent = true;
    opening.transaction?.abort();
  };
  const database = await result(opening).catch((error) => {
    if (!isAbsent) throw error;
  });
  if (!database) return new Map();
  try {
    const names = [...database.objectStoreNames];
    const transaction = database.transaction(names);
    /** @type {(name: string) => Promise<[string, Row[]]>} */
    const read = async (name) => {
      const store = transaction.objectStore(name);
      const [keys, texts] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      return [name, keys.map((key, at) => ({ key, text: String(texts[at]) }))];
    };
    return new Map(await Promise.all(names.map(read)));
  } finally {
    database.close();
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
