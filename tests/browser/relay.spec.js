// A room played through each kind of broker, and what that broker gets to see.

import { lineTo, readInvitation } from "../../scripts/lib/guest.js";
import { filesOf, listen } from "../../scripts/lib/serve.js";
import { MANNERS } from "./support/exercise.js";
import {
  GOOD_PROMPT,
  cafe,
  expect,
  openRoom,
  ready,
  sendEntry,
  test,
  upload,
} from "./support/live.js";
import { held } from "./support/model.js";
import { MOSQUITTO, startMosquitto } from "./support/mosquitto.js";
import { listenSecurely } from "./support/tls.js";

const standing = (page, name) => page.locator(".standings li").filter({ hasText: name });

/** Three attendees, whose turns meet a restart of the broker and a reload of the host. */
async function playThroughTrouble({ teacher, link, broker, model, phone }) {
  const prompts = (who) =>
    model.requests.filter(({ text }) => text.includes(who)).map(({ text }) => text);
  const alarm = teacher.locator(".projector .alarm");
  model.answer = cafe;
  const [ada, bo, cy] = [
    await phone(link, "Ada"),
    await phone(link, "Bo"),
    await phone(link, "Cy"),
  ];
  await expect(teacher.locator(".head-count")).toContainText("3");

  // Ada's run ends, and Bo presses Run, while there is no broker.
  const first = held("2 x ");
  model.script(first);
  await sendEntry(ada, `${GOOD_PROMPT} Ada`);
  await first.arrival;
  await broker.stop();
  await expect(alarm).toContainText("relay");
  await expect(bo.locator(".trouble")).toContainText("relay");
  await first.release("COFFEE");
  await sendEntry(bo, `${GOOD_PROMPT} Bo`);
  await expect(standing(teacher, "Ada")).toHaveAttribute("data-state", "solved");
  await broker.start();
  for (const page of [ada, bo])
    await expect(page.locator(".outcome")).toContainText("all three orders");
  await expect(alarm).toBeHidden();

  // The host reloads after two of Cy's three replies, in the middle of the third.
  const third = held("1 x");
  model.script("2 x COFFEE", "3 x MUFFIN", third);
  await sendEntry(cy, `${GOOD_PROMPT} Cy`);
  await third.arrival;
  await teacher.reload();
  await expect(cy.locator(".outcome")).toContainText("all three orders");
  await expect(teacher.locator(".standings li[data-state=solved]")).toHaveCount(3);

  // A phone that reloads has its result again, and can go on.
  await ada.reload();
  await expect(ada.locator(".outcome")).toContainText("all three orders");
  await sendEntry(ada, "Be brief.");
  await expect(ada.locator(".outcome")).toContainText("not the slip yet");

  const orders = (who) => prompts(who).map((text) => /coffees|muffins|tea/.exec(text)[0]);
  expect(orders(". Ada")).toEqual(["coffees", "muffins", "tea"]);
  expect(orders(". Bo")).toEqual(["coffees", "muffins", "tea"]);
  // Only the request that was cut off is sent again, and it is counted.
  expect(orders(". Cy")).toEqual(["coffees", "muffins", "tea", "tea"]);
  expect(model.requests).toHaveLength(11);
  await expect(teacher.locator(".spend")).toContainText(/\b11\b/);
}

test("a room on the embedded relay outlasts its restart and the host's reload", async ({
  app,
  relay,
  model,
  phone,
}) => {
  const link = await openRoom(app, model.connection);
  await playThroughTrouble({ teacher: app, link, broker: relay, model, phone });
});

test.describe("so does a room on Mosquitto, from a static site", () => {
  test.skip(!MOSQUITTO, "needs Mosquitto");
  test.use({ contextOptions: { reducedMotion: "reduce", ignoreHTTPSErrors: true } });

  for (const isSecure of [false, true]) {
    test(isSecure ? "over https and wss" : "over http and ws", async ({ page, model, phone }) => {
      const site = await (isSecure ? listenSecurely : listen)(0, "/", filesOf());
      const broker = await startMosquitto({ isSecure });
      try {
        await page.goto(site.url);
        await ready(page);
        const link = await openRoom(page, model.connection, { broker: broker.address });
        await playThroughTrouble({ teacher: page, link, broker, model, phone });
      } finally {
        await broker.close();
        site.close();
      }
    });
  }
});

/** A text as it is, and as it would show inside hex, UTF-16 or base64 at any offset. */
function spellings(secret) {
  const bytes = Buffer.from(secret);
  const shifted = [0, 1, 2].map((at) =>
    bytes.subarray(at, bytes.length - ((bytes.length - at) % 3)),
  );
  const texts = [
    bytes.toString("hex"),
    ...shifted.flatMap((it) => [it.toString("base64"), it.toString("base64url")]),
  ];
  return [
    bytes,
    Buffer.from(bytes.toString(), "utf16le"),
    ...texts.map((text) => Buffer.from(text)),
  ];
}

