// What the agents search, their forms, and the household in Compare.

import { listen } from "../../scripts/lib/serve.js";
import { prepareComparison, runComparison } from "./support/compare.js";
import {
  expect,
  prepare,
  press,
  ready,
  runToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const ASKS = { actor: "react", strategy: "single", checks: [{ type: "exact-match", value: "x" }] };
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const openSources = (page) => page.getByText("Sources to search").click();

test("the person's files are searched in Korean and Japanese, and a bad one loses no other", async ({
  app,
  model,
}) => {
  model.script(
    "Action: Search[등대를 세운 사람]",
    "Action: Search[橋を架けた人]",
    "Action: Finish[x]",
  );
  await prepare(app, model, ASKS);
  await openSources(app);
  await app.getByLabel("Search in").selectOption("My files");
  await app
    .locator(".fold input[type=file]")
    .setInputFiles([
      file("a.md", "# <b>바람섬</b>\n\n바람섬의 등대는 한도윤이 세웠다."),
      file("scan.txt", "%PDF-1.7"),
      file("霧谷.txt", "霧谷の橋は森田が架けた。"),
    ]);
  await expect(app.locator(".toast")).toContainText("scan.txt");
  await upload(app, "dropped.md", "Dropped on the page.");
  await expect(app.getByText("3 documents.")).toBeVisible();
  await runToEnd(app);
  expect(model.requests[1].body.messages.at(-1).content).toContain("한도윤");
  expect(model.requests[2].body.messages.at(-1).content).toContain("森田");

  await app.reload();
  await ready(app);
  await openSources(app);
  await press(app, "Read the articles");
  const titles = app.getByRole("dialog").locator("summary b");
  await expect(titles).toHaveText(["<b>바람섬</b>", "霧谷", "dropped"]);
  expect(await faultsOf(app)).toEqual([]);
  await titles.nth(1).click();
  await press(app, "Remove this document");
  await expect(app.getByText("2 documents.")).toBeVisible();
  await press(app, "Undo");
  await expect(app.getByText("3 documents.")).toBeVisible();
});

test("the bundled articles can be read and filtered", async ({ app, model }) => {
  await prepare(app, model, ASKS);
  await openSources(app);
  await press(app, "Read the articles");
  const titles = app.getByRole("dialog").locator("summary b");
  await expect(titles).toHaveCount(44);
  await app.getByLabel("Find by a word").fill("PIMBO");
  await expect(titles).toHaveText(["Joren Halvik"]);
});

test("Wikipedia is asked without the key, and a search that fails can be continued", async ({
  app,
  model,
  context,
}) => {
  const asked = [];
  const pages = [{ index: 1, title: "Zwolle", extract: "Zwolle ligt aan de IJssel." }];
  const wikipedia = await listen(0, "", (request, response) => {
    asked.push(request);
    response.writeHead(asked.length === 1 ? 503 : 200, { "access-control-allow-origin": "*" });
    response.end(JSON.stringify({ query: { pages } }));
  });
  await context.route("https://nl.wikipedia.org/**", async (route) => {
    const { pathname, search } = new URL(route.request().url());
    await route.fulfill({
      response: await route.fetch({ url: wikipedia.url + pathname + search }),
    });
  });
  model.connection.apiKey = "sk-only-for-the-model";
  model.script("Action: Search[Zwolle & rivier]", "Action: Finish[x]");
  await prepare(app, model, ASKS);
  await openSources(app);
  await app.getByLabel("Search in").selectOption("Wikipedia");
  await app.getByLabel("Language code").fill("nl");
  await runToEnd(app);
  await expect(app.locator(".result")).toContainText("Wikipedia answered with status 503.");
  await app.locator(".result .primary").click();
  await expect(trial(app, 1).locator(".observation").first()).toContainText("aan de IJssel");
  await expect.poll(() => model.requests.length).toBe(2);
  expect(new URLSearchParams(asked[1].url).get("gsrsearch")).toBe("Zwolle & rivier");
  expect(JSON.stringify(asked.map(({ url, headers }) => [url, headers]))).not.toContain("sk-only");
  wikipedia.close();
});

test("an agent is set up in the forms alone", async ({ app, model }) => {
  model.answer = () => "Action: look";
  await prepare(app, model, { strategy: "single" });
  await app.getByLabel("Way of answering").selectOption("Researcher");
  await expect(app.getByLabel("Rounds of search")).toBeVisible();
  await app.locator(".check .entry").click();
  await app.getByLabel("Type of check").selectOption("Household task");
  await expect(app.getByLabel("Way of answering")).toHaveValue("react");
  await expect(app.getByLabel("Rounds of search")).toHaveCount(0);
  await app.getByLabel("Kind of task").selectOption("Cool");
  await app.getByLabel("Places").fill("99");
  await expect(app.locator(".check")).toContainText("from 4 to 10");
  await app.getByLabel("Places").fill("5");
  await app.getByLabel("Actions at most").fill("2");
  await app.getByText("Actor: prompt and model").click();
  await app.getByLabel("Prompt for the household").fill("My own words. {{task}} {{room}}");
  await runToEnd(app);
  await expect(app.locator(".place")).toHaveCount(5);
  expect(model.requests.map(({ text }) => /My own words.*cool the/s.test(text))).toEqual([
    true,
    true,
  ]);
});

test("Compare charts the household's failures by class and by trial", async ({ app, model }) => {
  model.answer = ({ text }) => {
    if (text.includes("Write a lesson")) return "LESSON";
    return text.includes("LESSON") ? "Action: look" : "Action: put owl on moon";
  };
  await prepareComparison(app, model, {
    title: "Chores",
    prompt: "Do it.",
    actor: "react",
    stop: { max_trials: 2 },
    checks: [{ type: "household", value: { seed: "{{seed}}" } }],
    cases: [1, 2].map((seed) => ({ vars: { seed } })),
  });
  await runComparison(app, 6);
  const tips = await app
    .getByRole("img", { name: "Why household tasks failed" })
    .locator("title")
    .allTextContents();
  expect(tips.filter((tip) => tip.startsWith("Reflexion") && tip.endsWith("2 of 2."))).toEqual([
    "Reflexion, trial 1. Hallucination: 2 of 2.",
    "Reflexion, trial 2. Inefficient planning: 2 of 2.",
  ]);
  // A seed is no expected answer.
  await expect(app.locator("main")).not.toContainText("steer");
});
