// Links and embeds.

import { randomBytes } from "node:crypto";

import {
  RECIPE,
  connect,
  download,
  expect,
  openRecipe,
  press,
  ready,
  runToEnd,
  trial,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { linkIn, linkTo, share, test, textIn } from "./support/share.js";

const task = (page) => page.getByLabel("Task", { exact: true });

test("a pasted link opens beside the reader's draft, and starts nothing", async ({
  app,
  site,
  model,
}) => {
  await openRecipe(app);
  await connect(app, model.connection);
  await task(app).fill("My own work {{note}}");
  const fetched = [];
  app.on("request", (request) => fetched.push(request.url()));
  const checks = [{ type: "javascript", value: "output.length > 1" }];
  const link = linkTo(site, { ...RECIPE, checks });
  await app.goto(link);
  await expect(task(app)).toHaveValue("Say yes.");
  await expect(app).toHaveURL(/#\/playground$/);
  await press(app, "Undo");
  await expect(task(app)).toHaveValue("My own work {{note}}");

  await app.goto(link);
  await expect(task(app)).toHaveValue("Say yes.");
  await task(app).fill("Say yes, now.");
  await app.getByRole("link", { name: "Library" }).click();
  await expect(app.locator(".library li")).toHaveCount(2);
  await app.reload();
  await app.getByRole("link", { name: "Playground" }).click();
  await expect(task(app)).toHaveValue("Say yes, now.");
  expect(model.requests).toEqual([]);
  expect(fetched.filter((url) => url.includes("/sandbox/"))).toEqual([]);
});

test("a run's link holds the whole run, and neither key nor server", async ({
  app,
  model,
  visit,
}) => {
  const apiKey = "sk-test-0123456789abcdef";
  model.script(`no, but ${apiKey}`, "Say <b>it</b>.", "<img src=x onerror=alert(1)> yes");
  await connect(app, { ...model.connection, apiKey });
  await upload(app, "recipe.json", RECIPE);
  await press(app, "Dismiss");
  await runToEnd(app);
  const [recipe, link] = [await share(app), await share(app, "Run")];
  const file = await download(app, app.getByRole("button", { name: "Export run" }));
  expect(textIn(link)).toBe(file.text);
  expect(JSON.parse(textIn(recipe))).toEqual(RECIPE);
  for (const secret of [apiKey, new URL(model.connection.baseUrl).host]) {
    expect(textIn(link)).not.toContain(secret);
  }

  const reader = await visit(link);
  await expect(task(reader)).toHaveValue("Say yes.");
  await reader.getByLabel("Position in the run").press("End");
  await expect(trial(reader, 2)).toContainText("<img src=x onerror=alert(1)> yes");
  await expect(reader.locator(".stage img")).toHaveCount(0);
  expect(model.requests).toHaveLength(3);
});

test("a bad link says what is wrong with it, and changes nothing", async ({ app, site }) => {
  await openRecipe(app);
  await task(app).fill("Mine");
  const good = linkTo(site, RECIPE);
  for (const [link, said] of [
    [good.slice(0, -20), "This link is cut off"],
    [`${good.slice(0, -20)}AAAAAAAAAAAAAAAAAAAz`, "This link is damaged"],
    [good.replace("/open/1.", "/open/2."), "version 2, from a newer"],
    [linkTo(site, " ".repeat(30e6)), "more than the 2 MB"],
    [linkTo(site, { ...RECIPE, "<b>baseUrl</b>": "x" }), "<b>baseUrl</b>"],
  ]) {
    await app.goto(link);
    await expect(app.locator(".toast.bad")).toContainText(said);
    await expect(task(app)).toHaveValue("Mine");
  }
});

test("a short link has a QR code, a long one a warning, and a longer one is a file", async ({
  app,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const dialog = app.getByRole("dialog", { name: "Share" });
  const open = async (bytes) => {
    const description = randomBytes(bytes).toString("hex");
    await upload(app, "recipe.json", { ...RECIPE, description });
    await press(app, "Dismiss");
    await press(app, "Share");
    return description;
  };
  await open(10);
  await press(app, "Copy link");
  await expect(dialog).toContainText("Copied.");
  expect(await app.evaluate(() => navigator.clipboard.readText())).toBe(await linkIn(app));
  expect(await faultsOf(app)).toEqual([]);
  await dialog.getByRole("button", { name: "Show it large" }).click();
  const large = app.locator(".qr-large .qr");
  expect((await large.boundingBox()).height).toBeGreaterThan(app.viewportSize().height - 10);
  await app.keyboard.press("Escape");
  await press(dialog, "Close");

  await open(3000);
  await expect(dialog).toContainText("the file is safer");
  await expect(dialog.locator(".qr")).toHaveCount(0);
  await press(dialog, "Close");

  const description = await open(60_000);
  await expect(dialog).toContainText("too long for a link");
  const file = await download(app, dialog.getByRole("button", { name: "Save as a file" }));
  expect(JSON.parse(file.text)).toEqual({ ...RECIPE, description });
});

test("an embed plays a run with no menus, and stores nothing", async ({ app, site, visit }) => {
  await press(app, "Share");
  await press(app.getByRole("dialog"), "Run");
  await app.getByText("Embed in a slide").click();
  const html = await app.getByLabel("HTML", { exact: true }).inputValue();

  const course = await visit(html.match(/src="(.*?)"/)[1]);
  await course.goto(`${site.url}examples/index.json`);
  await course.setContent(html);
  const frame = course.frameLocator("iframe");
  await frame.getByLabel("Position in the run").press("End");
  await expect(frame.locator(".result")).toContainText("Passed");
  await expect(frame.locator(".top, .toolbar, .recipe").filter({ visible: true })).toHaveCount(0);
  await expect(frame.getByRole("link", { name: "Open in Reflexion" })).toHaveAttribute(
    "href",
    await linkIn(app),
  );

  await course.goto(linkTo(site, RECIPE).replace("/open/", "/embed/"));
  await task(course).fill("Edited in an embed");
  const stored = async () => [
    localStorage.length,
    sessionStorage.length,
    await indexedDB.databases(),
  ];
  expect(await course.evaluate(stored)).toEqual([0, 0, []]);
  await expect(course.locator(".storage-warning .note")).toHaveCount(0);
  expect(await faultsOf(course)).toEqual([]);

  await course.goto(`${site.url}#/library`);
  await expect(course.locator(".library .empty").first()).toBeVisible();
  await ready(course);
});

test("a recipe's link leaves out the documents that it no longer uses", async ({ app }) => {
  const documents = [{ title: "Diary", text: "Dear diary." }];
  for (const [kind, isHeld] of Object.entries({ own: true, bundled: false })) {
    await upload(app, "recipe.json", { ...RECIPE, actor: "react", sources: { kind, documents } });
    await press(app, "Dismiss");
    expect(textIn(await share(app)).includes("Dear diary."), kind).toBe(isHeld);
  }
});

test("an embedded run can be presented", async ({ app, visit }) => {
  const embed = await visit((await share(app, "Run")).replace("#/open/", "#/embed/"));
  await press(embed, "Present");
  await expect(embed.locator(".present")).toBeFocused();
  await embed.keyboard.press("PageDown");
  await expect(embed.locator("main.present")).toContainText("Trial 1: the actor has answered.");
  await press(embed, "Leave the presentation");
  await expect(embed.locator(".transport")).toBeVisible();
});
