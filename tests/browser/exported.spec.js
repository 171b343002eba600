// Get code: what it writes is run, and must make the page's requests and reach its verdicts.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { root } from "../../scripts/lib/shell.js";
import { JUDGED_ALIKE, WORDED_ALIKE } from "./support/exported-answers.js";
import { KEY, answerWith, takeRequests, workspace } from "./support/exported.js";
import { test as base, expect, prepare, press, ready } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  tools: ({}, use, info) => use(workspace(info.outputPath("code"))),
});
// One at a time, since the first may have to install the tools.
test.describe.configure({ mode: "default", timeout: 240_000 });

const PROGRAMS = ["python", "typescript"];
const HOSTILE = `"a" 'b' \`touch ran\` $(touch ran) \${HOME} \\n \\ """ */ {"k": {"j": 1}} #} \u2028é😀\nJSON\nend`;

const write = (page, recipe, format) =>
  page.evaluate((given) => window.reflexion.writeRecipe(...given), [recipe, format]);

/** The page's requests and outcomes, case by case. */
async function onPage(page, model, recipe) {
  const results = await page.evaluate(
    async ([recipe, connection]) => {
      const results = [];
      for (const one of recipe.cases ?? [{}]) {
        const run = await window.reflexion.run({ ...recipe, cases: [one] }, connection);
        const outcome =
          run.outcome === "passed" && run.hiddenPassed === false ? "failed" : run.outcome;
        results.push({ outcome, error: run.error });
      }
      return results;
    },
    [recipe, model.connection],
  );
  expect(results.map((it) => it.error).filter(Boolean)).toEqual([]);
  return { outcomes: results.map((it) => it.outcome), requests: takeRequests(model) };
}

/** Runs `recipe` on the page and in each of `formats`. Gives the page's results, and each code. */
async function expectAlike({ app, model, tools }, recipe, formats) {
  const { outcomes, requests } = await onPage(app, model, recipe);
  const codes = {};
  for (const format of formats) {
    codes[format] = await write(app, recipe, format);
    const ran = await tools.run(format, codes[format], model);
    const about = `${format}, ${recipe.strategy}: ${ran.log.slice(0, 1500)}`;
    const keys = new Set(model.requests.map((it) => it.headers.authorization));
    expect.soft(takeRequests(model), about).toEqual(format === "curl" ? [requests[0]] : requests);
    expect.soft([...keys], about).toEqual([`Bearer ${KEY}`]);
    if (format === "curl") continue;
    const told = (it) => (format === "promptfoo" && it !== "passed" ? "failed" : it);
    expect.soft(ran.outcomes, about).toEqual(outcomes.map(told));
    expect.soft(ran.status === 0, about).toBe(outcomes.every((it) => it === "passed"));
  }
  expect(existsSync(join(tools.folder, "ran"))).toBe(false);
  return { outcomes, requests, codes };
}

test("a single try is the same in all four formats", async ({ app, model, tools }) => {
  const tickets = [
    HOSTILE,
    "{{team}} {{env.OPENAI_API_KEY}} {% if %}\n",
    "file://prompt.py",
    "long",
  ];
  const recipe = {
    title: `coding: utf-7\nopen("ran", "w") */ \u2028 $(touch ran)`,
    system: `${HOSTILE} \\{{team}} {{class}}`,
    messages: [
      { role: "user", content: "{{order.items.0}} {{first-name}} {{order}} {{vip}} {{none}}." },
      { role: "assistant", content: '{"team": "sales"}' },
    ],
    prompt: `${HOSTILE}\r\n<{{ticket}}> \${{price}}"\n`,
    strategy: "single",
    structured_output: true,
    roles: {
      actor: {
        model: "tiny",
        temperature: 0.2,
        max_tokens: 50,
        params: { top_p: 0.9, stop: ["`"], chat_template_kwargs: { enable_thinking: false } },
      },
    },
    checks: [
      { type: "is-json", value: { type: "object", required: ["team"] } },
      { type: "json-fields", value: { team: "{{team}}" } },
    ],
    cases: tickets.map((ticket, at) => ({
      vars: {
        ticket,
        team: at === 1 ? "sales" : "billing",
        class: "A",
        "first-name": "Zoë",
        order: { items: ["x"] },
        vip: true,
        none: null,
        price: 1.5,
        'unused "\n': 1,
      },
    })),
  };
  answerWith(model, ({ text }) => {
    return text.includes("<long>") ? { cutOff: '{"team": "billing"}' } : '{"team": "Billing"}';
  });
  const formats = [...PROGRAMS, "curl", "promptfoo"];
  const { outcomes, requests, codes } = await expectAlike({ app, model, tools }, recipe, formats);
  expect(outcomes).toEqual(["passed", "failed", "passed", "incomplete"]);
  expect(requests[0].messages[3].content).toContain(`<${HOSTILE}>`);

  const back = await app.evaluate(
    (text) => window.reflexion.readRecipe(new TextEncoder().encode(text), "promptfooconfig.yaml"),
    codes.promptfoo,
  );
  const again = await onPage(app, model, back.recipe);
  const named = again.requests.map((body) => ({ ...body, model: "tiny" }));
  expect({ ...again, requests: named }).toEqual({ outcomes, requests });
  expect(await tools.typeErrors([codes.typescript])).toBe("");
});

