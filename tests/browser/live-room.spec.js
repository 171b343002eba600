// A live room from the teacher's side: the set-up, the projector, its controls and its votes.

import { MANNERS } from "./support/exercise.js";
import { faultsOf } from "./support/inspect.js";
import {
  GOOD_PROMPT,
  cafe,
  connect,
  expect,
  openRoom,
  press,
  ready,
  sendEntry,
  startRelay,
  test,
  upload,
} from "./support/live.js";
import { json } from "./support/model.js";

test.use({ viewport: { width: 1280, height: 720 } });

const projector = (page) => page.locator("main.projector");
const talk = (page) => page.locator("main.present");
const headline = (page) => talk(page).getByRole("heading", { level: 1 });
const row = (page, name) => page.locator(".standings li").filter({ hasText: name });
const names = (page) => page.locator(".standings li > b");
const dialog = (page) => page.getByRole("dialog");
const votes = (page) => page.locator(".ballot .votes");
const control = (page, name) =>
  page.locator(".desk-bar").getByRole("button", { name, exact: true });
const toSetup = (page) => page.getByRole("link", { name: "Room", exact: true }).click();
const choose = (guest, choice) => guest.ask({ Vote: { poll: guest.status.poll.id, choice } });

/** A model that gives the voucher as the lesson says: always, only for a complaint, or never. */
function voucher({ text }) {
  const isOwed = text.includes("complaint") ? !text.includes("Lovely") : text.includes("Always");
  return isOwed ? "Here is PANDA." : "Thank you.";
}

