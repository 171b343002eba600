// The npm package, packed from dist/ as it stands and installed elsewhere with only Node.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";

import { dist } from "../../scripts/lib/serve.js";
import { find, root } from "../../scripts/lib/shell.js";
import { GOOD_PROMPT, cafe, expect, openRoom, ready, sendEntry, test } from "./support/live.js";
import { liveRun, pythonCheck, stepRecording } from "./support/smoke.js";

test.skip(process.platform === "win32", "needs symbolic links and process groups");
test.describe.configure({ mode: "default", timeout: 240_000 });

const COMMAND = ["--no", "--offline", "--", "reflexion-playground"];
let folder, options, server, url;
let said = "";

const built = (path) => fs.readFileSync(join(dist, path));
const installed = (path) => join(folder, "node_modules", "reflexion-playground", path);
const command = (...flags) => spawnSync("npx", [...COMMAND, ...flags], options);
const filesOf = (top) =>
  fs
    .readdirSync(top, { recursive: true })
    .filter((path) => !/(^|\/)\./.test(path) && fs.statSync(join(top, path)).isFile())
    .sort();

/** Sends `path` as it is, and decodes nothing. */
async function ask(path, headers = {}, method = "GET") {
  const [response] = await once(get(url, { path, headers, method }), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test.beforeAll(async () => {
  test.setTimeout(240_000);
  folder = fs.mkdtempSync(join(tmpdir(), "reflexion "));
  const tools = join(folder, "tools");
  fs.mkdirSync(tools);
  for (const name of ["npm", "npx", "sh"]) fs.symlinkSync(find(name), join(tools, name));
  fs.symlinkSync(process.execPath, join(tools, "node"));
  options = { cwd: folder, encoding: "utf8", env: { PATH: tools, HOME: folder } };

  const pack = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  const file = execFileSync("npm", pack, { ...options, cwd: root }).trim();
  fs.writeFileSync(join(folder, "package.json"), "{}");
  execFileSync("npm", ["install", "--offline", "--no-audit", `./${file}`], options);

  server = spawn("npx", [...COMMAND, "--port", "0"], { ...options, detached: true });
  url = await new Promise((resolve, reject) => {
    server.stderr.on("data", (text) => (said += text));
    server.stdout.on("data", (text) => {
      const [found] = /http:\S+\/(?=\n)/.exec((said += text)) ?? [];
      if (found) resolve(found);
    });
    server.on("close", () => reject(new Error(said)));
  });
});

test.afterAll(() => {
  if (server?.exitCode === null) process.kill(-server.pid);
  if (folder) fs.rmSync(folder, { recursive: true, force: true });
});

test("it holds the whole site and its licences, and no source", () => {
  expect(filesOf(installed("dist"))).toEqual(filesOf(dist));
  expect(fs.readdirSync(installed("")).sort().join(" ")).toBe(
    "CHANGELOG.md LICENSE README.md dist docs node_modules package.json server",
  );
  const licences = fs.readFileSync(installed("dist/licences.txt"), "utf8");
  for (const part of [
    /^leptos .*MIT/m,
    /^pyodide .*MPL-2.0/m,
    /^mqtt .*MIT/m,
    /SIL OPEN FONT LICENSE/,
  ]) {
    expect(licences).toMatch(part);
  }
});

test("the page that it serves on loopback works", async ({ page, model }) => {
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  await page.goto(url);
  await ready(page);
  await stepRecording(page);
  await liveRun(page, model);
  await pythonCheck(page);
});

test("it serves a relay, on which a room is played", async ({ page, model, phone }) => {
  expect(JSON.parse((await ask("/relay/about")).body)).toEqual({ relay: "mqtt", pages: [] });
  expect(said).toContain("start it again with: npx reflexion-playground --host");
  model.answer = cafe;
  await page.goto(url);
  await ready(page);
  await sendEntry(await phone(await openRoom(page, model.connection), "Bo"), GOOD_PROMPT);
  await expect(page.locator(".standings li[data-state=solved]")).toContainText("Bo");
});

test("every file has a type, and code has the one that browsers insist on", async () => {
  const strict = { wasm: "application/wasm", js: "text/javascript", mjs: "text/javascript" };
  for (const path of filesOf(dist)) {
    const { status, headers } = await ask(`/${encodeURI(path)}`, {}, "HEAD");
    expect([path, status]).toEqual([path, 200]);
    expect(headers["content-type"], path).not.toContain("octet-stream");
    expect(headers["content-type"], path).toContain(strict[path.split(".").pop()] ?? "/");
  }
});

test("files come compressed as the browser allows, and not again while unchanged", async () => {
  for (const [offer, encoding, decode] of [
    ["gzip, deflate, br, zstd", "br", brotliDecompressSync],
    ["gzip, deflate", "gzip", gunzipSync],
    ["br;q=0, GZIP;q=0.5", "gzip", gunzipSync],
    ["identity", undefined, (bytes) => bytes],
  ]) {
    const { headers, body } = await ask("/importer_bg.wasm?x", { "accept-encoding": offer });
    expect(headers["content-encoding"]).toBe(encoding);
    expect(decode(body).equals(built("importer_bg.wasm"))).toBe(true);
  }
  const headers = { "accept-encoding": "gzip", "if-none-match": (await ask("/")).headers.etag };
  expect((await ask("/", headers)).status).toBe(304);
  fs.appendFileSync(installed("dist/index.html"), "\n");
  expect(String(gunzipSync((await ask("/", headers)).body))).toBe(`${built("index.html")}\n`);
});

test("it gives nothing but the site, and outlasts bad requests", async () => {
  for (const path of [
    "/missing.js",
    "/sandbox",
    "/../package.json",
    "/%2e%2e/package.json",
    "/sandbox/..%2f..%2fpackage.json",
    "/%",
    "/%00",
  ]) {
    expect([path, (await ask(path)).status]).toEqual([path, 404]);
  }
  expect((await ask("/", {}, "POST")).status).toBe(405);
  expect((await ask("/", { range: "bytes=5-2" })).status).toBe(200);
});

test("it explains itself, a bad flag and a busy port", () => {
  const { version } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
  expect(command("--version")).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(command("--help").stdout).toMatch(/--port N.*--host/s);
  expect(command("--quick")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("There is no flag --quick."),
  });
  const { port } = new URL(url);
  expect(command("--host", "127.0.0.1", "--port", port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
});

test("npm's prepare hook builds for another project, and never in the checkout", () => {
  // With no Rust on PATH, a build ends at once.
  const prepare = (project) =>
    spawnSync("node", [join(root, "scripts", "prepare.js")], {
      ...options,
      env: { ...options.env, npm_config_local_prefix: project },
    });
  expect(prepare(folder).stderr).toContain("Rust is missing");
  expect(spawnSync("npm", ["run", "prepare"], { ...options, cwd: root }).status).toBe(0);
});
