// Values as people read them, and as JSON for the page to compare.

const SHOWN = 400;
const MAX_JSON = 2_000_000;

/** @param {string} text */
export function shorten(text) {
  return text.length <= SHOWN ? text : `${text.slice(0, SHOWN)}…`;
}

/** @param {unknown} value */
export function show(value) {
  // Each item takes a character at least, so more than this would be cut off anyway.
  let budget = SHOWN;
  /** @type {(value: any, parents: object[]) => string} */
  const write = (value, parents) => {
    budget--;
    if (typeof value === "string") return JSON.stringify(value.slice(0, SHOWN));
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `[Function ${value.name}]`;
    if (Object.is(value, -0)) return "-0";
    if (Object(value) !== value || value instanceof RegExp || value instanceof Error) {
      return String(value);
    }
    if (parents.includes(value)) return "[Circular]";
    if (value instanceof Date) return `Date(${value.toJSON()})`;
    const inner = (/** @type {unknown} */ item) => write(item, [...parents, value]);
    /** @type {<T>(items: Iterable<T>, each: (item: T) => string) => string} */
    const list = (items, each) => {
      const written = [];
      for (const item of items) {
        if (budget < 0) break;
        written.push(each(item));
      }
      return written.join(", ");
    };
    if (Array.isArray(value)) return `[${list(value, inner)}]`;
    const name = isPlain(value) ? "" : `${value.constructor?.name} `;
    if (value instanceof Map || value instanceof Set) return `${name}[${list(value, inner)}]`;
    return `${name}{${list(Object.entries(value), ([key, it]) => `${inner(key)}: ${inner(it)}`)}}`;
  };
  try {
    return shorten(write(value, []));
  } catch {
    return `[${typeof value}]`;
  }
}

/** @param {unknown} value */
export function describe(value) {
  try {
    const json = JSON.stringify(value, onlyJson);
    return { actual: show(value), json: json.length <= MAX_JSON ? json : undefined };
  } catch {
    return { actual: show(value) };
  }
}

/**
 * JSON.stringify alone would pass NaN off as null, and a Map as an empty object.
 * @this {Record<string, unknown>}
 * @param {string} key
 */
function onlyJson(key) {
  const value = this[key];
  const isData = Array.isArray(value) || {}.toString.call(value) === "[object Object]";
  if (isData || value === null || Number.isFinite(value)) return value;
  if (typeof value === "string" || typeof value === "boolean") return value;
  // A property that is undefined is as good as absent.
  if (value === undefined && key !== "" && !Array.isArray(this)) return value;
  throw new TypeError("not JSON");
}

/** @param {unknown} value */
export function isPlain(value) {
  if (Object(value) !== value) return true;
  return [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));
}
