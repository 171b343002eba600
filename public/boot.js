// Starts the page's WebAssembly. It is a file because the CSP allows no inline script.

const script = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]"));
const { js = "", wasm = "" } = script.dataset;

try {
  const page = await import(new URL(js, document.baseURI).href);
  await page.default({ module_or_path: wasm });
} catch (error) {
  document.querySelector("#boot")?.classList.add("failed");
  throw error;
}
