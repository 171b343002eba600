// Sign in with OpenRouter, against a stand-in on loopback. Requests for openrouter.ai are routed to
// it, and none leaves the machine.

import { createHash, randomUUID } from "node:crypto";
import { json as readJson } from "node:stream/consumers";

import { listen } from "../../scripts/lib/serve.js";
import { test as base, expect, prepare, press, ready, runToEnd } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { held, json } from "./support/model.js";
import { visitOnPlainHttp } from "./support/offline.js";

const KEY = "sk-or-v1-0123456789abcdef";

/** Gives a key once for each code, and only for the verifier whose challenge the code was made for. */
async function startRouter() {
  const router = { visits: [], exchanges: [], isDown: false };
  const challenges = new Map();
  const server = await listen(0, "", async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, server.url);
    response.setHeader("access-control-allow-origin", "*");
    if (pathname === "/auth") {
      const [code, back] = [randomUUID(), searchParams.get("callback_url")];
      router.visits.push({ ...Object.fromEntries(searchParams), code });
      challenges.set(code, searchParams.get("code_challenge"));
      response.setHeader("content-type", "text/html");
      return response.end(`<a href="${back}?code=${code}">Authorise</a>
        <a href="${back}?error=access_denied">Deny</a>`);
    }
    if (pathname !== "/api/v1/auth/keys") return response.writeHead(404).end();
    const body = await readJson(request);
    router.exchanges.push(body);
    const challenge = createHash("sha256").update(body.code_verifier).digest("base64url");
    const isRight =
      body.code_challenge_method === "S256" && challenges.get(body.code) === challenge;
    challenges.delete(body.code);
    json(isRight ? 200 : 403, isRight ? { key: KEY } : { error: { code: 403 } })(response);
  });
  return Object.assign(router, server);
}

const test = base.extend({
  router: [
    async ({ context, model }, use) => {
      const router = await startRouter();
      await context.route("https://openrouter.ai/**", async (route) => {
        if (router.isDown) return route.abort();
        const { pathname, search } = new URL(route.request().url());
        const url = pathname.includes("/auth")
          ? router.url + pathname + search
          : model.origin + pathname.replace("/api", "");
        await route.fulfill({ response: await route.fetch({ url }) });
      });
      await use(router);
      router.close();
    },
    { auto: true },
  ],
});

async function leave(page) {
  if (!(await page.getByRole("dialog").isVisible()))
    await page.locator("button.connection").click();
  await press(page, "Sign in with OpenRouter");
  await page.getByRole("link", { name: "Authorise" }).waitFor();
}

async function answer(page, name) {
  await page.getByRole("link", { name }).click();
  await ready(page);
}

const stored = (page, where) => page.evaluate((name) => JSON.stringify(window[name]), where);

async function expectNoKey(page, words) {
  await expect(page.locator(".diagnosis")).toContainText(words);
  await expect(page.getByLabel("API key")).toHaveValue("");
  expect(await stored(page, "sessionStorage")).not.toMatch(/sign-in|key:/);
  expect(new URL(page.url()).search).toBe("");
}

test("signing in brings a key for OpenRouter alone, and loses no work", async ({
  app,
  site,
  router,
  model,
  otherModel,
}) => {
  model.list = json(200, { data: [{ id: "dear" }, { id: "tiny:free" }] });
  await prepare(app, otherModel);
  await app.getByRole("link", { name: "Library" }).click();
  await leave(app);
  await answer(app, "Authorise");
  await expect(app.locator(".diagnosis")).toContainText("Signed in.");
  expect(app.url()).toBe(`${site.url}#/library`);
  expect(router.visits).toMatchObject([{ callback_url: site.url, code_challenge_method: "S256" }]);
  expect(router.exchanges).toMatchObject([{ code_verifier: expect.stringMatching(/^[\w-]{43}$/) }]);
  expect(await stored(app, "sessionStorage")).not.toContain(router.exchanges[0].code_verifier);

  const models = app.getByLabel("The server's models");
  await expect(models.locator("option")).toHaveText([/2/, "tiny:free", "dear"]);
  expect(await faultsOf(app)).toEqual([]);
  await models.selectOption("tiny:free");
  await press(app, "Save");
  await app.getByRole("link", { name: "Playground" }).click();
  model.script("yes");
  await runToEnd(app);
  expect(model.requests).toMatchObject([
    { text: expect.stringContaining("Say yes."), headers: { authorization: `Bearer ${KEY}` } },
  ]);
  expect(otherModel.all).toEqual([]);
  expect(await stored(app, "localStorage")).not.toContain(KEY);
});

test("the key is remembered if that was ticked", async ({ app }) => {
  await press(app, "Connect a model");
  await app.getByLabel("Remember the key").check();
  await leave(app);
  await answer(app, "Authorise");
  await expect(app.getByLabel("API key")).toHaveValue(KEY);
  expect(await stored(app, "localStorage")).toContain(KEY);
});

test("a refusal is told, and a second try works", async ({ app, router }) => {
  await leave(app);
  await answer(app, "Deny");
  await expectNoKey(app, "OpenRouter did not sign you in.");
  expect(router.exchanges).toEqual([]);
  await leave(app);
  await answer(app, "Authorise");
  await expect(app.getByLabel("API key")).toHaveValue(KEY);
  expect(router.visits[0].code_challenge).not.toBe(router.visits[1].code_challenge);
});

test("a code that was made for another tab brings no key", async ({
  app,
  context,
  site,
  router,
}) => {
  await leave(app);
  const link = `${site.url}?code=${router.visits[0].code}`;

  // A tab that has not left to sign in does not even ask.
  const other = await context.newPage();
  await other.goto(link);
  await ready(other);
  await expect(other.getByRole("dialog")).toHaveCount(0);
  await leave(other);
  expect(router.exchanges).toEqual([]);

  await other.goto(link);
  await expectNoKey(other, "did not accept the sign-in (HTTP 403)");
});

test("a network that fails on the way back is told", async ({ app, router }) => {
  await leave(app);
  router.isDown = true;
  await answer(app, "Authorise");
  await expectNoKey(app, "Could not reach OpenRouter");
});

test("signing in does not leave a run", async ({ app, model, router }) => {
  const reply = held("ye");
  model.script(reply);
  await prepare(app, model);
  await press(app, "Run");
  await reply.arrival;
  await app.locator("button.connection").click();
  await press(app, "Sign in with OpenRouter");
  await expect(app.locator(".diagnosis")).toContainText("Stop the run first");
  expect(router.visits).toEqual([]);
});

test("on plain http, signing in says what it needs", async ({ page, site }) => {
  await visitOnPlainHttp(page, site);
  await press(page, "Connect a model");
  await press(page, "Sign in with OpenRouter");
  await expectNoKey(page, "needs this page on https or localhost");
});
