// gepa, on the page's own requests and checks.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { root } from "../lib/shell.js";
import { rightAnswer } from "./task.js";

/** With a cap of 500, a prompt of gepa's was seen to be cut off. */
const PROPOSAL_TOKENS = 1200;

/**
 * gepa looks at its budget between rounds alone, so it ends a little past `budget`.
 * @param {import("./task.js").Task} task
 * @param {{ python: string, budget: number }} options
 * @returns {Promise<{ system: string, calls: number, proposals: string[] }>}
 */
export async function runGepa(task, { python, budget }) {
  const peer = spawn(python, [join(root, "scripts/improve/peer.py")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const texts = (/** @type {number[]} */ part) => part.map((at) => task.cases[at].vars.text);
  const find = (/** @type {string} */ text) => task.cases.findIndex((it) => it.vars.text === text);
  /** @type {string[]} */
  const proposals = [];
  let calls = 0;
  /** @type {Record<string, (question: Record<string, string>) => unknown>} */
  const answers = {
    task: () => ({
      system: task.system,
      learn: texts(task.split.learn),
      choose: texts(task.split.choose),
    }),
    spent: () => calls >= budget,
    act: ({ system, text }) => {
      calls += 1;
      return task.answer({ system }, find(text));
    },
    score: async ({ text, answer }) => {
      const { score, reason } = await task.check(answer, find(text));
      const right = rightAnswer(task.cases[find(text)]);
      const feedback = score === 1 ? "Correct." : `${reason} The right answer is: ${right}`;
      return { score, feedback };
    },
    propose: async ({ prompt }) => {
      calls += 1;
      proposals.push(await task.ask(prompt, PROPOSAL_TOKENS));
      return proposals.at(-1);
    },
  };
  for await (const line of createInterface({ input: peer.stdout })) {
    const question = JSON.parse(line);
    if (question.kind === "done") {
      peer.stdin.end("null\n");
      return { system: question.system, calls, proposals };
    }
    peer.stdin.write(`${JSON.stringify(await answers[question.kind](question))}\n`);
  }
  throw new Error(`gepa gave no prompt. Is it installed for ${python}?`);
}