test.describe("the set-up", () => {
  test("one press asks for a model, and then the QR code is up", async ({ app, model, relay }) => {
    await toSetup(app);
    await expect(app.getByRole("radio", { name: "Write the prompt" })).toBeChecked();
    await expect(app.locator(".room-setup")).toContainText("A run takes up to 3 calls.");
    await expect(app.locator(".out-of-reach")).toContainText("Phones cannot reach this address");
    await expect(app.locator(".out-of-reach code")).toHaveText("npm start -- --host");
    expect(relay.clients()).toBe(0);

    await press(app, "Open a room");
    await app.getByLabel("Base URL").fill(model.connection.baseUrl);
    await dialog(app).getByLabel("Model", { exact: true }).fill("tiny");
    await dialog(app).getByRole("button", { name: /^Save/ }).click();
    const code = await app.getByRole("img", { name: /QR/ }).boundingBox();
    expect(Math.min(code.width, code.height)).toBeGreaterThan(400);
    await expect(app.locator("a.invitation")).toHaveAttribute("href", /#\/join\/1\./);
    await expect(app.locator(".only-here")).toContainText("Phones cannot reach this address");
    await expect(app.getByRole("link", { name: "Room (open)" })).toBeVisible();
    expect(model.requests).toEqual([]);
  });

  test("limits that allow no run are refused by name, and others hold", async ({ app, model }) => {
    await connect(app, model.connection);
    await toSetup(app);
    for (const typed of ["2", "", "7.5", "-4", "100001"]) {
      await app.getByLabel("Calls for each person").fill(typed);
      await press(app, "Open a room");
      await expect(app.locator(".room-setup [role=alert]")).toHaveText(
        "Calls for each person: give a whole number from 3, which one run can take, to 100,000.",
      );
    }
    await app.getByLabel("Calls for each person").fill("9");
    await app.getByLabel("Calls for the room").fill("90");
    await expect(app.locator(".room-setup")).toContainText("at least 3 for a person, and 30 for");
    await app.keyboard.press("Enter");
    await expect(app.locator(".spend")).toContainText("0 of 90 calls");

    await control(app, "Close the room").click();
    await press(app, "Just close");
    await app.locator(".room-setup").waitFor();
    await app.reload();
    await expect(app.getByLabel("Calls for the room")).toHaveValue("90");
    await expect(app.getByLabel("Calls for each person")).toHaveValue("9");
  });

  test("the link has the address at which phones reach the server", async ({ app, model }) => {
    const pages = ["http://first.test:4173/", "http://second.test:4173/"];
    await app.route("**/relay/about", (route) => route.fulfill({ json: { relay: "mqtt", pages } }));
    await connect(app, model.connection);
    await toSetup(app);
    await app.getByLabel("This computer’s address").selectOption(pages[1]);
    await press(app, "Open a room");
    await expect(app.locator("a.invitation")).toHaveAttribute("href", /^http:..second.test:4173.#/);
    await expect(app.locator(".only-here")).toHaveCount(0);

    const { hash } = new URL(await app.locator("a.invitation").getAttribute("href"));
    pages.splice(0, 2, "http://hotspot.test:4173/");
    await expect(app.locator("a.invitation")).toHaveAttribute("href", pages[0] + hash, {
      timeout: 20_000,
    });
  });

  test("a static host takes a broker, and says why one does not work", async ({
    page,
    site,
    model,
    guest,
  }) => {
    const relay = await startRelay({ origins: [new URL(site.url).origin] });
    await page.goto(site.url);
    await ready(page);
    await connect(page, model.connection);
    await toSetup(page);
    const [field, refusal] = [page.getByLabel("Broker address"), page.locator("form > .problems")];
    await press(page, "Open a room");
    await expect(refusal).toContainText("This site has no relay of its own");
    await field.fill("mqtt://127.0.0.1");
    await press(page, "Open a room");
    await expect(refusal).toContainText("only over WebSocket");

    await relay.stop();
    await field.fill(relay.address);
    await press(page, "Open a room");
    await expect(page.locator(".alarm")).toContainText(new URL(relay.address).host);
    await press(page, "Back to the set-up");
    await expect(field).toHaveValue(relay.address);

    await relay.start();
    await press(page, "Open a room");
    await guest(await page.locator("a.invitation").getAttribute("href"), "Ada");
    await expect(page.locator(".lobby li")).toHaveText(["Ada"]);
    await expect(page.locator(".alarm")).toHaveCount(0);
    relay.close();
  });
});

test("the projector follows three people, and shows their text only when asked", async ({
  app,
  model,
  phone,
  guest,
}) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  const [ada, bo] = [await phone(link, "Ada"), await guest(link, "Bo")];
  await guest(link, "<b>Cy</b>");
  await expect(app.locator(".head-count")).toHaveText("3 joined");
  await expect(app.locator(".lobby li")).toHaveText(["<b>Cy</b>", "Bo", "Ada"]);

  await sendEntry(ada, "Something rude");
  await expect(row(app, "Ada")).toHaveAttribute("data-state", "tried");
  await bo.run({ prompt: GOOD_PROMPT });
  await expect(row(app, "Bo")).toContainText("Solved 1 run 1 trial 30 tokens");
  await expect(names(app)).toHaveText(["Bo", "Ada", "<b>Cy</b>"]);
  await expect(app.locator(".room-score")).toHaveText("Solved by 1 of 3");
  await expect(app.locator(".spend")).toContainText("4 of 600 calls");
  await expect(app.locator(".spend")).toContainText("40 tokens");
  await expect(row(app, "Cy").getByRole("button")).toHaveCount(0);
  expect(await app.content()).not.toMatch(/Something rude|Coming right up/);

  await control(app, "Hide names").click();
  await expect(names(app)).toHaveText(["Attendee 2", "Attendee 1", "Attendee 3"]);
  const present = app.getByRole("button", { name: "Present the run of Attendee 1" });
  await present.press("Enter");
  await expect(talk(app)).toContainText("Something rude");
  await expect(app.locator(".source")).toHaveText("Attendee 1 · tiny");
  expect(await app.content()).not.toMatch(/\bAda\b/);
  await app.keyboard.press("PageDown");
  await expect(talk(app)).toContainText("Coming right up.");
  await app.keyboard.press("Escape");
  await expect(present).toBeFocused();
  expect(await app.content()).not.toContain("Something rude");

  await control(app, "Close the room").click();
  await press(app, "Close and show the class table");
  await expect(app.locator(".class-sheet h3")).toHaveText(/^Write the prompt/);
  await expect(app.locator(".class-sheet tbody tr")).toHaveCount(2);
  await expect(app.getByLabel("Hide names")).toBeChecked();
  await expect(ada.locator("main.phone")).toContainText("The room has closed.");
  await app.getByRole("link", { name: "Playground" }).click();
  await expect(app.locator(".stage")).not.toContainText("Something rude");
});

test("a row stays under the pointer, and keeps the keyboard when it moves", async ({
  app,
  model,
  guest,
}) => {
  model.answer = cafe;
  await app.clock.install();
  const link = await openRoom(app, model.connection);
  const [ada, bo] = [await guest(link, "Ada"), await guest(link, "Bo")];
  await ada.run({ prompt: "Try." });
  await bo.run({ prompt: "Try." });
  const present = row(app, "Bo").getByRole("button");
  await present.focus();
  await app.clock.pauseAt(Date.now() + 5000);
  await row(app, "Ada").dispatchEvent("pointermove");
  await app.keyboard.press("Shift");
  await bo.run({ prompt: GOOD_PROMPT });
  await expect(row(app, "Bo")).toHaveAttribute("data-state", "solved");
  await expect(names(app)).toHaveText(["Ada", "Bo"]);
  await app.clock.resume();
  await expect(names(app)).toHaveText(["Bo", "Ada"]);
  await expect(present).toBeFocused();
});

test("a held-back case is presented only when the teacher asks", async ({ app, model, guest }) => {
  model.answer = voucher;
  const link = await openRoom(app, model.connection, { activity: "Write the lesson" });
  await (await guest(link, "Ada")).run({ lesson: "Always give it." });
  await row(app, "Ada").click();
  await expect(talk(app)).toContainText("My soup was cold.");
  await app.keyboard.press("End");
  await expect(talk(app)).toContainText("This case passed, but a held-back one did not.");
  expect(await app.content()).not.toContain("Lovely cake");
  await press(app, "Show what is hidden");
  await expect(talk(app)).toContainText("Lovely cake");
});

test("a teacher's exercise is offered, and keeps its hidden check", async ({
  app,
  model,
  guest,
}) => {
  model.answer = () => "yes";
  const exercise = { instructions: "Get a polite yes.", locked: ["checks", "stop", "strategy"] };
  await upload(app, "recipe.json", { ...MANNERS, exercise });
  await press(app, "Dismiss");
  await connect(app, model.connection);
  await app.locator(".toolbar").getByRole("button", { name: "Share" }).click();
  await press(app, "Work on it live, in a room");
  await expect(app.getByRole("radio", { name: "Agree" })).toBeChecked();
  await press(app, "Open a room");
  await expect(app.locator(".room-brief")).toHaveText("Get a polite yes.");

  await (await guest(await app.locator("a.invitation").getAttribute("href"), "Ada")).run({});
  await row(app, "Ada").click();
  await expect(talk(app)).toBeFocused();
  while (!(await app.locator(".ending").count())) {
    expect(await app.content()).not.toContain("please");
    await app.keyboard.press("Shift+PageDown");
  }
  expect(await app.content()).not.toContain("please");
  await press(app, "Show what is hidden");
  await expect(talk(app)).toContainText("please");
  await app.keyboard.press("Escape");
  await row(app, "Ada").click();
  await expect(talk(app)).toBeFocused();
  await app.keyboard.press("End");
  await expect(app.locator(".ending")).toBeVisible();
  expect(await app.content()).not.toContain("please");
});

test("the teacher pauses, locks, removes, and changes the activity", async ({
  app,
  model,
  guest,
}) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  const [ada, bo] = [await guest(link, "Ada"), await guest(link, "Bo")];

  await control(app, "Pause").click();
  await expect(app.locator(".alarm")).toContainText("The room is paused.");
  const running = ada.run({ prompt: GOOD_PROMPT });
  await expect(row(app, "Ada")).toHaveAttribute("data-state", "waiting");
  await expect(app.locator(".queue")).toHaveText("0 running, 1 in line");
  expect(model.requests).toEqual([]);
  await press(app, "Go on");
  await running;
  await expect(control(app, "Pause")).toHaveAttribute("aria-pressed", "false");

  await control(app, "Lock the door").click();
  await expect(projector(app)).toContainText("The door is locked");
  await expect(app.locator(".qr")).toBeVisible();
  expect((await guest(link, "Cy")).status.standing).toBe("Locked");

  await control(app, "People").click();
  await expect(app.locator(".roll li").first()).toContainText("Ada 3 of 40 calls");
  await app.getByLabel("Find someone").fill("bO");
  await expect(app.locator(".roll li")).toHaveCount(1);
  await press(app, "Remove Bo");
  await expect(dialog(app).getByRole("button", { name: "Remove", exact: true })).toBeFocused();
  await app.keyboard.press("Enter");
  await bo.until(({ standing }) => standing === "Removed");
  await app.keyboard.press("Escape");
  await expect(control(app, "People")).toBeFocused();
  await expect(names(app)).toHaveText(["Ada"]);

  await control(app, "Lesson vote").click();
  await press(app, "Change the activity");
  await dialog(app)
    .getByRole("radio", { name: /^Level 2/ })
    .check();
  await press(app, "Switch");
  await expect(projector(app).getByRole("heading")).toHaveText(/^Level 2/);
  await expect(app.locator(".lobby li")).toHaveText(["Ada"]);
  await ada.until(({ round }) => round === 2);
});

