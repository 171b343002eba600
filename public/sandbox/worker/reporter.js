// Tells the page what happens as it happens, so that a run which never ends still has a report.

/** @import { Fault, News } from "../protocol.js" */

const OUTPUT_BYTES = 64 * 1024;
/** Later writes wait for the next news, or printing in a loop would flood the page. */
const PROMPT_WRITES = 100;

/** @typedef {ReturnType<typeof reporter>} Reporter */

/** @param {(news: News) => void} send */
export function reporter(send) {
  const decoder = new TextDecoder();
  let output = "";
  let printed = 0;
  let writes = 0;
  let ended = false;

  /** @param {News} news */
  function tell(news) {
    if (ended) return;
    send({ ...news, output });
    ended = news.end !== undefined;
    output = "";
  }

  /**
   * The first end stands, so code that catches what follows it gains nothing.
   * @param {string} cause
   * @param {Fault} [fault]
   */
  function end(cause, fault) {
    tell({ end: { cause, fault } });
  }

  /**
   * @param {string} cause
   * @returns {never}
   */
  function halt(cause) {
    end(cause);
    throw new Error("The sandbox has stopped this program.");
  }

  /** @param {Uint8Array} bytes */
  function write(bytes) {
    output += decoder.decode(bytes.slice(0, Math.max(OUTPUT_BYTES - printed, 0)), { stream: true });
    printed += bytes.length;
    if (printed > OUTPUT_BYTES) halt("output");
    if (writes++ < PROMPT_WRITES) tell({});
    return bytes.length;
  }

  // Workers of its own, or messages in a loop, would let a candidate slow the page.
  Object.assign(self, { close: () => halt("exit"), postMessage() {}, Worker: undefined });
  return { tell, end, halt, write };
}