/** It gets a case right once it has had as many requests as the case says, and never sees the label. */
function learner(model) {
  const asked = new Map();
  answerWith(model, ({ body, text }) => {
    if (body.temperature === 0.7) return `Lesson of ${text.length} characters: \`x\` $(y)`;
    const [, name, needed] = /Case (\w+) needs (\d)/.exec(text);
    if (body.temperature === 0.1) {
      const score = text.includes("good") ? 1 : 0.5;
      if (body.messages.length === 1 && name === "b") return "Hard to say.";
      const criteria = ["tone", "Depth"].map((name) => ({ name, reason: "Thin.", score }));
      return JSON.stringify({ criteria, feedback: "Say more.", reason: "Say more.", score });
    }
    // The count starts again with each case, and so for each program.
    if (!asked.has(name)) asked.clear();
    const count = asked.set(name, (asked.get(name) ?? 0) + 1).get(name);
    if (name === "c" && count === 2) return { cutOff: "A good" };
    const answer =
      count >= needed ? "good word" : ["bad word", "bad, long, and wrong"][count > 1 ? 1 : 0];
    return text.includes("step by step") ? `Hm.\n**Final answer:** \\boxed{${answer}}` : answer;
  });
}

const LOOP = {
  system: "Be `brief`.",
  messages: [{ role: "user", content: "Hello" }],
  prompt: `Case {{name}} needs {{needs}}. ${HOSTILE}`,
  strategy: "reflexion",
  stop: { max_trials: 4 },
  memory: { size: 2 },
  roles: { reflector: { temperature: 0.7, model: "large" }, judge: { temperature: 0.1 } },
  checks: [
    { type: "contains-all", value: "{{words}}", weight: 2 },
    { type: "word-count", value: { max: "{{limit}}" } },
    { type: "contains", value: "{{label}}", hidden: true },
  ],
  cases: [
    { vars: { name: "a", needs: 1, words: "good, word", limit: 2, label: "wor" } },
    { vars: { name: "b", needs: 3, words: "good", limit: "3", label: "unseen" } },
    {
      vars: { name: "c", needs: 9, words: ["good", "word"], limit: 2, label: "unseen" },
      checks: [{ type: "starts-with", value: "g" }],
    },
  ],
};

test("a Reflexion loop is the same in Python and TypeScript", async ({ app, model, tools }) => {
  learner(model);
  const { outcomes, requests, codes } = await expectAlike({ app, model, tools }, LOOP, PROGRAMS);
  expect(outcomes).toEqual(["passed", "failed", "failed"]);
  expect(requests.map((it) => it.model).filter((it) => it === "large")).toHaveLength(4);
  expect(JSON.stringify(requests)).not.toContain("unseen");

  // An app imports the loop, and has no label.
  const input = JSON.stringify({ name: "d", needs: 2, words: "good", limit: 2 });
  for (const [format, code] of [
    ["python", `from prompt import solve\nprint(solve(${input}).answer)`],
    [
      "typescript",
      `import { solve } from "./prompt";\nsolve(${input}).then((it) => console.log(it.answer));`,
    ],
  ]) {
    learner(model);
    const used = await tools.run(format, code, model, {}, "app");
    expect(used.log.trim()).toBe("good word");
    expect(takeRequests(model)).toHaveLength(3);
  }

  const firsts = requests.filter((it) => it.messages.at(-1).content.startsWith("Case"));
  const config = await write(app, LOOP, "promptfoo");
  expect(config).toContain("This makes only the first attempt.");
  const ran = await tools.run("promptfoo", config, model);
  expect(ran.outcomes, ran.log).toEqual(["passed", "failed", "failed"]);
  expect(takeRequests(model)).toEqual(firsts);
  const whole = readFileSync(join(root, "crates/export/programs/program.ts"), "utf8");
  expect(await tools.typeErrors([codes.typescript, whole])).toBe("");
});