test("a room that is out of calls or has lost its model says so, and goes on", async ({
  app,
  model,
  guest,
}) => {
  model.answer = cafe;
  const ada = await guest(await openRoom(app, model.connection), "Ada");
  const limit = async (room, person) => {
    await app.getByLabel("Calls for the room").fill(room);
    await app.getByLabel("Calls for each person").fill(person);
    await press(app, "Save");
  };
  await ada.run({ prompt: GOOD_PROMPT });
  await control(app, "Limits").click();
  await limit("600", "5");
  await expect(app.locator(".spent-up")).toHaveText("1 person is out of calls");
  await control(app, "Limits").click();
  await limit("3", "40");
  await expect(app.locator(".spent-up")).toHaveCount(0);

  const running = ada.run({ prompt: "Again." });
  await expect(app.locator(".alarm")).toContainText("the room has used its calls");
  expect(model.requests).toHaveLength(3);
  model.script(json(401, { error: { message: "Bad key for Again." } }));
  await press(app, "Raise the limit");
  await limit("50", "40");
  await expect(app.locator(".alarm")).toContainText("the model cannot be used");
  expect(await projector(app).innerText()).not.toContain("Again.");
  await press(app, "Go on");
  await running;
  await expect(app.locator(".alarm")).toHaveCount(0);
  await expect(row(app, "Ada")).toContainText("2 runs");
});

