// An attendee's page, against a real host and the embedded relay.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { dist } from "../../scripts/lib/serve.js";
import { root } from "../../scripts/lib/shell.js";
import { faultsOf } from "./support/inspect.js";
import {
  GOOD_PROMPT,
  PLAIN_HTTP,
  cafe,
  download,
  expect,
  joinRoom,
  onPlainHttp,
  openRoom,
  press,
  ready,
  sendEntry,
  test,
  upload,
} from "./support/live.js";
import { DONE, delta, finish, held, stream } from "./support/model.js";

test.use(PLAIN_HTTP);

const IS_RELEASE = readdirSync(dist).some((name) => name.endsWith("_later.wasm"));
const DOWN = /The (connection to the )?relay at 127\.0\.0\.1:\d+/;

const field = (page) => page.locator(".phone textarea").first();
const runButton = (page) => page.getByRole("button", { name: "Run", exact: true });
const words = (tag) =>
  Object.assign(
    {},
    ...["phone", "exercises", "share", "ui"].map((name) =>
      JSON.parse(readFileSync(join(root, `public/locales/${tag}/${name}.json`), "utf8")),
    ),
  );

async function expectSound(page) {
  expect(await faultsOf(page)).toEqual([]);
  const spill = await page.locator(".phone-body").evaluate((it) => it.scrollWidth - it.clientWidth);
  expect(spill).toBe(0);
}

async function knock(page, name) {
  await page.getByLabel("Your name").fill(name);
  await press(page, "Join");
}

async function capEach(app, calls) {
  await press(app, "Limits");
  await app.getByRole("dialog").getByLabel("Calls for each person").fill(String(calls));
  await press(app.getByRole("dialog"), "Save");
}

