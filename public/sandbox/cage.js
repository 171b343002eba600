// The frame that workers are started from. They inherit its opaque origin, which has no storage,
// and its policy, which allows no request.

/** @import { Files, Setup } from "./protocol.js" */
/** @typedef {{ cage: Cage, port: MessagePort, end: () => void }} Cell one worker */

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src data:";
const BOOT_MS = 120_000;
const ANSWER_MS = 3_000;

/** @type {Cage | undefined} */
let current;

/** @param {Files} files */
export function openCage(files) {
  const text = (/** @type {string} */ path) => new TextDecoder().decode(files[path]);
  if (!current || current.isLost) {
    current = new Cage(text("worker/relay.js"), text("worker/boot.js"));
  }
  return current;
}

export class Cage {
  #frame = document.createElement("iframe");
  #lost = new AbortController();
  #nextId = 0;
  #workerUrl;
  #loaded;

  /**
   * @param {string} relay the frame's script
   * @param {string} boot each worker's script
   */
  constructor(relay, boot) {
    this.#workerUrl = `data:text/javascript,${encodeURIComponent(boot)}`;
    this.#frame.sandbox.add("allow-scripts");
    this.#frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <script type="module">${relay}</script>`;
    this.#loaded = new Promise((resolve) => (this.#frame.onload = resolve));
    document.body.append(this.#frame);
  }

  get isLost() {
    return this.#lost.signal.aborted;
  }

  /**
   * Resolves once the worker is ready for an order.
   * @param {Partial<Setup>} changes since this cage last started a worker with the same `main`
   * @returns {Promise<{ cell: Cell, snapshot?: ArrayBuffer }>}
   */
  async spawn(changes) {
    const id = this.#nextId++;
    const port = this.#ask({ start: id, url: this.#workerUrl, changes });
    const end = () => {
      port.onmessage = null;
      port.close();
      this.#frame.contentWindow?.postMessage({ end: id }, "*");
    };
    const { failure, snapshot } = await this.#answer(port, BOOT_MS);
    if (!failure) return { cell: { cage: this, port, end }, snapshot };
    end();
    throw new Error(failure);
  }

  /** A candidate that exhausts JavaScript's heap kills the frame. One that is silent is removed. */
  async isAlive() {
    const { failure } = await this.#answer(this.#ask({}), ANSWER_MS);
    if (failure) {
      this.#lost.abort();
      this.#frame.remove();
    }
    return !failure;
  }

  /**
   * Nothing here listens to a window's messages, so only a holder of the port can answer.
   * @param {object} message for worker/relay.js
   */
  #ask(message) {
    const { port1, port2 } = new MessageChannel();
    this.#loaded.then(() => this.#frame.contentWindow?.postMessage(message, "*", [port2]));
    return port1;
  }

  /**
   * @param {MessagePort} port
   * @param {number} milliseconds
   * @returns {Promise<{ failure?: string, snapshot?: ArrayBuffer }>}
   */
  #answer(port, milliseconds) {
    return new Promise((resolve) => {
      const settle = (/** @type {object} */ answer) => {
        clearTimeout(timer);
        this.#lost.signal.removeEventListener("abort", giveUp);
        resolve(answer);
      };
      const giveUp = () => settle({ failure: "the worker did not start" });
      const timer = setTimeout(giveUp, this.isLost ? 0 : milliseconds);
      this.#lost.signal.addEventListener("abort", giveUp);
      port.onmessage = ({ data }) => settle(data);
    });
  }
}