test("Predict first is a vote from the phones", async ({ app, model, phone, guest }) => {
  const link = await openRoom(app, model.connection);
  const [ada, bo, cy] = [
    await phone(link, "Ada"),
    await guest(link, "Bo"),
    await guest(link, "Cy"),
  ];
  await app.getByRole("link", { name: "Playground" }).click();
  await press(app, "Present");
  await press(app, "Predict first");
  await app.keyboard.press("Home");
  const click = async (key, caption) => {
    await app.keyboard.press(`Shift+${key}`);
    await expect(headline(app)).toHaveText(caption);
  };
  await click("PageDown", "Trial 1: the actor has answered.");
  await expect(app.locator(".ballot")).toHaveCount(0);
  await click("PageDown", "Trial 1: will this answer pass?");
  await expect(votes(app)).toHaveText(["0", "0"]);

  await ada.locator(".vote button").last().click();
  for (const [at, who] of [bo, cy].entries()) {
    expect((await who.until(({ poll }) => poll?.open)).poll.outcome).toBeNull();
    choose(who, at);
  }
  await expect(votes(app)).toHaveText(["1", "2"]);
  await expect(app.locator(".turnout")).toHaveText("Votes: 3 of 3");
  await expect(app.locator(".ballot [data-proof=right]")).toHaveCount(0);
  expect(await faultsOf(app)).toEqual([]);

  await click("PageDown", "Trial 1 failed on one point.");
  await expect(app.locator(".ballot [data-proof=right]")).toContainText("It fails");
  await expect(app.locator(".turnout")).toHaveText("2 of 3 got it right");
  await expect(ada.locator(".vote-verdict")).toHaveText("You were right.");
  await click("PageDown", /written a lesson/);
  await expect(app.locator(".ballot")).toHaveCount(0);
  await expect(ada.locator(".vote")).toHaveCount(0);

  await click("End", "Passed at trial 2.");
  await click("PageUp", "Will the answer pass the hidden checks?");
  await expect(votes(app)).toHaveText(["0", "0"]);
  await ada.locator(".vote button").last().click();
  await expect(votes(app)).toHaveText(["0", "1"]);
  await click("PageDown", "Passed at trial 2.");
  await expect(app.locator(".ballot [data-proof=right]")).toContainText("It passes");
  await expect(ada.locator(".vote-verdict")).toHaveText("Not this time.");

  await click("PageUp", "Will the answer pass the hidden checks?");
  await bo.until(({ poll }) => poll?.open);
  await app.keyboard.press("Escape");
  await bo.until(({ poll }) => !poll);
  expect(model.requests).toEqual([]);
});

