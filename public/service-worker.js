// Serves one build of the site from a cache. A file is stored under its hash and is checked against
// that when it arrives, so no other build's file gets through. docs/offline.md has the whole story.

/** @typedef {{ hash: string, size: number, part: string }} SiteFile */

/** @type {{ build: string, files: Record<string, SiteFile> }} filled in by scripts/site/stamp.js */
const SITE = { build: "0", files: {} };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { registration } = worker;
const { scope } = registration;
const PATHS = Object.keys(SITE.files);
/** Few enough to leave a poor connection to the page. */
const AT_ONCE = 3;
/** English stands in for a file of these that is "not found", but not for one that fails to come. */
const TRANSLATED = ["locales/", "learn/"];

/** Copies of the site at other paths of this origin have caches of their own. */
const openCache = () => caches.open(`reflexion ${scope}`);
const keyOf = (/** @type {string} */ path) =>
  new URL(`${path}?${SITE.files[path].hash}`, scope).href;
const storedKeys = async () => (await (await openCache()).keys()).map(({ url }) => url);

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(prune()));

worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  const path = pathOf(url);
  if (path) event.respondWith(respond(path));
  else if (mode !== "navigate" && TRANSLATED.some((folder) => url.startsWith(scope + folder))) {
    event.respondWith(new Response(null, { status: 404 }));
  }
});

worker.addEventListener("message", (event) => {
  if (event.data.keep) return event.waitUntil(store(event.data.keep.flatMap(pathsOf)));
  const answers = { survey, claim, takeOver };
  const answer = answers[/** @type {keyof typeof answers} */ (event.data)];
  if (!answer) return;
  const asker = /** @type {Client} */ (event.source);
  const answered = answer(asker).catch(() => null);
  event.waitUntil(answered.then((result) => event.ports[0]?.postMessage(result)));
});

/**
 * @param {string} url
 * @returns {string | undefined} the path of the site's file at `url`, if it is one
 */
function pathOf(url) {
  if (!url.startsWith(scope)) return undefined;
  const path = url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  return Object.hasOwn(SITE.files, path) ? path : undefined;
}

const pathsOf = (/** @type {string} */ url) => pathOf(url) ?? [];

/** Stores the core, and each large part that an earlier build had, so that prepared stays prepared. */
async function install() {
  const held = (await storedKeys()).flatMap(pathsOf);
  const parts = new Set(["core", ...held.map((path) => SITE.files[path].part)]);
  await store(PATHS.filter((path) => parts.has(SITE.files[path].part)));
}

/** @param {string[]} wanted */
async function store(wanted) {
  const keys = await storedKeys();
  const queue = wanted.filter((path) => !keys.includes(keyOf(path))).values();
  const work = async () => {
    for (const path of queue) await (await download(path, true)).arrayBuffer();
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function prune() {
  // What looks like an old build's file may be the next one's.
  if (registration.installing || registration.waiting) return;
  const [cache, ours] = [await openCache(), new Set(PATHS.map(keyOf))];
  for (const key of await storedKeys()) if (!ours.has(key)) await cache.delete(key);
}

/** @param {string} path */
async function respond(path) {
  const stored = await openCache()
    .then((cache) => cache.match(keyOf(path), { ignoreVary: true }))
    .catch(() => undefined);
  if (stored) return stored;
  const fresh = await download(path, false);
  if (path !== "index.html") return fresh;
  // A cache that has lost the page must not lock the person out of a newer one.
  const page = await fresh.blob().catch(() => undefined);
  if (page) return new Response(page, { headers: fresh.headers });
  await registration.unregister();
  return Response.redirect(scope);
}

/**
 * Passes a file on as it arrives, for the progress bars. The stream ends well only if the file is ours.
 * @param {string} path
 * @param {boolean} mustStore whether a full cache is a failure
 */
async function download(path, mustStore) {
  const response = await fetch(new URL(path, scope), { cache: "no-cache" });
  if (!response.ok || !response.body) {
    checkForUpdate();
    throw new Error(`${path}: status ${response.status}`);
  }
  // The rest stay, since a host's COOP and COEP are what gives the model its threads.
  const headers = new Headers(response.headers);
  for (const name of ["content-encoding", "content-length", "vary"]) headers.delete(name);

  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  const checked = new TransformStream({
    transform(chunk, stream) {
      chunks.push(chunk);
      stream.enqueue(chunk.slice());
    },
    async flush() {
      const file = new Blob(chunks);
      if (!(await isOurs(path, file))) {
        checkForUpdate();
        throw new Error(`${path} is of another build`);
      }
      try {
        await (await openCache()).put(keyOf(path), new Response(file, { headers }));
      } catch (error) {
        if (mustStore) throw error;
      }
    },
  });
  return new Response(response.body.pipeThrough(checked), { headers });
}

function checkForUpdate() {
  // While this worker installs, the browser would refuse.
  registration.update().catch(() => {});
}

/**
 * @param {string} path
 * @param {Blob} file
 */
async function isOurs(path, file) {
  // Some hosts add to every HTML page, which changes its hash.
  if (path.endsWith(".html")) return (await file.text()).includes(SITE.build);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hash === SITE.files[path].hash;
}

/** Which build this is, and which of its files are not stored. */
async function survey() {
  const keys = new Set(await storedKeys());
  const missing = PATHS.filter((path) => !keys.has(keyOf(path)));
  return { build: SITE.build, missing: missing.map((path) => ({ path, ...SITE.files[path] })) };
}

/** Serves the pages that were opened before this worker was there. Only a page of this build asks. */
async function claim() {
  await worker.clients.claim();
  return true;
}

/**
 * Replaces the build before, unless another tab still runs on that.
 * @param {Client} asker
 */
async function takeOver(asker) {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (windows.some(({ id, url }) => id !== asker.id && pathOf(url) === "index.html")) return false;
  await worker.skipWaiting();
  return true;
}