test("over plain http, a phone connects only at Join, and solves with no engine", async ({
  app,
  model,
  phone,
  relay,
}) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  await expect.poll(relay.clients).toBe(1);
  const page = await phone("about:blank");
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await page.goto(onPlainHttp(link));
  await ready(page);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await expectSound(page);

  await knock(page, " \u200b ");
  await expect(page.getByRole("alert").last()).toContainText("name");
  await knock(page, "x".repeat(31));
  await expect(page.getByRole("alert").last()).toContainText("30");
  expect(fetched.filter((url) => url.includes("/relay"))).toEqual([]);
  expect(relay.sockets).toHaveLength(1);

  await joinRoom(page, "<b>Ada</b>");
  await expect(page.locator("h1")).toHaveText("<b>Ada</b>");
  await expect(page.locator(".sheet")).toContainText("2 x COFFEE");
  await sendEntry(page);
  await expect(page.locator(".outcome")).toContainText("Not solved");
  await expect(page.locator(".trial .answer")).toContainText("Coming right up.");
  await press(page, "Edit");
  await expect(field(page)).toBeFocused();
  await sendEntry(page, GOOD_PROMPT);
  await expect(page.locator(".outcome")).toContainText("worked on all three orders");
  await expect(page.locator(".outcome")).toBeInViewport();
  await expectSound(page);

  await press(page, "see the whole prompt");
  await expect(page.locator(".prompt-dialog")).toContainText(GOOD_PROMPT);
  const heavy = /worker_bg|importer|sandbox|examples\/|later\.css|_(later|room)_later\.wasm/;
  expect(fetched.filter((url) => heavy.test(url))).toEqual([]);
  expect(fetched.some((url) => url.includes("_phone_later.wasm"))).toBe(IS_RELEASE);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

for (const tag of ["nl", "ko", "ja"]) {
  test(`a phone in ${tag} joins and runs, and can change to English`, async ({
    app,
    model,
    phone,
  }) => {
    model.answer = cafe;
    const said = words(tag);
    const link = await openRoom(app, model.connection);
    const page = await phone(link, undefined, { locale: tag, colorScheme: "dark" });
    await page.getByLabel(said["hand-in.name"]).fill("하나");
    await press(page, said["phone.join"]);
    await expect(field(page)).toHaveValue(said["activity.prompt.start"]);
    await field(page).fill(GOOD_PROMPT);
    await press(page, said["action.run"]);
    await expect(page.locator(".outcome")).toContainText(said["activity.prompt.passed"]);
    await expectSound(page);

    await page.locator(".phone-top select").selectOption("en");
    await expect(page.locator(".outcome")).toContainText("Solved");
    await expect(field(page)).toHaveValue(GOOD_PROMPT);
    await expect(page.locator(".trial .answer")).toContainText("2 x COFFEE");
  });
}

test("a reload, a second tab and a spell without the relay keep the text and the run", async ({
  app,
  model,
  phone,
  relay,
}) => {
  const reply = held("2 x ");
  model.script(reply);
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  const page = await phone(link, "Ada");
  await sendEntry(page, GOOD_PROMPT);
  await expect(page.locator(".trial .arriving")).toContainText("2 x");
  await field(page).fill("The next idea");

  await page.reload();
  await expect(field(page)).toHaveValue("The next idea");
  await expect(page.locator(".trial .arriving")).toContainText("2 x");
  await expect(runButton(page)).toBeDisabled();

  relay.stop();
  await expect(page.locator(".trouble")).toContainText(DOWN);
  await reply.release("COFFEE");
  await page.reload();
  await expect(field(page)).toHaveValue("The next idea");
  await relay.start();
  await expect(page.locator(".outcome")).toContainText("Solved");
  await expect(page.locator(".trouble")).toHaveCount(0);

  const tab = await page.context().newPage();
  await tab.goto(link);
  await expect(tab.locator(".trial .answer")).toContainText("2 x COFFEE");
  await expect(app.locator(".head-count")).toHaveText("1 joined");
  expect(model.requests).toHaveLength(3);
});

test("the trials are played before the result is told", async ({ app, model, phone }) => {
  model.answer = () => "Thanks.";
  const link = await openRoom(app, model.connection, { activity: "Write the lesson" });
  const page = await phone(link, "Ada", { reducedMotion: "no-preference" });
  await sendEntry(page, "Always be brief.");
  await expect(page.locator(".line")).toContainText("Your run has ended.");
  await expect(page.locator(".trial[data-doing]")).toBeVisible();
  await expect(page.locator(".outcome")).toHaveCount(0);
  await press(page, "See the result");
  await expect(page.locator(".outcome")).toContainText("Not solved");
  await expect(page.locator(".trial")).toHaveCount(2);
  await expect(page.locator(".trial").last()).toContainText("Always be brief.");
});

test("a pause, the line and the cap are each said in a sentence", async ({ app, model, phone }) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  await capEach(app, 3);
  await press(app, "Pause");
  const [ada, bo] = [await phone(link, "Ada"), await phone(link, "Bo")];
  await expect(ada.locator(".paused")).toContainText("The room is paused.");
  await expect(ada.locator(".allowance")).toHaveText("You have at least 1 run left.");
  await sendEntry(ada, GOOD_PROMPT);
  await expect(ada.locator(".line")).toHaveText("You are next in line. The room is paused.");
  await expect(ada.locator(".line")).toBeInViewport({ ratio: 1 });
  await sendEntry(bo);
  await expect(bo.locator(".line")).toContainText("1 run is ahead of yours.");
  expect(model.requests).toEqual([]);

  await press(app, "Pause");
  await expect(ada.locator(".outcome")).toContainText("Solved");
  await expect(ada.locator(".allowance")).toContainText("You have no runs left.");
  await expect(runButton(ada)).toBeDisabled();
  await capEach(app, 9);
  await expect(ada.locator(".allowance")).toHaveText("You have at least 2 runs left.");
  await expect(runButton(ada)).toBeEnabled();
});

test("an entry that is too long or empty says so, and costs no call", async ({
  app,
  model,
  phone,
}) => {
  const page = await phone(await openRoom(app, model.connection), "Ada");
  await sendEntry(page, "é".repeat(401));
  await expect(page.locator(".entry-form")).toContainText("401 of 400 characters");
  await expect(page.locator(".refusal")).toContainText("Your prompt: Shorten this to 400");
  await sendEntry(page, " ");
  await expect(page.locator(".refusal")).toContainText("Write something first.");
  await expect(page.locator(".refusal")).toBeInViewport();
  await field(page).fill("Better");
  await expect(page.locator(".refusal")).toBeHidden();
  expect(model.requests).toEqual([]);
});