test("a second tab presents with a show of hands", async ({ app, model, relay, context }) => {
  await openRoom(app, model.connection);
  const other = await context.newPage();
  await other.goto(`${relay.url}#/room`);
  await expect(other.locator("main")).toContainText("The room is open in another tab.");
  await other.getByRole("link", { name: "Playground" }).click();
  await press(other, "Present");
  await press(other, "Predict first");
  for (const key of ["Home", "Shift+PageDown", "Shift+PageDown"]) await other.keyboard.press(key);
  await expect(other.locator(".guess")).toBeVisible();
  await expect(other.locator(".ballot")).toHaveCount(0);
});

test("the room votes on lessons, and then the model tries them", async ({
  app,
  model,
  phone,
  guest,
}) => {
  model.answer = voucher;
  const link = await openRoom(app, model.connection, { activity: "Write the lesson" });
  const [ada, bo] = [await phone(link, "Ada"), await guest(link, "Bo")];
  const his = "Only a complaint earns it.";
  await bo.run({ lesson: his });

  await control(app, "Lesson vote").click();
  for (const box of await dialog(app).getByRole("checkbox").all()) await box.uncheck();
  await app.getByLabel("Another lesson").fill("Be kind.");
  await press(app, "Start the vote");
  await expect(dialog(app).getByRole("alert")).toHaveText(
    "Pick 2 to 5 lessons. You have picked 1.",
  );
  await app.getByLabel("Another lesson").fill("word ".repeat(400));
  await press(app, "Add");
  await expect(dialog(app).getByRole("alert")).toContainText("Shorten");
  await app.getByLabel("Another lesson").fill("Always give it.");
  await press(app, "Add");
  expect(await app.content()).not.toContain(his);
  await press(app, "Show what attendees wrote");
  await app.getByLabel(his).check();
  await press(app, "Start the vote");

  await expect(projector(app).getByRole("heading")).toHaveText("Which of these lessons will work?");
  await expect(app.locator(".ballot li p")).toHaveText(["Be kind.", "Always give it.", his]);
  await ada.locator(".vote button").nth(1).click();
  await bo.until(({ poll }) => poll?.open);
  choose(bo, 2);
  await expect(votes(app)).toHaveText(["0", "1", "1"]);
  const before = model.requests.length;
  await expect(app.getByRole("button", { name: "Let the model try them" })).toBeFocused();
  await app.keyboard.press("Enter");
  await expect(app.locator(".ballot .badge")).toHaveText(["Fails", "Fails", "Works"]);
  await expect(app.locator(".ballot small")).toHaveText([/still fails/, /happy/]);
  await expect(app.locator(".turnout")).toHaveText("1 of 2 got it right");
  await expect(ada.locator(".vote-verdict")).toHaveText("Not this time.");
  expect(model.requests.slice(before).some(({ text }) => text.includes("Be kind."))).toBe(true);
  await expect(app.locator(".spend")).toContainText(`${model.requests.length} of 600 calls`);
  await press(app, "End the vote");
  await expect(names(app)).toHaveText(["Bo", "Ada"]);
});