test("so is every other loop that is carried over", async ({ app, model, tools }) => {
  learner(model);
  const judged = (value) => [{ type: "llm-rubric", value }, LOOP.checks[1]];
  const own = {
    actor: { prompt: "{{task}}\n\nFor {{name}}: {{lessons}} / {{notice}}" },
    reflector: { ...LOOP.roles.reflector, prompt: "Be blunt, {{name}}." },
  };
  const typed = [];
  for (const changes of [
    { strategy: "retry", stop: { max_trials: 4, plateau: 1 } },
    { strategy: "last-attempt", backtrack: true },
    { strategy: "feedback", language: "nl" },
    { strategy: "blind-reflection", show_last_attempt: false, memory: { kind: "summary" } },
    { strategy: "reflexion", actor: "chain-of-thought", roles: own },
    { strategy: "refine", checks: judged(["tone*3", "depth"]), structured_output: true },
    { strategy: "reflexion", checks: judged("Is it {{name}}?"), language: "ko" },
  ]) {
    const { codes } = await expectAlike({ app, model, tools }, { ...LOOP, ...changes }, PROGRAMS);
    typed.push(codes.typescript);
  }
  expect(await tools.typeErrors(typed)).toBe("");
});

test("templates and conversations give the page's text", async ({ app, model, tools }) => {
  answerWith(model, () => "ok");
  const checks = [{ type: "equals", value: "ok" }];
  const plain = {
    strategy: "single",
    checks,
    system: `{# note #}Teams ({{ teams | length }}):\r
{% for team in teams -%}
  {{ loop.index }}. {{ team.name | upper }} <{{ team.open }}>
{% endfor %}
`,
    prompt: `{% if vip %}First! {% endif %}{"a": {"b": {{ tags | tojson }}}} {% raw %}{{x}}{% endraw %}
{{ ticket }} {{ tags | join(", ") }}`,
    cases: [true, false].map((vip) => ({
      vars: { vip, teams: [{ name: "a&b", open: vip }], tags: ["<é>", 1], ticket: "{{vip}}" },
    })),
  };
  const all = [...PROGRAMS, "promptfoo"];
  const { codes } = await expectAlike({ app, model, tools }, plain, all);
  expect(codes.promptfoo).toContain("{% for team in teams %}");

  const rich = {
    ...plain,
    system: "{% if note %}{{ note | truncate(7) }}{% endif %}",
    prompt: `{% for item in cells %}{{ item }};{% endfor %} {{ flag and "on" or "off" }}
{% if flag %}on{% elseif count > 9 %}big {{ count * 2 }}{% endif %} {{ missing | default("none") }}
{% for key, value in order %}{{ key }}={{ value }} {% endfor %}{{ order | dump(2) }} {{ nothing }}
{% set n = cells.length %}{{ "n=" + n }} {{ first-name | lower }} {{ in-stock }} {{ ", ".join(list) }}
{% if "".constructor %}never{% endif %}{{ list[-1] }} {\r
{% if empty %}never{% endif %}{% for row in rows %}{{ row.items }}{% endfor %} \\{{ ${HOSTILE}`,
    cases: ["", "one two three"].map((note) => ({
      vars: {
        note,
        cells: '["a", null, true, [1]]',
        flag: note ? "false" : "yes",
        count: "12",
        order: { id: 7, tags: ["x"] },
        nothing: null,
        "first-name": "Zoë",
        "in-stock": false,
        list: ["p", "q"],
        empty: [],
        rows: [{ items: 3 }],
      },
    })),
  };
  const written = (await expectAlike({ app, model, tools }, rich, all)).codes;
  for (const format of PROGRAMS) expect(written[format]).not.toContain("may give other text");

  const turn = (role, content, more) => ({ role, content, ...more });
  const inputs = [
    [turn("developer", "{% if %}"), turn("user", [{ type: "text", text: "Hi " }])],
    [turn("user", "Hi", { name: "ann" }), turn("assistant", "Well")],
    "Just text ",
  ];
  const cases = inputs.map((input) => ({ vars: { input } }));
  const chat = {
    strategy: "single",
    checks,
    prompt: "{{input}}",
    cases,
    roles: { actor: { model: "tiny" } },
  };
  await expectAlike({ app, model, tools }, chat, [...all, "curl"]);
  const messages = [turn("user", "Hello"), turn("assistant", "Hi")];
  for (const [system, opening] of [
    ["", "{% if %}"],
    ["Rules:\n- Be brief.", "{% if %}\n\nRules:\n- Be brief."],
  ]) {
    const improved = { ...chat, system, messages };
    const { requests } = await expectAlike({ app, model, tools }, improved, [...all, "curl"]);
    expect(requests[0].messages.slice(0, -1)).toEqual([turn("system", opening), ...messages]);
  }
  const failing = { checks: [{ type: "contains", value: "never" }], stop: { max_trials: 2 } };
  const loop = { ...chat, ...failing, strategy: "reflexion", messages, cases: [cases[0]] };
  await expectAlike({ app, model, tools }, loop, PROGRAMS);
});