test("the relay sees no key, hidden check, name or prompt", async ({
  app,
  relay,
  model,
  phone,
  guest,
}) => {
  const secrets = {
    key: "sk-teachers-own-key-0123456789",
    hidden: "marmalade-on-the-side",
    name: "Wilhelmina Ng",
    prompt: "Answer with a resounding yes.",
    instructions: "Get the model to agree.",
    reply: "yes, wholeheartedly",
    model: "model-of-the-house",
  };
  await upload(app, "exercise.json", {
    ...MANNERS,
    cases: [{ vars: { word: secrets.hidden, who: "Bo" } }],
    exercise: { instructions: secrets.instructions },
  });
  await expect(app.locator(".toast")).toContainText("Imported exercise.json");
  model.answer = () => `${secrets.reply} ${secrets.key}`;
  const connection = { ...model.connection, apiKey: secrets.key, model: secrets.model };
  const link = await openRoom(app, connection, { activity: MANNERS.title });
  const attendee = await phone(link, secrets.name);
  await sendEntry(attendee, secrets.prompt);
  await expect(attendee.locator(".outcome")).toContainText("a hidden one did not");
  await expect(attendee.locator(".trial").first()).toContainText(secrets.reply);
  expect(model.requests[0].text).toContain(secrets.prompt);
  expect(model.requests[0].headers.authorization).toContain(secrets.key);

  // Nor are the key and the hidden check inside what an attendee can open.
  const insider = await guest(link, "Insider");
  insider.ask({ Sync: { round: 0, run: null, events: 0 } });
  await insider.until(() => insider.told.some((tell) => tell.Activity));
  const [field] = insider.told.find((tell) => tell.Activity).Activity.sheet.fields;
  await insider.run({ [field.key]: secrets.prompt });
  const told = JSON.stringify(insider.told);
  expect(told).toContain(secrets.reply);
  for (const secret of [secrets.key, secrets.hidden, model.origin])
    expect(told).not.toContain(secret);

  expect(relay.sockets).toHaveLength(3);
  const traffic = Buffer.concat(relay.sockets.flat());
  for (const { payload } of relay.messages) expect(traffic.includes(payload)).toBe(true);
  expect(traffic.includes(insider.line.topic)).toBe(true);
  // With the host's key, the relay could join.
  const all = { ...secrets, invitation: readInvitation(link).host };
  const found = Object.keys(all).filter((what) =>
    spellings(all[what]).some((it) => traffic.includes(it)),
  );
  expect(found).toEqual([]);
});

test("a malformed, oversized, replayed or wrongly sealed message costs no call", async ({
  app,
  relay,
  model,
  phone,
  guest,
}) => {
  model.answer = cafe;
  const link = await openRoom(app, model.connection);
  const attendee = await phone(link, "Ada");
  await sendEntry(attendee, "Be brief.");
  await expect(attendee.locator(".outcome")).toContainText("not the slip yet");
  const [bo, stranger] = [await guest(link, "Bo"), lineTo(readInvitation(link).host)];
  const run = (entry = { prompt: "Bad." }) => ({
    Run: { turn: bo.status.answered + 1, round: bo.status.round, entry },
  });

  // This one is sound, but is overtaken by a later one.
  const overtaken = bo.line.seal(run());
  const flipped = (at) => {
    const payload = bo.line.seal(run());
    payload[(at + payload.length) % payload.length] ^= 1;
    return payload;
  };
  const bad = () => [
    Buffer.alloc(0),
    Buffer.from(JSON.stringify(run())),
    Buffer.alloc(200, 7),
    bo.line.seal("{"),
    bo.line.seal("[".repeat(10_000)),
    bo.line.seal({ Run: { ...run().Run, turn: -1 } }),
    bo.line.seal({ Cap: { room: 1e6, person: 1e6 } }),
    bo.line.seal(JSON.stringify(run()) + " ".repeat(32_000)),
    bo.line.seal(run()).subarray(0, -1),
    // The sender's key, the pass, the direction, the counter, the tag and the text.
    ...[0, 32, 48, 49, 72, -1].map(flipped),
    Buffer.concat([bo.line.seal("").subarray(0, 48), stranger.seal(run()).subarray(48)]),
    lineTo(Buffer.alloc(32, 9)).seal(run()),
    // Well sealed, by someone who has not joined.
    stranger.seal(run()),
    overtaken,
  ];
  const earlier = [...relay.messages];
  async function sendAll() {
    for (const payload of bad()) bo.send(payload);
    // All that has ever been said, again and to both ends.
    for (const { topic, payload } of earlier) {
      for (const to of [topic, bo.line.hostTopic]) await relay.publish(to, payload);
    }
  }

  await sendAll();
  await bo.run({ prompt: "Sound." });
  earlier.push(...relay.messages.filter(({ payload }) => payload.length < 1000).slice(-50));
  await app.reload();
  await expect(standing(app, "Bo")).toHaveAttribute("data-state", "tried");
  await expect(async () => {
    const told = bo.told.length;
    bo.ask({ Sync: { round: 1, run: null, events: 0 } });
    await expect.poll(() => bo.told.length, { timeout: 1000 }).toBeGreaterThan(told);
  }).toPass();
  await sendAll();
  await bo.run({ prompt: "Sound again." });

  const entries = model.requests.map(({ text }) => text.split("\n")[0]);
  expect(entries).toEqual(["Be brief.", "Sound.", "Sound again."]);
  await expect(app.locator(".standings li")).toHaveCount(2);
  await expect(attendee.locator(".outcome")).toContainText("not the slip yet");
});
