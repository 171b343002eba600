// Running exported code against the scripted model, as its reader would.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

import { root } from "../../../scripts/lib/shell.js";
import { ensureExportTools } from "../../../scripts/lib/tools.js";
import { DONE, delta, finish, json, stream } from "./model.js";

export const KEY = "key-of-the-test";
const FILES = {
  python: "prompt.py",
  typescript: "prompt.ts",
  curl: "request.sh",
  promptfoo: "promptfooconfig.yaml",
};

/** Has `model` answer by `reply(request)`, which gives a text or `{ cutOff, reason }`, streamed or not. */
export function answerWith(model, reply) {
  model.answer = (request) => {
    const said = reply(request);
    const [content, reason] = said.cutOff ? [said.cutOff, said.reason ?? "length"] : [said, "stop"];
    if (request.body.stream) return stream(delta({ content }), finish(reason), DONE);
    const message = { role: "assistant", content };
    return json(200, { choices: [{ index: 0, message, finish_reason: reason }] });
  };
}

/** The bodies that `model` has had since this was last asked, apart from how they are streamed. */
export function takeRequests(model) {
  return model.requests.splice(0).map(({ body }) => {
    return Object.fromEntries(Object.entries(body).filter(([name]) => !name.startsWith("stream")));
  });
}

/** A folder in which the SDKs can be imported. */
export function workspace(folder) {
  const tools = ensureExportTools();
  const modules = join(tools.folder, "node_modules");
  mkdirSync(folder, { recursive: true });
  symlinkSync(modules, join(folder, "node_modules"), "junction");

  async function execute(program, args, env = {}) {
    // Nothing else of this environment, which may hold a real key or a proxy.
    const child = spawn(program, args, {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder, PYTHONUTF8: "1", ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const [out, errors, [status]] = await Promise.all([
      readAll(child.stdout),
      readAll(child.stderr),
      once(child, "exit"),
    ]);
    return { status, out, log: out + errors };
  }

  async function promptfoo(env) {
    const guard = pathToFileURL(join(root, "tests/exported/loopback-only.js")).href;
    const flags = ["--no-cache", "--no-share", "--no-table", "-j", "1", "-o", "results.json"];
    const off = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"];
    const result = await execute(
      process.execPath,
      [join(modules, ".bin/promptfoo"), "eval", ...flags],
      {
        ...env,
        ...Object.fromEntries(off.map((name) => [`PROMPTFOO_DISABLE_${name}`, "1"])),
        NODE_OPTIONS: `--import=${guard}`,
      },
    );
    if (![0, 100].includes(result.status)) throw new Error(result.log);
    const { results } = JSON.parse(readFileSync(join(folder, "results.json"), "utf8")).results;
    results.sort((a, b) => a.testIdx - b.testIdx);
    const outcomes = results.map((it) => (it.success ? "passed" : "failed"));
    return { ...result, outcomes, log: results.map((it) => it.error).join("\n") };
  }

  /** Gives its exit `status`, the `outcomes` of its cases, and a `log`. */
  async function run(format, code, model, more = {}, stem = "prompt") {
    const file = FILES[format].replace("prompt.", `${stem}.`);
    writeFileSync(join(folder, file), code);
    const env = {
      OPENAI_BASE_URL: model.connection.baseUrl,
      OPENAI_API_KEY: KEY,
      OPENAI_MODEL: model.connection.model,
      ...more,
    };
    if (format === "promptfoo") return promptfoo(env);
    const [program, ...args] = {
      python: [tools.python],
      typescript: [process.execPath, join(modules, ".bin/tsx")],
      curl: ["sh"],
    }[format];
    const result = await execute(program, [...args, file], env);
    const outcomes = [...result.out.matchAll(/^Case \d+: (\w+)$/gm)].map((found) => found[1]);
    return { ...result, outcomes };
  }

  /** What TypeScript, at its strictest, says of these programs. */
  async function typeErrors(programs) {
    const files = programs.map((code, at) => {
      writeFileSync(join(folder, `typed-${at}.mts`), code);
      return `typed-${at}.mts`;
    });
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      target: "es2023",
      module: "nodenext",
      typeRoots: [join(root, "node_modules/@types")],
      types: ["node"],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
    return (await execute(join(root, "node_modules/.bin/tsc"), ["--project", "."])).log;
  }

  /** What Python says on importing these programs. */
  async function importErrors(programs) {
    const names = programs.map((code, at) => {
      writeFileSync(join(folder, `program_${at}.py`), code);
      return `program_${at}`;
    });
    return (await execute(tools.python, ["-c", `import ${names}`], { OPENAI_API_KEY: KEY })).log;
  }

  return { folder, python: tools.python, run, typeErrors, importErrors };
}
