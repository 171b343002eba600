// The page's side of the service worker: it starts it, fetches the large parts through it, and
// changes to a new build when asked. src/browser/offline.rs calls this.

import { runtime } from "./model/builds.js";

/**
 * @typedef {{ path: string, size: number, part: string }} Missing
 * @typedef {{ build: string, missing: Missing[] }} Survey
 * @typedef {(phase: string, done: number, total: number, hasUpdate: boolean) => void} Listener
 */

const SILENCE_MS = 120_000;
const BUILD = document.querySelector("meta[name=build]")?.getAttribute("content");

/** @type {Listener} */
let listener = () => {};
/** @type {ServiceWorkerRegistration | undefined} */
let registration;
/** @type {AbortController | undefined} while preparing */
let preparing;
/** @type {[string, number, number]} */
let state = ["starting", 0, 0];
/** Why the last preparation ended early. It stands until the next. */
let failure = "";
let hasUpdate = false;

/** @type {(phase: string, done?: number, total?: number) => void} */
function tell(phase, done = 0, total = 0) {
  state = [phase, done, total];
  listener(...state, hasUpdate);
}

/** @param {Listener} given */
export async function start(given) {
  listener = given;
  addEventListener("online", register);
  await register();
}

async function register() {
  if (!isSecureContext) return tell("insecure");
  try {
    const container = navigator.serviceWorker;
    // With the network off, registering may fail although all is in place.
    const known = await container.getRegistration();
    const isOurs = known?.scope === new URL(".", document.baseURI).href;
    registration = isOurs ? known : await container.register("service-worker.js");
    if (isOurs) await registration?.update().catch(() => {});
  } catch (error) {
    const isRefusal =
      !navigator.serviceWorker || /** @type {Error} */ (error).name === "SecurityError";
    return tell(isRefusal ? "unsupported" : "failed");
  }
  if (!registration) return tell("unsupported");
  registration.onupdatefound = settle;
  await settle();
}

/** Waits for a worker that is on its way in, and then tells how things stand. */
async function settle() {
  const { installing, active } = registration ?? {};
  if (installing && active) await survey();
  await reaches(installing, "installed");
  if (!active) await reaches(installing, "activated");
  await survey();
}

/**
 * Resolves once `worker` is in `wanted` or past it.
 * @param {ServiceWorker | null | undefined} worker
 * @param {ServiceWorkerState} wanted
 */
async function reaches(worker, wanted) {
  const order = ["parsed", "installing", "installed", "activating", "activated", "redundant"];
  while (worker && order.indexOf(worker.state) < order.indexOf(wanted)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}

/**
 * @param {ServiceWorker | null | undefined} worker
 * @param {"survey" | "claim" | "takeOver"} question
 * @returns {Promise<any>} nothing if there is no such worker, or it is replaced meanwhile
 */
async function ask(worker, question) {
  if (!worker) return undefined;
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  const answer = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  return Promise.race([answer, reaches(worker, "redundant")]);
}

/**
 * Tells how things stand.
 * @returns {Promise<Missing[] | undefined>} what this browser lacks, if this build's worker serves the page
 */
async function survey() {
  const { active, waiting, installing } = registration ?? {};
  await reaches(active, "activated");
  /** @type {(Survey | undefined)[]} */
  const [current, next] = await Promise.all([ask(active, "survey"), ask(waiting, "survey")]);
  const newest = next ?? (installing ? undefined : current);
  hasUpdate = newest ? newest.build !== BUILD : hasUpdate;
  if (!current || current.build !== BUILD) {
    tell(installing ? "starting" : current ? "displaced" : "failed");
    return undefined;
  }
  if (!navigator.serviceWorker.controller) await ask(active, "claim");
  const parts = ["core", "python", runtime().part];
  const missing = current.missing.filter(({ part }) => parts.includes(part));
  if (preparing) tell(...state);
  else tell(missing.length === 0 ? "ready" : failure || "partial", 0, sizeOf(missing));
  return missing;
}

const sizeOf = (/** @type {Missing[]} */ files) => files.reduce((sum, { size }) => sum + size, 0);

/** Looks again, since a check or another tab may have fetched a part meanwhile. */
export async function refresh() {
  if (registration?.active) await survey();
}

/** Fetches what is missing. The service worker stores each file as it passes. */
export async function prepare() {
  if (preparing) return;
  const stop = (preparing = new AbortController());
  failure = "";
  tell("starting");
  if (!registration?.active) await register();
  const missing = registration && (await survey());
  let [done, silence] = [0, 0];
  const count = (/** @type {number} */ bytes) => {
    clearTimeout(silence);
    silence = window.setTimeout(() => stop.abort("silent"), SILENCE_MS);
    const total = sizeOf(missing ?? []);
    tell("fetching", Math.min((done += bytes), total), total);
  };
  try {
    for (const { path } of missing ?? []) {
      count(0);
      const response = await fetch(path, { signal: stop.signal });
      if (!response.ok) throw new Error(`${path}: status ${response.status}`);
      await response.body?.pipeTo(new WritableStream({ write: ({ length }) => count(length) }));
    }
    // Should anything still be missing now, it came but could not be stored.
    failure = "full";
  } catch {
    failure = stop.signal.reason === "cancelled" ? "" : "failed";
  }
  clearTimeout(silence);
  preparing = undefined;
  if (!missing || (await survey())?.length === 0) failure = "";
  // Without this, a browser that is short of room may clear the cache before the workshop.
  if (state[0] === "ready") navigator.storage?.persist?.().catch(() => {});
}

export function cancel() {
  preparing?.abort("cancelled");
}

/** @returns {Promise<boolean>} false if another tab still needs this build */
export async function update() {
  const { waiting } = registration ?? {};
  if ((await ask(waiting, "takeOver")) === false) return false;
  await reaches(waiting, "activated");
  location.reload();
  return true;
}
