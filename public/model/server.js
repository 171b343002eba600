// The model in the page, answering as an OpenAI-compatible server would. It runs in the engine's
// worker, where crates/worker/src/world/fetch.rs calls it in place of `fetch`.

import { fetchRuntime, load, unload } from "./runtime.js";
import * as shelf from "./shelf.js";

/** A call that waits its turn says so this often, or the client would take it for silence. */
const KEEP_ALIVE_MS = 500;
/** How long a call that is no longer wanted may hold up the next. */
const GRACE_MS = 15_000;

/** @type {Promise<unknown>} the end of the last call in the queue */
let last = Promise.resolve();

/**
 * @param {string | undefined} body a chat request; without one, the models are listed
 * @param {AbortSignal} signal
 * @returns {Promise<Response>} rejects if the runtime cannot be fetched
 */
export async function respond(body, signal) {
  if (body === undefined) {
    const whole = (await shelf.entries()).filter(({ stored, size }) => stored === size);
    return Response.json({ data: whole.map(({ name }) => ({ id: name })) });
  }
  const request = JSON.parse(body);
  const model = await shelf.open(request.model);
  if (!model) return Response.json({ error: { code: "model_not_found" } }, { status: 404 });

  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const write = (/** @type {string} */ text) => void writer.write(text).catch(() => {});
  const send = (/** @type {unknown} */ data) => write(`data: ${JSON.stringify(data)}\n\n`);
  await fetchRuntime();

  const waiting = setInterval(write, KEEP_ALIVE_MS, ": waiting\n\n");
  signal.addEventListener("abort", () => clearInterval(waiting));
  last = last.then(async () => {
    clearInterval(waiting);
    try {
      if (!signal.aborted) await complete(request, model, send, signal);
      write("data: [DONE]\n\n");
    } catch (error) {
      // As a refusal it is not tried again, and a parameter that it names is dropped.
      send({
        error: { code: 400, message: /** @type {Error} */ (error)?.message ?? String(error) },
      });
    }
    writer.close().catch(() => {});
  });
  return new Response(readable);
}

/**
 * @param {any} request
 * @param {{ source: string, weights: Blob }} model
 * @param {(chunk: unknown) => void} onData
 * @param {AbortSignal} abortSignal
 */
async function complete(request, { source, weights }, onData, abortSignal) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let grace;
  const giveUp = () => (grace = setTimeout(unload, GRACE_MS));
  abortSignal.addEventListener("abort", giveUp);
  try {
    const wllama = await load(`${request.model} ${source}`, weights);
    // Progress through a long prompt is what shows that the model is alive.
    const options = { ...request, stream: true, return_progress: true, onData, abortSignal };
    await wllama.createChatCompletion(options);
  } catch (error) {
    const { name, type } = /** @type {{ name?: string, type?: string }} */ (error ?? {});
    // After anything but a stop or a refusal, the runtime may be broken.
    if (name !== "AbortError" && type !== "inference_error") await unload();
    throw error;
  } finally {
    abortSignal.removeEventListener("abort", giveUp);
    clearTimeout(grace);
  }
}
