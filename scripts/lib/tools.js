// Installs whatever the build and the tests lack, and reuses what is there.
// It imports no package, because it is what installs them.

import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

import { attempt, fail, find, output, prependToPath, root, run } from "./shell.js";

export const WASM = "wasm32-unknown-unknown";
// The newest Trunk that builds with the oldest Rust we support.
const TRUNK = "0.21.14";
const SPLITTER = "0.2.4";
const CONDA_RUST = "1.96";
const PYTHON_LINTERS = { ruff: "0.16.9", mypy: "2.3.0" };
const cacheHome = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
const cache = join(cacheHome, "reflexion-playground");

export function ensurePackages() {
  const installed = join(root, "node_modules", ".package-lock.json");
  const lock = join(root, "package-lock.json");
  if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(lock).mtimeMs) {
    // In a hook, this would inherit the flags of `npm install --global` or `npm pack --dry-run`.
    const here = ["--global=false", "--dry-run=false"];
    run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error", ...here]);
  }
  prependToPath(join(root, "node_modules", ".bin"));
}

/** @param {{ quick?: boolean }} [options] a quick build is not split */
export function ensureBuildTools({ quick = false } = {}) {
  ensureRust();
  ensurePackages();
  ensure("trunk", TRUNK, (folder) => {
    if (!conda(folder, [`trunk=${TRUNK}`])) cargoInstall(folder, "trunk", TRUNK, ["--locked"]);
  });
  // The command and the crate must be the very same version.
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+?)"/.exec(lock)?.[1] ?? "";
  ensure("wasm-bindgen", version, (folder) => {
    // Its one default feature is TLS for a test runner, which is half of the compiling.
    const flags = ["--bin", "wasm-bindgen", "--no-default-features"];
    // Nearly all of its work is done in this one library.
    flags.push("--config", "profile.dev.package.walrus.opt-level=1");
    cargoInstall(folder, "wasm-bindgen-cli", version, flags);
  });
  if (!quick) ensureSplitter();
}

export function ensureLinters() {
  if (!output("cargo", ["clippy", "--version"]) || !output("cargo", ["fmt", "--version"])) {
    run("rustup", ["component", "add", "clippy", "rustfmt"]);
  }
  for (const [name, version] of Object.entries(PYTHON_LINTERS)) {
    ensure(name, version, (folder) => {
      if (!pip(folder, `${name}==${version}`) && !conda(folder, [`${name}=${version}`])) {
        fail(
          `${name} ${version} is missing. Installing it takes Python 3 with venv, or micromamba.`,
        );
      }
    });
  }
}

/**
 * What the tests run exported code with, as `tests/exported/` pins it.
 * @returns {{ folder: string, python: string }} the folder has their `node_modules`
 */
export function ensureExportTools() {
  const pins = join(root, "tests", "exported");
  const hash = createHash("sha256");
  for (const name of ["package-lock.json", "requirements.txt"]) {
    hash.update(readFileSync(join(pins, name)));
  }
  const folder = join(cache, `export-tools-${hash.digest("hex").slice(0, 12)}`);
  const [environment, done] = [join(folder, "python"), join(folder, "installed")];
  const python = join(environment, process.platform === "win32" ? "Scripts" : "bin", "python");
  if (!existsSync(done)) {
    console.log(`Installing the OpenAI SDKs and promptfoo into ${folder}. This happens once.`);
    cpSync(pins, folder, { recursive: true });
    const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
    run("npm", ["ci", "--prefix", folder, "--ignore-scripts", ...quiet]);
    const wanted = `--requirement=${join(pins, "requirements.txt")}`;
    const byConda = () =>
      conda(environment, ["python=3.11", "pip"]) &&
      attempt(python, ["-m", "pip", "install", "-q", wanted]);
    if (!pip(environment, wanted) && !byConda()) {
      fail("The tests of exported code need Python 3.11 with venv, or micromamba.");
    }
    writeFileSync(done, "");
  }
  return { folder, python };
}

/** @returns {string | undefined} the system's Chromium; without one, Playwright uses its own */
export function systemChromium() {
  // The shell draws no window of its own, which makes each test far cheaper.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  return process.env.CHROMIUM || names.map(find).find(Boolean);
}

