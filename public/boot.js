// Starts the page's WebAssembly. It is a file because the CSP allows no inline script.

const script = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]"));
const { js = "", wasm = "" } = script.dataset;
const boot = /** @type {HTMLElement} */ (document.querySelector("#boot"));

// A panic is a trap. What the browser throws through Rust's frames, such as a stack overflow, is as final.
addEventListener("error", ({ error }) => {
  if (isTrap(error) || (error?.name !== "Error" && /wasm-function/.test(error?.stack))) rescue();
});
addEventListener("unhandledrejection", ({ reason }) => isTrap(reason) && rescue());

translate();
try {
  const page = await import(new URL(js, document.baseURI).href);
  await page.default({ module_or_path: wasm });
} catch (error) {
  boot.classList.add("failed");
  throw error;
}

/** Words the first screen in the language that first-paint.js has found, or else leaves it English. */
async function translate() {
  const { dataset } = document.documentElement;
  if (!dataset.awaits) return;
  try {
    // The address at which the page asks for it too.
    const build = document.querySelector("meta[name=build]")?.getAttribute("content");
    const words = await (await fetch(`locales/${dataset.awaits}/ui.json?${build}`)).json();
    for (const element of boot.querySelectorAll("[data-words]")) {
      element.textContent = words[element.getAttribute("data-words") ?? ""] ?? element.textContent;
    }
    boot.lang = dataset.awaits;
  } catch {
    // The page says so once it has started.
  }
  delete dataset.awaits;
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