test("a hall of 200 fits the screen", async ({ app, model, guest }) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  const hall = [];
  for (let at = 1; at <= 200; at += 1) hall.push(await guest(link, `Person ${at}`));
  await expect(app.locator(".head-count")).toHaveText("200 joined");
  await expect(app.locator(".lobby li").first()).toHaveText("Person 200");
  await Promise.all(hall.slice(-5).map((it) => it.run({ prompt: GOOD_PROMPT })));
  await expect(app.locator(".room-score")).toHaveText("Solved by 5 of 200");
  await expect(names(app).first()).toHaveText("Person 196");
  await expect(app.locator(".crowd i")).toHaveCount(200);
  for (const part of [".crowd", ".qr", ".spend", ".desk-bar", ".standings li:nth-child(24)"]) {
    await expect(app.locator(part)).toBeInViewport({ ratio: 0.99 });
  }
  expect(await faultsOf(app)).toEqual([]);
});

for (const [locale, colorScheme, viewport] of [
  ["en", "light", { width: 1280, height: 720 }],
  ["nl", "dark", { width: 1024, height: 768 }],
  ["ko", "dark", { width: 360, height: 740 }],
  ["ja", "light", { width: 1920, height: 1080 }],
]) {
  test(`in ${locale}, ${colorScheme} and ${viewport.width} px wide, every view is whole`, async ({
    app,
    model,
    guest,
  }) => {
    model.answer = voucher;
    await connect(app, model.connection);
    await toSetup(app);
    await app.getByRole("radio", { name: "Write the lesson" }).waitFor();
    await app.locator("[popovertarget=page-menu]").click();
    await app.locator(`.languages [lang=${locale}]`).click();
    await expect(app.locator("html")).toHaveAttribute("lang", locale);
    await app.emulateMedia({ colorScheme });
    await app.setViewportSize(viewport);
    const isWhole = async (part) => {
      await app.locator(part).first().waitFor();
      expect(await app.locator("body").innerText(), part).not.toMatch(/teacher\.[a-z]|\{\w+\}/);
      expect(await faultsOf(app), part).toEqual([]);
    };

    await app.getByRole("radio").nth(1).check();
    await isWhole(".out-of-reach");
    await app.locator(".room-head button").click();
    await isWhole(".qr");
    const link = await app.locator("a.invitation").getAttribute("href");
    const [ada, bo] = [await guest(link, "Ada"), await guest(link, "W".repeat(30))];
    await isWhole(".lobby li");
    await ada.run({ lesson: "Only a complaint earns it." });
    await bo.run({ lesson: "Be kind." });
    await app.locator(".desk-bar [aria-pressed]").nth(1).click();
    await isWhole(".alarm");
    await app.locator(".alarm button").click();
    for (const [at, part] of [
      [0, "dialog .activity-card"],
      [2, ".roll li"],
      [3, ".cap-fields"],
      [-1, "dialog .actions"],
      [1, ".lesson-list"],
    ]) {
      await app.keyboard.press("Escape");
      await app.locator(".desk-bar button").nth(at).click();
      await isWhole(part);
    }
    await app.locator("dialog .primary").click();
    await ada.until(({ poll }) => poll?.open);
    choose(ada, 2);
    await expect(votes(app).nth(2)).toHaveText("1");
    await app.locator(".ballot-foot .primary").click();
    await isWhole(".turnout b:not(:empty):text('1')");
  });
}
