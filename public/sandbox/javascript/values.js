// Values as people read them, and as plain literals for the page to compare.

const SHOWN = 400;
const MAX_LITERAL = 2_000_000;
const { stringify } = JSON;
const { entries } = Object;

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
    const text = literal(value, 0);
    return { actual: show(value), literal: text.length <= MAX_LITERAL ? text : undefined };
  } catch {
    return { actual: show(value) };
  }
}

/**
 * JSON.stringify would pass NaN off as null, a Map as an empty object, and a rounded number as an
 * exact integer.
 * @param {any} value
 * @param {number} depth
 * @returns {string}
 */
function literal(value, depth) {
  if (typeof value === "string") return stringify(value);
  if (typeof value === "number" && !Number.isSafeInteger(value)) return value.toExponential();
  if (Object(value) !== value && typeof value !== "symbol") return String(value);
  if (depth > 128) throw new TypeError("it is nested too deeply, or holds itself");
  let items = "";
  if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
    for (const item of value) items += `${literal(item, depth + 1)},`;
    if (Array.isArray(value)) return `[${items}]`;
    return `new ${value instanceof Set ? "Set" : "Map"}([${items}])`;
  }
  if ({}.toString.call(value) !== "[object Object]") throw new TypeError("it has no literal");
  for (const [key, item] of entries(value)) {
    // A property that is undefined is as good as absent.
    if (item !== undefined) items += `${stringify(key)}:${literal(item, depth + 1)},`;
  }
  return `{${items}}`;
}

/** @param {unknown} value */
export function isPlain(value) {
  if (Object(value) !== value) return true;
  return [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));
}
