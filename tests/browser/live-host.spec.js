// The teacher's page as a room's host: the line, the caps, outages, reloads, tabs and the results.

import {
  GOOD_PROMPT,
  cafe,
  download,
  expect,
  openRoom,
  press,
  ready,
  sendEntry,
  test,
  upload,
} from "./support/live.js";
import { held, json } from "./support/model.js";
import { dumpStorage } from "./support/storage.js";
import { attendees, goTo } from "./support/work.js";

const KEY = "sk-the-teachers-own-0123456789";
const GOOD = { prompt: GOOD_PROMPT };
const DOWN = json(500, { error: { message: "Out of order" } }, { "retry-after": "0" });

const control = (page, name) =>
  page.locator(".desk-bar").getByRole("button", { name, exact: true });
const alarm = (page) => page.locator(".projector .alarm");
const spend = (page) => page.locator(".spend");
const entries = (model) => model.requests.map(({ text }) => text.split("\n\nOrder: ")[0]);
const isSolved = (status) => status.run.phase.Done.solved;
const inLine = (guest, ahead) => guest.until(({ run }) => run?.phase.Waiting?.ahead === ahead);
const joinAll = async (guest, link, names) => {
  const guests = [];
  for (const name of names) guests.push(await guest(link, name));
  return guests;
};

async function setLimits(page, { room, person, atOnce }) {
  await control(page, "Limits").click();
  const dialog = page.getByRole("dialog");
  if (room) await dialog.getByLabel("Calls for the room").fill(`${room}`);
  if (person) await dialog.getByLabel("Calls for each person").fill(`${person}`);
  if (atOnce) await dialog.getByLabel("People served at once").selectOption(`${atOnce}`);
  await press(dialog, "Save");
  await expect(dialog).toHaveCount(0);
}

async function closeRoom(page) {
  await control(page, "Close the room").click();
  await press(page, "Close and show the class table");
}

async function otherTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await ready(other);
  return other;
}

test.beforeEach(({ model }) => {
  model.answer = cafe;
});

test("turns go in the order of asking, and a phone shows its place", async ({
  app,
  model,
  guest,
  phone,
}) => {
  const link = await openRoom(app, model.connection);
  await setLimits(app, { atOnce: 1 });
  const [ada, bo] = await joinAll(guest, link, ["Ada", "Bo"]);
  const cy = await phone(link, "Cy");
  const [first, second] = [held("No"), held("No")];
  model.script(first, second);

  const adas = ada.run({ prompt: "Ada 1" });
  await first.arrival;
  bo.run({ prompt: "Bo 1" });
  await inLine(bo, 0);
  await sendEntry(cy, "Cy 1");
  await expect(cy.locator(".line")).toContainText("1");
  const behindBo = await cy.locator(".line").textContent();

  await first.release(".");
  await adas;
  const again = ada.run({ prompt: "Ada 2" });
  await inLine(ada, 1);
  await expect(cy.locator(".line")).not.toHaveText(behindBo);
  await second.release(".");
  await again;
  expect(entries(model)).toEqual(["Ada 1", "Bo 1", "Cy 1", "Ada 2"]);
});

test("the room's cap counts retries, and raising it goes on where it stopped", async ({
  app,
  model,
  guest,
}) => {
  const ada = await guest(await openRoom(app, model.connection), "Ada");
  await setLimits(app, { room: 3, person: 9 });
  model.script(DOWN, DOWN);
  const ended = ada.run(GOOD);
  await expect(alarm(app)).toContainText("the room has used its calls");
  await ada.until(({ paused, run }) => paused && run.phase.Waiting);
  expect(model.requests).toHaveLength(3);

  await setLimits(app, { room: 30 });
  expect(isSolved(await ended)).toBe(true);
  expect(model.requests).toHaveLength(5);
  await expect(spend(app)).toContainText("5 of 30 calls");
  await expect(spend(app)).toContainText("30 tokens");
});

