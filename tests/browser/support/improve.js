// A task with two conventions that its prompt leaves out, and a scripted model that can learn them.

import { runImprove } from "../../../scripts/lib/improve.js";
import { connect } from "./fixtures.js";

/** Each case has a number of its own, which stands in its input and in both of its labels. */
export const numberOf = (place) => String(7100 + place);

export const orders = (count = 40) => ({
  title: "Read an order",
  system: "Reply with JSON that has the keys code and item.",
  prompt: "{{text}}",
  roles: { reflector: { model: "writer" } },
  compare: { strategies: ["single"] },
  cases: Array.from({ length: count }, (_, place) => numberOf(place)).map((number) => ({
    vars: { text: `Send lamp${number} under reference ${number}.` },
    checks: [{ type: "json-fields", value: { code: `R-${number}`, item: `desk lamp${number}` } }],
  })),
});

export const RULES = {
  near: "Start the code with the letter R.",
  code: "Start the code with the letter R and a hyphen.",
  useless: "Take great care over the item.",
  item: "Put the word desk before the item.",
};

export const isProposal = ({ body }) => body.model === "writer";

/** The proposer's first rule for the code is a near miss, and its first for the item does nothing. */
export function learner(request) {
  const { text, body } = request;
  if (isProposal(request)) {
    const isForCode = text.trim().split("\n").at(-1).includes('"code"');
    const [first, second] = isForCode ? [RULES.near, RULES.code] : [RULES.useless, RULES.item];
    return text.includes(first) ? second : first;
  }
  const [told, number] = [body.messages[0].content, body.messages.at(-1).content.match(/\d+/)[0]];
  const start = told.includes("hyphen") ? "R-" : told.includes("letter R") ? "R" : "";
  const item = told.includes("word desk") ? "desk lamp" : "lamp";
  return JSON.stringify({ code: start + number, item: item + number });
}

/** Makes an Improve in a browser context of its own, and serves it to `page` as the bundled one. */
export async function serveRecording(page, site, model) {
  const context = await page.context().browser().newContext({ serviceWorkers: "block" });
  const maker = await context.newPage();
  await maker.goto(`${site.url}#/library`);
  model.answer = learner;
  await connect(maker, model.connection);
  const text = await runImprove(maker, orders());
  await context.close();
  await page.route("**/learn/improve/recording.json", (route) => route.fulfill({ body: text }));
  await page.route("**/learn/improve/provenance.json", (route) =>
    route.fulfill({ json: { runs: [{}, {}] } }),
  );
  return JSON.parse(text);
}