/** @returns {string | undefined} the system's Firefox, which is driven by WebDriver BiDi */
export function systemFirefox() {
  const onMac = "/Applications/Firefox.app/Contents/MacOS/firefox";
  const found = [...["firefox-esr", "firefox"].map(find), onMac];
  return process.env.FIREFOX || found.find((path) => path && existsSync(path));
}

/** @returns {boolean} whether WebKitGTK's driver is there, with what its tests need */
export function hasWebKit() {
  return ["WebKitWebDriver", "xvfb-run", "openssl"].every(find);
}

export function ensureChromium() {
  if (!systemChromium() && !attempt("playwright", ["install", "chromium"])) {
    fail("Chromium is missing. Put it on PATH, or set CHROMIUM to its full path.");
  }
}

/** The program behind Leptos's `#[lazy]`. It cannot say its version, so its folder does. */
function ensureSplitter() {
  const folder = join(cache, `wasm-split-cli-${SPLITTER}`);
  prependToPath(join(folder, "bin"));
  if (find("wasm-split-cli")?.startsWith(folder)) return;
  console.log(`Installing wasm-split-cli ${SPLITTER} into ${folder}. This happens once.`);
  cargoInstall(folder, "wasm_split_cli_support", SPLITTER, ["--locked", "--features=build-binary"]);
}

export function ensureRust() {
  if (!find("cargo")) fail("Rust is missing. Install it from https://rustup.rs and try again.");
  const present = () => existsSync(output("rustc", ["--print=target-libdir", `--target=${WASM}`]));
  if (present()) return;
  const folder = join(cache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(folder, "bin"))) {
    if (attempt("rustup", ["target", "add", WASM])) return;
    conda(folder, [`rust=${CONDA_RUST}`, `rust-std-${WASM}=${CONDA_RUST}`]);
  }
  prependToPath(join(folder, "bin"));
  if (!present()) fail(`Rust's ${WASM} target is missing, and rustup could not add it.`);
}

/**
 * @param {string} program
 * @param {string} version
 * @param {(folder: string) => void} install puts the program into `folder`/bin
 */
function ensure(program, version, install) {
  const folder = join(cache, `${program}-${version}`);
  prependToPath(join(folder, "bin"));
  // Where Python puts programs on Windows.
  prependToPath(join(folder, "Scripts"));
  if (output(program, ["--version"]).split(/\s/).includes(version)) return;
  console.log(`Installing ${program} ${version} into ${folder}. This happens once.`);
  install(folder);
}

/**
 * @param {string} folder
 * @param {string[]} packages
 * @returns {boolean} whether micromamba is there and installed them from conda-forge
 */
function conda(folder, packages) {
  const args = ["create", "-y", "-q", "-p", folder, "-c", "conda-forge", ...packages];
  return find("micromamba") !== undefined && attempt("micromamba", args);
}

/**
 * @param {string} folder
 * @param {string} requirement
 * @returns {boolean} whether Python is there and installed it into a new environment
 */
function pip(folder, requirement) {
  const python = ["python3", "python"].find(find);
  const inside = join(folder, process.platform === "win32" ? "Scripts" : "bin", "python");
  const installed =
    python !== undefined &&
    attempt(python, ["-m", "venv", folder]) &&
    attempt(inside, ["-m", "pip", "install", "-q", "--disable-pip-version-check", requirement]);
  // micromamba refuses a folder that is half made.
  if (!installed) rmSync(folder, { recursive: true, force: true });
  return installed;
}

/**
 * An unoptimised build of these tools is quick enough, and saves minutes of compiling.
 * @param {string} folder
 * @param {string} crate
 * @param {string} version
 * @param {string[]} flags
 */
function cargoInstall(folder, crate, version, flags) {
  const off = ["debug", "debug-assertions", "overflow-checks"];
  const plain = ["--quiet", "--debug", ...off.map((name) => `--config=profile.dev.${name}=false`)];
  run("cargo", ["install", crate, "--version", version, "--root", folder, ...plain, ...flags]);
}