test("a person's cap holds against a client that ignores it", async ({ app, model, guest }) => {
  const [ada, bo] = await joinAll(guest, await openRoom(app, model.connection), ["Ada", "Bo"]);
  await setLimits(app, { person: 4 });
  await ada.run({ prompt: "One." });
  expect((await ada.run({ prompt: "Two." })).left).toBe(0);
  expect((await ada.run(GOOD)).refusal.code).toBe("hosting.no-calls-left");
  expect(model.requests).toHaveLength(2);
  expect(isSolved(await bo.run(GOOD))).toBe(true);
});

test("a run that a retry takes to the person's cap is stopped there", async ({
  app,
  model,
  guest,
}) => {
  const ada = await guest(await openRoom(app, model.connection), "Ada");
  await setLimits(app, { person: 3 });
  model.script(DOWN);
  const { run, paused } = await ada.run(GOOD);
  expect([run.phase.Done.remark.code, paused]).toEqual(["hosting.cut-short", false]);
  expect(model.requests).toHaveLength(3);
  await closeRoom(app);
  await expect(attendees(app).locator(".standing")).toHaveText("No result");
});

test("removing someone hangs up on their call and bins their row, and a locked door keeps them out", async ({
  app,
  model,
  guest,
}) => {
  const link = await openRoom(app, model.connection);
  const [rude, bo] = await joinAll(guest, link, ["Rude", "Bo"]);
  await rude.run({ prompt: "Rude 0" });
  const call = held("Well");
  model.script(call);
  rude.ask({ Run: { turn: 2, round: 1, entry: { prompt: "Rude 1" } } });
  await call.arrival;

  await control(app, "Lock the door").click();
  await control(app, "People").click();
  await press(app, "Remove Rude");
  await press(app, "Remove");
  await call.aborted;
  await rude.until(({ standing }) => standing === "Removed");
  rude.ask({ Run: { turn: 3, round: 1, entry: { prompt: "Rude 2" } } });
  expect((await guest(link, "Rude again")).status.standing).toBe("Locked");
  await bo.run({ prompt: "Bo 1" });
  expect(entries(model)).toEqual(["Rude 0", "Rude 1", "Bo 1"]);

  await app.keyboard.press("Escape");
  await closeRoom(app);
  await expect(attendees(app)).toHaveText([/^Bo/]);
  await goTo(app, "Library");
  await expect(app.locator("main")).toContainText("Results of attendee 1, who was removed");
  await expect(app.locator("main")).not.toContainText("Rude");
});

test("an outage pauses the room, tells phones no more than that, and costs no turn", async ({
  app,
  model,
  guest,
}) => {
  const link = await openRoom(app, { ...model.connection, apiKey: KEY });
  const [ada, bo] = await joinAll(guest, link, ["Ada", "Bo"]);
  model.script("2 x COFFEE");
  model.answer = () => DOWN;
  const adas = ada.run(GOOD);
  await expect(alarm(app)).toContainText("the model cannot be used");
  await expect(alarm(app)).toContainText("Out of order");
  const bos = bo.run(GOOD);
  expect((await inLine(bo, 1)).paused).toBe(true);

  let replies = 0;
  model.answer = (request) => (replies++, cafe(request));
  await press(alarm(app), "Go on");
  const ended = await Promise.all([adas, bos]);
  expect(ended.map(isSolved)).toEqual([true, true]);
  expect(replies).toBe(5);
  expect(ended[0].left).toBe(ended[1].left);
  await expect(spend(app)).toContainText(`${model.requests.length} of 600 calls`);
  expect(JSON.stringify(ada.told)).not.toMatch(/Out of order|client\.|127\.0\.0\.1/);
});

test("a lesson whose run breaks off denies a verdict only to those who chose it", async ({
  app,
  model,
  phone,
}) => {
  const link = await openRoom(app, model.connection, { activity: "Write the lesson" });
  const phones = [await phone(link, "Ada"), await phone(link, "Bo")];
  await setLimits(app, { atOnce: 1 });
  await control(app, "Lesson vote").click();
  await press(app, "Start the vote");
  for (const [at, page] of phones.entries()) {
    await page.locator(".vote button").nth(at).click();
  }
  await expect(app.locator("main.projector")).toContainText("Votes: 2 of 2");
  model.script(json(400, { error: { message: "Not that." } }));
  await press(app, "Let the model try them");
  await expect(phones[0].locator(".vote-verdict")).toContainText("neither right nor wrong");
  await expect(phones[1].locator(".vote-verdict")).toHaveText("Not this time.");
});

