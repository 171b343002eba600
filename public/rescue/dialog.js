// What the page shows once its WebAssembly has broken down. Importing this opens it, once.

import { savedWork } from "./library.js";

const FILE_NAME = "reflexion.library.jsonl";

const words = await fetchWords();
const status = element("p", { role: "status" });
const [title, download] = [element("h2", {}, "title"), button("primary", "download", save)];
const dialog = element("dialog", { className: "rescue", role: "alertdialog" });
const [head, body, actions] = ["dialog-head", "dialog-body", "actions"].map((className) =>
  element("div", { className }),
);
head.append(title);
actions.append(download, button("", "reload", reload));
body.append(element("p", {}, "cause"), element("p", {}, "kept"), actions, status);
dialog.append(head, body);
dialog.ariaLabel = title.textContent;
// Nothing behind it works, and the page's shortcuts must not take its keys.
dialog.onclose = () => dialog.showModal();
dialog.onkeydown = (event) => event.stopPropagation();
document.body.append(dialog);
dialog.showModal();

/** @returns {Promise<Record<string, string>>} in the language that the page had, or would have had */
async function fetchWords() {
  const hasStarted = !document.querySelector("#boot");
  const tags = hasStarted ? [document.documentElement.lang] : [chosen(), ...navigator.languages];
  for (const tag of new Set([...tags, "en"].flatMap((tag) => tag.match(/^[a-z]+/) ?? []))) {
    const found = await fetch(`locales/${tag}/rescue.json`)
      .then((response) => response.json())
      .catch(() => undefined);
    if (!found?.["rescue.title"]) continue;
    document.documentElement.lang = tag;
    return found;
  }
  throw new Error("The text of the rescue could not be fetched.");
}

function chosen() {
  try {
    return localStorage.getItem("reflexion.language") ?? "";
  } catch {
    return "";
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {string} [code] of its text
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, code) {
  const textContent = words[`rescue.${code}`] ?? "";
  return Object.assign(document.createElement(tag), properties, { textContent });
}

/**
 * @param {string} className
 * @param {string} code
 * @param {() => void} onclick
 */
function button(className, code, onclick) {
  return element("button", { type: "button", className, onclick }, code);
}

async function save() {
  try {
    const file = await savedWork();
    if (file) element("a", { href: URL.createObjectURL(file), download: FILE_NAME }).click();
    status.textContent = words[file ? "rescue.saved" : "rescue.empty"];
  } catch {
    status.textContent = words["rescue.unreadable"];
  }
}

/** Onto the opening example: what was open may be what broke the page. It stays in the Library. */
function reload() {
  if (location.hash.startsWith("#/embed/")) return location.reload();
  try {
    for (const storage of [sessionStorage, localStorage]) {
      const open = Object.keys(storage).filter((name) => name.startsWith("reflexion.open"));
      open.forEach((name) => storage.removeItem(name));
    }
  } finally {
    history.replaceState(null, "", location.pathname + location.search);
    location.reload();
  }
}