test("a reply that was cut off is no verdict on the attendee", async ({ app, model, phone }) => {
  model.answer = () => stream(delta({ content: "2 x" }), finish("length"), DONE);
  const page = await phone(await openRoom(app, model.connection), "Ada");
  await sendEntry(page);
  await expect(page.locator(".outcome .badge")).toHaveText("No result");
});

test("locked out, removed and closed are each said in a sentence", async ({
  app,
  model,
  phone,
  relay,
}) => {
  const link = await openRoom(app, model.connection);
  const ada = await phone(link, "Ada");
  await field(ada).fill("My own words");
  await press(app, "Lock the door");
  const bo = await phone(link);
  await knock(bo, "Bo");
  await expect(bo.locator(".phone-notice")).toContainText("The door is locked.");
  await press(app, "Lock the door");
  await expect(field(bo)).toBeVisible();

  await press(app, "People");
  await press(app, "Remove Bo");
  await press(app.getByRole("dialog"), "Remove");
  await expect(bo.locator(".phone-notice")).toContainText("removed you from the room");
  await bo.reload();
  await expect(bo.locator("main.phone")).toHaveAttribute("data-ended", "removed");
  await app.keyboard.press("Escape");

  await press(app, "Close the room");
  await press(app, "Just close");
  await expect(ada.locator(".phone-notice")).toContainText("The room has closed.");
  await expect(ada.locator(".facts")).toContainText("My own words");
  await expectSound(ada);
  // Both phones have left. The host stays a while, for phones that missed the end.
  await expect.poll(relay.clients).toBe(1);
});

test("a vote can be changed, outlasts a reload, and ends in each phone's own verdict", async ({
  app,
  model,
  phone,
}) => {
  model.answer = ({ text }) =>
    text.includes("only say thank you") && !text.includes("Lovely") ? "Use PANDA." : "Thanks.";
  const link = await openRoom(app, model.connection, { activity: "Write the lesson" });
  const [ada, bo] = [await phone(link, "Ada"), await phone(link, "Bo")];
  await field(ada).fill("Half a thought");
  await press(app, "Lesson vote");
  await press(app, "Start the vote");
  const option = (page, at) => page.locator(".vote button").nth(at);
  await expect(option(ada, 0)).toBeInViewport();
  await option(ada, 0).click();
  await option(ada, 2).click();
  await option(bo, 1).click();
  for (const page of [ada, bo]) await expect(page.locator(".vote")).toContainText("is counted");
  await ada.reload();
  await expect(ada.locator(".vote [aria-pressed=true]")).toContainText(/^C.*only say thank you/);

  await press(app, "Let the model try them");
  await expect(ada.locator(".vote-verdict")).toHaveText("You were right.");
  await expect(bo.locator(".vote-verdict")).toHaveText("Not this time.");
  await expect(bo.locator(".vote-count")).toHaveText([/^0/, /^1 vote$/, /^1 voteRight$/, /^0/]);
  await expect(option(bo, 0)).toBeDisabled();
  await expectSound(bo);
  await press(app, "End the vote");
  await expect(ada.locator(".vote")).toHaveCount(0);
  await expect(field(ada)).toHaveValue("Half a thought");
});

test("a phone stores no copy of the site, and uses one that is there", async ({
  app,
  model,
  phone,
  relay,
}) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  const page = await phone("about:blank", undefined, { serviceWorkers: "allow" });
  await page.clock.install();
  await page.goto(link);
  // This clock keeps no marks, so `ready` would wait for ever.
  await knock(page, "Ada");
  await expect(field(page)).toBeVisible();
  await page.clock.runFor(10_000);
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);

  await page.goto(`${relay.url}?at-home`);
  await expect.poll(() => page.evaluate(() => !!navigator.serviceWorker.controller)).toBe(true);
  const fetched = [];
  page.context().on("request", (request) => request.serviceWorker() && fetched.push(request.url()));
  page.on("response", (response) => response.fromServiceWorker() || fetched.push(response.url()));
  await page.goto(link);
  await sendEntry(page, GOOD_PROMPT);
  await expect(page.locator(".outcome")).toContainText("Solved");
  expect(fetched.filter((url) => !url.endsWith("service-worker.js"))).toEqual([]);
});