test("when the model is back, the room goes on by itself", async ({ app, model, guest }) => {
  const ada = await guest(await openRoom(app, model.connection), "Ada");
  model.script((response) => response.destroy(), json(401, { error: { message: "Who?" } }));
  const ended = ada.run(GOOD);
  await expect(alarm(app)).toContainText("the model cannot be used");
  expect(isSolved(await ended)).toBe(true);
  await expect(alarm(app)).toHaveCount(0);
});

test("a reload repeats only the call that was under way", async ({ app, model, guest }) => {
  const link = await openRoom(app, { ...model.connection, apiKey: KEY });
  await setLimits(app, { atOnce: 1 });
  const [ada, bo] = await joinAll(guest, link, ["Ada", "Bo"]);
  const call = held("3 x");
  model.script("2 x COFFEE", call);
  const adas = ada.run(GOOD);
  await call.arrival;
  const bos = bo.run({ prompt: "Bo 1" });
  await inLine(bo, 0);

  await app.reload();
  expect([isSolved(await adas), isSolved(await bos)]).toEqual([true, false]);
  const items = model.requests.map(({ text }) => /Order: .*?(coffee|muffin|tea)/s.exec(text)[1]);
  expect(items).toEqual(["coffee", "muffin", "muffin", "tea", "coffee"]);
  await expect(app.locator("a.invitation")).toHaveAttribute("href", link);
  await expect(spend(app)).toContainText("5 of 600 calls");
});

test("the room is served behind another view, with no timers or frames, after a reload too", async ({
  app,
  model,
  guest,
}) => {
  const link = await openRoom(app, model.connection);
  await goTo(app, "Library");
  await app.reload();
  const ada = await guest(link, "Ada");
  await app.evaluate(() => {
    Object.defineProperty(document, "hidden", { get: () => true });
    Object.defineProperty(document, "visibilityState", { get: () => "hidden" });
    document.dispatchEvent(new Event("visibilitychange"));
    window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
  });
  const call = held("2 x");
  model.script(DOWN, call);
  const ended = ada.run(GOOD);
  await ada.until(() => ada.told.some(({ Piece }) => Piece?.text[1] === "2 x"));
  await call.release(" COFFEE");
  expect(isSolved(await ended)).toBe(true);
  expect((await guest(link, "Bo")).status.standing).toBe("In");
});

for (const hasLocks of [true, false]) {
  test(`of two tabs one serves, and the other takes over (${hasLocks ? "with" : "without"} Web Locks)`, async ({
    context,
    relay,
    model,
    guest,
  }) => {
    if (!hasLocks) await context.addInitScript(() => delete Navigator.prototype.locks);
    const app = await context.newPage();
    await app.goto(relay.url);
    await ready(app);
    const ada = await guest(await openRoom(app, { ...model.connection, apiKey: KEY }), "Ada");
    const other = await otherTab(app);
    await expect(other.getByText("The room is open in another tab.")).toBeVisible();
    await ada.run({ prompt: "One." });
    expect([relay.clients(), model.requests.length]).toEqual([2, 1]);

    // The key was for that tab alone.
    await app.close();
    await expect(alarm(other)).toContainText("This tab does not have the key");
    await ada.until(({ paused }) => paused);
    const ended = ada.run(GOOD);
    await inLine(ada, 0);
    await press(alarm(other), "Go on");
    await other.getByLabel("API key").fill(KEY);
    await other.getByRole("dialog").getByRole("button", { name: /^Save/ }).click();
    expect(isSolved(await ended)).toBe(true);
    const keys = model.requests.map(({ headers }) => headers.authorization);
    expect(keys).toEqual(Array(4).fill(`Bearer ${KEY}`));
  });
}