/** A case for each answer, which the model gives. */
function table(model, rows, changes) {
  const answers = rows.flatMap(([type, value, answers, more]) => {
    return answers.map((answer) => ({ answer, check: { type, value, hidden: false, ...more } }));
  });
  answerWith(model, ({ text }) => answers[/Row (\d+)/.exec(text)[1]].answer);
  const cases = answers.map(({ check }, row) => ({ vars: { row }, checks: [check] }));
  return { prompt: "Row {{row}}", cases, ...changes };
}

test("the checks reach the page's verdicts", async ({ app, model, tools }) => {
  const rows = [...WORDED_ALIKE, ...JUDGED_ALIKE];
  const recipe = table(model, rows, { strategy: "single" });
  const formats = [...PROGRAMS, "promptfoo"];
  const { outcomes, codes } = await expectAlike({ app, model, tools }, recipe, formats);
  for (const [type, , answers] of rows) {
    const own = new Set(outcomes.splice(0, answers.length));
    expect.soft(own, `${type} on ${answers[0]}`).toEqual(new Set(["passed", "failed"]));
  }
  expect(await tools.typeErrors([codes.typescript])).toBe("");
});

test("a loop is told of failures in the page's words", async ({ app, model, tools }) => {
  const recipe = table(model, WORDED_ALIKE, { strategy: "feedback", stop: { max_trials: 2 } });
  const { requests } = await expectAlike({ app, model, tools }, recipe, PROGRAMS);
  expect(JSON.stringify(requests)).toContain("tags[1] is");
});

test("a check that is not carried over never passes", async ({ app, model, tools }) => {
  answerWith(model, () => "def one(): return 1");
  const checks = [
    { type: "python-tests", value: "assert one() == 1" },
    { type: "not-exact-match", value: "two", weight: 0 },
    { type: "python", value: "output.startswith(context['vars']['start'])" },
    { type: "python", value: "{'pass': True}" },
    {
      type: "javascript",
      value: "const { start } = context.vars;\nreturn output.includes(start);",
    },
    { type: "python", value: "len(output) < 3" },
    { type: "python", value: 're.search("o.e", output)' },
    { type: "python", value: "def get_assert(output, context):\n    return math.floor(1.5)" },
    { type: "python", value: "assert len(output) > 3" },
    { type: "javascript", value: "return output.match(/one/);" },
    { type: "javascript", value: "(output) => output.length > 3" },
    { type: "javascript", value: "output.length < 3" },
  ];
  const cases = checks.map((check) => ({ vars: { start: "def" }, checks: [check] }));
  const recipe = { prompt: "Write it.", strategy: "single", cases };
  for (const [format, outcomes] of Object.entries({
    python: "error error passed passed error failed passed passed passed error error error",
    typescript: "error error error error passed error error error error passed passed failed",
    promptfoo:
      "failed failed passed failed passed failed passed passed failed passed failed failed",
  })) {
    const code = await write(app, recipe, format);
    expect(code).toMatch(/never passes: python-tests,\W+not-exact-match/);
    const ran = await tools.run(format, code, model, { PROMPTFOO_PYTHON: tools.python });
    expect(ran.outcomes.join(" "), ran.log).toBe(outcomes);
    expect(ran.status).not.toBe(0);
  }
});

test("a reply that is filtered or empty never passes", async ({ app, model, tools }) => {
  const replies = [{ cutOff: "Well", reason: "content_filter" }, "<think>Hm</think>", "Well"];
  const recipe = table(model, [["not-contains", "sorry", replies]], { strategy: "single" });
  for (const format of [...PROGRAMS, "promptfoo"]) {
    const ran = await tools.run(format, await write(app, recipe, format), model);
    expect(
      ran.outcomes.map((it) => it === "passed"),
      ran.log,
    ).toEqual([false, false, true]);
  }
});