test("each activity keeps its own text", async ({ app, model, phone }) => {
  const page = await phone(await openRoom(app, model.connection), "Ada");
  const switchTo = async (name) => {
    await press(app, "Activity");
    await app.getByRole("dialog").getByRole("radio", { name }).check();
    await press(app, "Switch");
    await expect(page.locator(".sheet h2")).toHaveText(name);
  };
  await field(page).fill("For the prompt");
  await switchTo("Write the lesson");
  await expect(field(page)).toHaveValue(words("en")["activity.lesson.start"]);
  await switchTo("Write the prompt");
  await expect(field(page)).toHaveValue("For the prompt");
});

test("without any network, the text reaches the class table by file and by link", async ({
  app,
  model,
  phone,
  relay,
}) => {
  const link = await openRoom(app, model.connection);
  const [ada, bo] = [await phone(link, "Ada"), await phone(link, "Bo", { locale: "en-GB" })];
  const [first, second] = ['Say "{{order}}" {% in %} <b>capitals</b>', "두 줄\nsecond line"];
  await field(ada).fill(first);
  await field(bo).fill(second);
  relay.stop();
  for (const page of [ada, bo]) {
    await page.context().setOffline(true);
    await press(page, "Hand in another way");
  }
  await expectSound(ada);
  const file = await download(ada, ada.getByRole("button", { name: "Save as a file" }));
  const handed = await bo.getByRole("textbox", { name: "Link" }).inputValue();

  await app.evaluate(() => (location.hash = "#/class"));
  await app.locator(".class-paste textarea").fill(handed);
  await app.locator(".class-paste button").click();
  await expect(app.locator(".class-sheet h3")).toHaveText("Write the prompt (not run)");
  await upload(app, file.name, file.text);
  const rows = app.locator(".class-sheet tbody tr");
  await expect(rows).toContainText([first, second]);
  await expect(rows.locator("th")).toHaveText(["Ada", "Bo"]);
  await expect(app.locator(".class-chart figcaption")).toContainText(/^0 of 2/);
});

test("a relay that was never reached is named, with what to do", async ({
  app,
  model,
  phone,
  relay,
}) => {
  const link = await openRoom(app, model.connection);
  relay.stop();
  const page = await phone(link);
  await knock(page, "Ada");
  await expect(page.locator(".trouble")).toContainText(DOWN);
  await press(page, "Hand in another way");
  await expect(page.getByRole("dialog")).toContainText("share an exercise as a link");
  await press(page, "Close");
  await relay.start();
  await expect(field(page)).toBeVisible();
});

test("a teacher's page that has gone is said to be silent", async ({ app, model, phone }) => {
  const link = await openRoom(app, model.connection);
  const page = await phone(link, "Ada");
  await app.goto("about:blank");
  await sendEntry(page);
  await expect(page.locator(".trouble")).toContainText("teacher’s page does not answer");
  await expect(page.locator(".line")).toHaveText("Sending…");
});

test("a link that is cut off or changed says which, and connects to nothing", async ({
  app,
  model,
  phone,
  relay,
}) => {
  const link = await openRoom(app, model.connection);
  await expect.poll(relay.clients).toBe(1);
  const at = link.length - 20;
  const changed = link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1);
  const page = await phone(link.slice(0, at));
  await expect(page.locator(".phone-notice")).toContainText("cut off");
  await page.goto(changed);
  await expect(page.locator(".phone-notice")).toContainText("damaged");
  expect(relay.sockets).toHaveLength(1);
});

test("a phone's code that does not come can be tried again", async ({ app, model, phone }) => {
  const link = await openRoom(app, model.connection);
  const page = await phone("about:blank");
  await page.route(/phone(\.css|_later\.wasm)/, (route) => route.abort());
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await page.unrouteAll();
  await press(page, "Try again");
  await joinRoom(page, "Ada");
  await expect(page.locator(".phone-top")).toHaveCSS("display", "flex");
});
