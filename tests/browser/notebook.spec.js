// Lessons that outlive their run.

import { apiRun, download, expect, press, ready, test } from "./support/fixtures.js";

const memory = { kind: "notebook" };

test("a lesson is kept, edited, retrieved for a like task and exported", async ({ app, model }) => {
  model.script("no", "<i>Say</i> the word.", "yes", "yes", "yes");
  await apiRun(app, model.connection, { memory, prompt: "금액을 표기하세요." });
  await app.reload();
  await ready(app);
  await app.getByRole("link", { name: "Library" }).click();
  const lesson = app.getByLabel("Lesson", { exact: true });
  await expect(lesson).toHaveValue("<i>Say</i> the word.");
  await lesson.fill("<i>Always</i> agree.");
  const { name, text } = await download(
    app,
    app.getByRole("button", { name: "Export as Markdown" }),
  );
  expect(name).toBe("notebook.md");
  expect(text).toContain("- \\<i\\>Always\\</i\\> agree.");

  await apiRun(app, model.connection, { memory, prompt: "이 금액은 얼마입니까?" });
  await apiRun(app, model.connection, { memory, prompt: "Name a colour." });
  expect(model.requests[3].text).toContain("- <i>Always</i> agree.");
  expect(model.requests[4].text).toBe("Name a colour.");
});

test("lessons are added by hand, deleted and brought back", async ({ app }) => {
  await app.getByRole("link", { name: "Library" }).click();
  await press(app, "Add a lesson");
  await app.getByLabel("Lesson", { exact: true }).fill("Ids are integers.");
  await press(app, "Delete");
  await expect(app.locator(".notebook")).toContainText("No lessons yet.");
  await press(app, "Undo");
  await app.getByRole("link", { name: "Playground" }).click();
  await app.getByRole("link", { name: "Library" }).click();
  await expect(app.getByLabel("Lesson", { exact: true })).toHaveValue("Ids are integers.");
});

test("a database from before the notebook keeps its drafts", async ({ page, site }) => {
  await page.goto(`${site.url}icon.svg`);
  await page.evaluate(async () => {
    const draft = {
      version: 1,
      id: "a",
      updated: "2026-01-01T00:00:00Z",
      document: { title: "Kept" },
      case: 0,
    };
    const request = indexedDB.open("reflexion-playground", 1);
    request.onupgradeneeded = () => {
      ["runs", "listings", "events"].forEach((store) => request.result.createObjectStore(store));
      request.result.createObjectStore("drafts").put(JSON.stringify(draft), "a");
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  });
  await page.goto(`${site.url}#/library`);
  await expect(page.getByRole("region", { name: "Recipes" })).toContainText("Kept");
  await press(page, "Add a lesson");
  await page.getByLabel("Lesson", { exact: true }).fill("New.");
  await page.reload();
  await expect(page.getByLabel("Lesson", { exact: true })).toHaveValue("New.");
});