test("while storage refuses, nothing is spent, and then the turn goes on", async ({
  app,
  model,
  guest,
}) => {
  const ada = await guest(await openRoom(app, model.connection), "Ada");
  const call = held("2 x");
  model.script(call);
  const ended = ada.run(GOOD);
  await call.arrival;
  await app.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await call.release(" COFFEE");
  await expect(alarm(app)).toContainText("this browser cannot save the room");
  await ada.until(({ paused }) => paused);
  expect(model.requests).toHaveLength(1);

  await app.evaluate(() => void (IDBObjectStore.prototype.put = window.put));
  expect(isSolved(await ended)).toBe(true);
  expect(model.requests).toHaveLength(3);
});

test("the results are the class table: they stay, and are rescued without the room's secret", async ({
  app,
  model,
  guest,
  browser,
  site,
}) => {
  const link = await openRoom(app, model.connection);
  const [ada, bo] = await joinAll(guest, link, ["Ada", "Bo", "Idle"]);
  for (const prompt of ["A first try.", GOOD_PROMPT, "A worse one."]) await ada.run({ prompt });
  await bo.run({ prompt: "<b>Bo's</b>" });

  const rows = async () => Object.fromEntries((await dumpStorage(app)).databases[0].stores.entries);
  const { secret } = JSON.parse((await rows())["room:live:head"]).Head;
  const rescued = await app.evaluate(async () =>
    (await (await import("./rescue/library.js")).savedWork()).text(),
  );
  expect(secret).toHaveLength(43);
  expect(rescued).not.toContain(secret);

  await closeRoom(app);
  await ada.until(({ standing }) => standing === "Closed");
  await app.reload();
  await expect(app.getByRole("link", { name: "Room", exact: true })).toBeVisible();
  expect(JSON.stringify(await dumpStorage(app))).not.toContain(secret);
  expect(Object.keys(await rows()).filter((key) => key.startsWith("room:"))).toEqual([]);

  const elsewhere = await browser.newPage({ serviceWorkers: "block" });
  await elsewhere.goto(`${site.url}#/class`);
  await ready(elsewhere);
  await upload(elsewhere, "rescued.jsonl", rescued);
  await expect(elsewhere.locator(".toast p")).toHaveText("Imported rescued.jsonl.");
  await elsewhere.evaluate(() => (location.hash = "#/class"));
  for (const page of [app, elsewhere]) {
    await expect(page.locator(".class-sheet h3")).toContainText("Write the prompt");
    await expect(attendees(page)).toHaveText([/^Ada.*Goal met/s, /^Bo.*<b>Bo's<\/b>/s]);
    await expect(attendees(page).first()).toContainText(GOOD_PROMPT);
    await expect(page.locator(".class-sheet")).not.toContainText("can be forged");
  }
  await elsewhere.close();
  const { text } = await download(app, app.getByRole("button", { name: /CSV/ }));
  expect(text).toContain('"Ada",met,1,1,3,30,');

  // An attendee could write such a file, with any result in it.
  const stated = JSON.parse(rescued.split("\n").find((line) => line.startsWith('{"hand-in"')));
  await upload(app, "eve.hand-in.json", JSON.stringify({ ...stated["hand-in"], name: "Eve" }));
  await expect(app.locator(".intake")).toContainText("states its own result");
  await expect(attendees(app)).toHaveCount(2);
  await press(attendees(app).first(), "Ada");
  await expect(app.locator(".trial").first()).toContainText("2 x COFFEE");
});

test("a hundred who all press Run at once are each served once, in order", async ({
  app,
  model,
  guest,
}) => {
  test.slow();
  const names = Array.from({ length: 100 }, (_, at) => `Guest ${at}`);
  const guests = await joinAll(guest, await openRoom(app, model.connection), names);
  await setLimits(app, { atOnce: 1 });
  await control(app, "Pause").click();
  await guests[0].until(({ paused }) => paused);
  const ended = guests.map((one, at) => one.run({ prompt: names[at] }));
  const places = await Promise.all(guests.map((one) => one.until(({ run }) => run)));
  const inOrder = [];
  places.forEach(({ run, name }) => (inOrder[run.phase.Waiting.ahead] = name));
  await control(app, "Pause").click();
  await Promise.all(ended);
  expect(entries(model)).toEqual(inOrder);
  await closeRoom(app);
  await expect(attendees(app)).toHaveCount(100);
});
