// The loop against real servers. The model is tiny, so these assert on the protocol, not on its wit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { listen } from "../../scripts/lib/serve.js";
import {
  apiRun,
  download,
  expect,
  fillConnection,
  prepare,
  press,
  replies,
  runToEnd,
  test,
} from "./support/fixtures.js";

const shared = process.env.REFLEXION_SHARED;
test.skip(!shared, "needs REFLEXION_SHARED, for its tools/local-model");
test.setTimeout(600_000);

async function startServer(kind) {
  const probe = await listen(0, "", () => {});
  probe.close();
  const args = ["135M", kind, new URL(probe.url).port];
  const server = spawn(join(shared, "tools", "local-model"), args, {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  for await (const line of createInterface(server.stdout)) {
    if (line.startsWith("ready")) {
      const connection = { baseUrl: `${probe.url}/v1`, model: "smollm2:135m" };
      return { connection, stop: () => (server.kill(), exited) };
    }
  }
  throw new Error(`local-model ${args.join(" ")} did not start`);
}

/** Ollama fills its window before it answers, and a large one can outlast the wait for a reply. */
async function inSmallWindow({ baseUrl, model: from }, use) {
  const ask = async (method, path, more) => {
    const body = JSON.stringify({ model: "small-window:latest", ...more });
    expect((await fetch(new URL(path, baseUrl), { method, body })).status).toBe(200);
  };
  await ask("POST", "/api/create", { from, parameters: { num_ctx: 2048 }, stream: false });
  return use("small-window:latest").finally(() => ask("DELETE", "/api/delete"));
}

for (const kind of ["ollama", "llama"]) {
  test.describe(kind, () => {
    let server;
    test.beforeAll(async () => {
      test.setTimeout(900_000);
      server = await startServer(kind);
    });
    test.afterAll(() => server?.stop());

    test("the connection test passes and the model is listed", async ({ app }) => {
      await fillConnection(app, server.connection);
      await press(app, "Test connection");
      await expect(app.locator("[data-diagnosis]")).toHaveAttribute("data-diagnosis", "connected", {
        timeout: 120_000,
      });
      await expect(app.getByLabel("The server's models")).toHaveValue("smollm2:135m");
    });

    test("the loop attempts, checks, reflects and carries the lesson", async ({ app }) => {
      // Greedy decoding and a closed question keep the replies short and whole.
      const role = { temperature: 0, max_tokens: 400 };
      await prepare(app, server, {
        prompt: "What is the capital of France?",
        checks: [{ type: "equals", value: "an answer that no model gives" }],
        stop: { max_trials: 2 },
        show_last_attempt: false,
        roles: {
          actor: role,
          reflector: { ...role, prompt: "Now answer in one word: what is the capital of Italy?" },
        },
      });
      await runToEnd(app, 500_000);
      const record = JSON.parse(
        (await download(app, app.getByRole("button", { name: "Export run" }))).text,
      );
      const call = ["call-started", "call-finished"];
      const attempt = ["trial-started", ...call, "attempted", "checked", "scored"];
      // Which pitfalls are noticed depends on what the model says.
      const types = record.events.map((event) => event.type).filter((type) => type !== "noticed");
      expect(types).toEqual([
        ...attempt,
        ...call,
        "reflected",
        "remembered",
        ...attempt,
        "stopped",
        "finished",
      ]);
      const { lesson } = record.events.find((event) => event.type === "reflected");
      expect(
        record.events.findLast((event) => event.type === "call-started").request.messages[0]
          .content,
      ).toContain(lesson);
      for (const reply of replies({ record })) {
        expect(reply).toMatchObject({
          ending: "complete",
          finish_reason: "stop",
          text: expect.stringMatching(/\S/),
        });
        expect(reply.usage.total).toBe(reply.usage.prompt + reply.usage.completion);
        expect(reply.notices).toBeUndefined();
      }
      await expect(app.locator(".caption")).toHaveText("No pass in 2 trials.");
    });

    test("a prompt that does not fit the context is an error, and no answer", async ({ app }) => {
      const notes = Array.from({ length: 1500 }, (_, at) => `Note ${at} is long.`).join(" ");
      const roles = { actor: { max_tokens: 3 } };
      const run = (model) => apiRun(app, { ...server.connection, model }, { prompt: notes, roles });
      const { model } = server.connection;
      const result = await (kind === "ollama" ? inSmallWindow(server.connection, run) : run(model));
      const cause = kind === "ollama" ? "OLLAMA_CONTEXT_LENGTH" : "context";
      expect(result).toMatchObject({ answer: null, error: expect.stringContaining(cause) });
    });

    test("the cap on tokens makes an incomplete reply", async ({ app }) => {
      const recipe = {
        prompt: "Tell a long story.",
        strategy: "single",
        roles: { actor: { temperature: 0, max_tokens: 3 } },
      };
      const result = await apiRun(app, server.connection, recipe);
      expect(result.outcome).toBe("incomplete");
      expect(replies(result)).toMatchObject([{ ending: "length", usage: { completion: 3 } }]);
    });
  });
}
