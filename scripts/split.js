// Trunk's post-build hook: optimises the release page, and moves the code that its first screen does
// not need into a second module, which public/boot.js loads afterwards. Trunk itself cannot split code.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { laterFunctions } from "./lib/call-graph.js";
import { fail, find, run } from "./lib/shell.js";

/**
 * The Rust paths whose code waits. A wrong entry breaks nothing, but has the first screen wait for
 * the second module, which tests/browser/playback.spec.js notices.
 */
const LATER = [
  ...under("ui::", "compare:: learn:: notebook:: offline::dialog offline::news offline::progress"),
  ...under("ui::connect::", "body form:: in_page:: parts:: server:: transfer::Transfer>::start"),
  ...under("browser::", "in_page:: sign_in::start sign_in::Return>::finish"),
  ...under("ui::present::", "view progress controls talk:: input:: fit::"),
  ...under("ui::stage::", "slide:: work::latest"),
  ...under("ui::library::", "library section row run_row draft_row experiment_row"),
  ...under("ui::recipe::", "schema:: code:: rubric:: sources:: try_check:: yaml::"),
  ...under("ui::recipe::agents::", "chore citations"),
  ...under("ui::recipe::checks::", "form value_fields bound"),
  ...under("ui::stage::", "turn:: chart::chart> fork::branches fork::column"),
  ...under("ui::stage::scene::", "room:: tree:: furniture::"),
  ...under("ui::stage::work::", "moves:: research:: plan:: passages:: asking calls_of last_prompt"),
  ...under("ui::state::", "session::Session>::start session::Live"),
  ...under("App>::", "compare open_cell run go_on fork import take_in take_back add_documents"),
  ...under("Comparison>::", "restore open export halt load show"),
  ...under("browser::", "runner:: jobs:: experiments:: importer:: thread:: channel::"),
  ...under("ui::share::", "brief:: class:: dialog:: embed:: outlet::"),
  ...under("ui::", "recipe::exercise::form recipe::exercise::lock stage::verdicts::bare_outcomes"),
  ...under("ui::state::sharing::", "hand_ins_in"),
  ...under("App>::", "open_link unpack embed enter open_hand_in"),
  ...under("share::locks::", "objection with_open_part"),
  ...under("Exercise>::", "read_present"),
  ...under("Recipe>::", "broken_locks"),
  ...under("browser::api::", "check run compare read_cases"),
];
const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
const IMPORTS = '"./page_bg.js": import0,';

if (process.env.REFLEXION_RELEASE) {
  const folder = process.env.TRUNK_STAGING_DIR ?? "dist";
  const name = readdirSync(folder).find((file) => /^page-.*_bg\.wasm$/.test(file));
  const page = join(folder, name ?? fail("Trunk made no page."));
  const optimise = [
    page,
    "-o",
    page,
    "-Oz",
    "--skip-pass=inlining-optimizing",
    "--strip-producers",
  ];
  const splitter = find("wasm-split");
  if (splitter) {
    run("wasm-opt", [...optimise, ...FEATURES, "--debuginfo"]);
    split(page, splitter);
  } else {
    console.log("Binaryen's wasm-split is not on PATH, so the page will load in one larger piece.");
    run("wasm-opt", [...optimise, ...FEATURES, "--strip-debug"]);
  }
  // Optimising these would take minutes and gain little, but their names are much of their size.
  for (const worker of ["worker", "importer"].map((name) => join(folder, `${name}_bg.wasm`))) {
    run("wasm-opt", [worker, "-o", worker, ...FEATURES, "--strip-debug", "--strip-producers"]);
  }
}

/**
 * @param {string} prefix
 * @param {string} names separated by spaces
 */
function under(prefix, names) {
  return names.split(" ").map((name) => prefix + name);
}

/**
 * @param {string} page
 * @param {string} splitter the path of wasm-split
 */
function split(page, splitter) {
  // Versions of Binaryen spell names differently, so the list comes from the splitter's own.
  const lister = join(dirname(splitter), "wasm-opt");
  const report = execFileSync(
    lister,
    [page, ...FEATURES, "--nm", "--print-call-graph", "--quiet"],
    {
      encoding: "utf8",
      maxBuffer: 1 << 30,
    },
  );
  const [list, rest] = [`${page}.txt`, page.replace("_bg.wasm", "_rest.wasm")];
  writeFileSync(list, laterFunctions(report, LATER).join("\n"));
  run("wasm-split", [page, ...FEATURES, "--split-funcs", `@${list}`, "-o1", page, "-o2", rest]);
  rmSync(list);

  // The bindings have no way to be given further imports.
  const bindings = page.replace("_bg.wasm", ".js");
  const source = readFileSync(bindings, "utf8");
  if (!source.includes(IMPORTS)) fail(`${bindings} no longer lists its imports as it did.`);
  const opened = source.replace(IMPORTS, `${IMPORTS} ...moreImports,`);
  writeFileSync(bindings, `${opened}\nexport const moreImports = {};\n`);
}
