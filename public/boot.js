// Starts the page's WebAssembly. It is a file because the CSP allows no inline script.

/** Until then the network is left to the font and the first frames. */
const REST_AFTER_MS = 2000;

const script = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]"));
const { js = "", wasm = "" } = script.dataset;
const boot = /** @type {HTMLElement} */ (document.querySelector("#boot"));

// A panic is a trap. What the browser throws through Rust's frames, such as a stack overflow, is as final.
addEventListener("error", ({ error }) => {
  if (isTrap(error) || (error?.name !== "Error" && /wasm-function/.test(error?.stack))) rescue();
});
addEventListener("unhandledrejection", ({ reason }) => isTrap(reason) && rescue());

try {
  const page = await import(new URL(js, document.baseURI).href);
  if (page.moreImports) await arrangeRest(page);
  await page.default({ module_or_path: wasm });
} catch (error) {
  boot.classList.add("failed");
  throw error;
}

/** @param {Error} [error] */
function isTrap(error) {
  return error?.name === "RuntimeError";
}

function rescue() {
  import("./rescue/dialog.js").catch(() => {
    boot.classList.add("failed");
    document.body.replaceChildren(boot);
  });
}

/**
 * A release build is in two modules (scripts/split.js). The second is fetched at the first sign of
 * the person, or after a moment. Should its code be called before it has come, the call waits for it.
 * @param {{ moreImports: Record<string, unknown>, initSync: () => WebAssembly.ModuleImports }} page
 */
async function arrangeRest(page) {
  const url = wasm.replace("_bg.wasm", "_rest.wasm");
  /** @type {WebAssembly.Module | undefined} */
  let module;
  /** @type {Promise<void> | undefined} */
  let fetching;
  /** @type {WebAssembly.Table | undefined} where the second module puts its functions */
  let table;

  const fetchRest = () =>
    (fetching ??= fetch(url)
      .then((response) => response.arrayBuffer())
      .then(WebAssembly.compile)
      .then(
        (compiled) => void (module = compiled),
        () => (fetching = undefined),
      ));
  const link = () => {
    const primary = page.initSync();
    new WebAssembly.Instance(module ?? new WebAssembly.Module(fetchAtOnce(url)), { primary });
    return Object.values(primary).findLast((item) => item instanceof WebAssembly.Table);
  };
  /** @type {ProxyHandler<object>} */
  const standIns = {
    get:
      (_, slot) =>
      (/** @type {unknown[]} */ ...args) =>
        (table ??= link())?.get(Number(slot))(...args),
  };
  page.moreImports.placeholder = new Proxy({}, standIns);

  for (const type of ["pointermove", "pointerdown", "keydown", "dragenter", "online"]) {
    addEventListener(type, fetchRest, { passive: true });
  }
  new PerformanceObserver(() => setTimeout(fetchRest, REST_AFTER_MS)).observe({ type: "mark" });
  // A request that blocks goes past the service worker, and so fails with the network off.
  const isCached = Boolean(navigator.serviceWorker?.controller);
  if (isCached || !["", "#/playground"].includes(location.hash)) await fetchRest();
}

/**
 * A call from WebAssembly cannot await, and a request that blocks can only give text.
 * @param {string} url
 */
function fetchAtOnce(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}