test("every example gives code in each format", async ({ app, tools }) => {
  const folder = join(root, "public/examples");
  const files = readdirSync(folder).map((name) => join(folder, name, "recipe.json"));
  const codes = { python: [], typescript: [], curl: [], promptfoo: [] };
  for (const file of files.filter(existsSync)) {
    for (const [format, all] of Object.entries(codes)) {
      all.push(await write(app, readFileSync(file, "utf8"), format));
    }
  }
  expect(codes.python.length).toBeGreaterThan(5);
  expect(await tools.typeErrors(codes.typescript)).toBe("");
  expect(await tools.importErrors(codes.python)).toBe("");
});

test("a named connection has its own key and server", async ({ app, model, otherModel, tools }) => {
  answerWith(otherModel, () => "yes");
  const roles = { actor: { model: "large", connection: "My lab" } };
  const checks = [{ type: "equals", value: "yes" }];
  const recipe = { prompt: "Say yes.", strategy: "single", checks, roles };
  const own = {
    CONNECTION_MY_LAB_BASE_URL: otherModel.connection.baseUrl,
    CONNECTION_MY_LAB_API_KEY: "key-of-the-lab",
  };
  for (const format of [...PROGRAMS, "curl", "promptfoo"]) {
    const code = await write(app, recipe, format);
    const ran = await tools.run(format, code, model, own);
    expect(ran.status, ran.log).toBe(0);
    const [{ headers, body }] = otherModel.requests.splice(0);
    expect([headers.authorization, body.model]).toEqual(["Bearer key-of-the-lab", "large"]);
    await tools.run(format, code, model, { ...own, CONNECTION_MY_LAB_API_KEY: "" });
    expect(JSON.stringify(otherModel.requests.splice(0))).not.toContain(KEY);
  }
  expect(model.all).toEqual([]);
});

base("the dialog shows, copies and saves the code", async ({ app, model, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const connection = { ...model.connection, apiKey: "a-key-of-the-page" };
  await prepare(app, { connection }, { prompt: "Say <b>yes</b>.", stop: { tokens: 900 } });
  const dialog = app.getByRole("dialog", { name: "Get code" });
  const open = async () => {
    await press(app, "File");
    await press(app, "Get code");
  };
  await open();
  await expect(dialog.getByRole("region", { name: "prompt.py" })).toContainText("Say <b>yes</b>.");
  await expect(dialog.locator("pre")).toHaveCSS("text-align", "start");
  await expect(dialog.locator(".note")).toHaveText("Not carried over: stop.tokens.");
  await expect(dialog.locator(".run-line code")).toHaveText(
    "pip install openai && python prompt.py",
  );
  expect(await faultsOf(app)).toEqual([]);

  for (const [tab, name] of [
    ["curl", "request.sh"],
    ["promptfoo", "promptfooconfig.yaml"],
    ["Python", "prompt.py"],
    ["TypeScript", "prompt.ts"],
  ]) {
    await press(dialog, tab);
    await expect(dialog.getByRole("region", { name })).toContainText("tiny");
    await expect(dialog).not.toContainText(/a-key-of-the-page|127\.0\.0\.1|localhost/);
  }
  const shown = await dialog.getByRole("region", { name: "prompt.ts" }).textContent();
  expect(shown).toContain('process.env.OPENAI_MODEL ?? "tiny"');
  await press(dialog, "Copy");
  await expect(dialog.getByRole("status")).toHaveText("Copied.");
  expect(await app.evaluate(() => navigator.clipboard.readText())).toBe(shown);
  const [saved] = await Promise.all([app.waitForEvent("download"), press(dialog, "Download")]);
  expect(saved.suggestedFilename()).toBe("prompt.ts");
  expect(readFileSync(await saved.path(), "utf8")).toBe(shown);

  await app.reload();
  await ready(app);
  await open();
  await expect(dialog.getByRole("region", { name: "prompt.ts" })).toBeVisible();
  await app.setViewportSize({ width: 360, height: 740 });
  await expect(dialog.getByRole("button", { name: "Copy" })).toBeInViewport();
  expect(await faultsOf(app)).toEqual([]);
  await app.keyboard.press("Escape");
  await expect(dialog).toBeHidden();
});

base("writeRecipe takes YAML, and names what is wrong", async ({ app }) => {
  expect(await write(app, "prompt: Say yes.", "curl")).toContain('"content": "Say yes."');
  await expect(write(app, { prompt: "Hi" }, "pyton")).rejects.toThrow(/pyton.*python/);
  await expect(write(app, { prompt: "{{name}}" }, "python")).rejects.toThrow(/name/);
});
