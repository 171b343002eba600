/** @param {number[]} list */
export function median(list) {
  return list.toSorted((a, b) => a - b)[list.length >> 1];
}

/**
 * @param {number[]} list
 * @param {number} percent so many of the list are at most the result
 */
export function percentile(list, percent) {
  return list.toSorted((a, b) => a - b)[Math.ceil((list.length * percent) / 100) - 1];
}

/** @param {number} bytes */
export function kilobytes(bytes) {
  return `${(bytes / 1000).toFixed(1)} KB`;
}
