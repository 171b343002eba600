// A scripted OpenAI-compatible server on loopback. A turn is a reply's text, or a function that
// writes the response itself.

import { once } from "node:events";
import { text as readAll } from "node:stream/consumers";

import { listen } from "../../../scripts/lib/serve.js";

export const event = (data) =>
  `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
export const delta = (fields) => event({ choices: [{ index: 0, delta: fields }] });
export const finish = (reason = "stop") =>
  event({ choices: [{ index: 0, delta: {}, finish_reason: reason }] });
export const usage = (total) =>
  event({
    choices: [],
    usage: { prompt_tokens: 7, completion_tokens: total - 7, total_tokens: total },
  });
export const DONE = event("[DONE]");
const ENDING = finish() + usage(10) + DONE;

function open(response) {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
}

/** A stream of exactly these pieces. */
export const stream =
  (...pieces) =>
  (response) => {
    open(response);
    response.end(pieces.join(""));
  };

/** The same, a byte at a time. */
export const trickle =
  (...pieces) =>
  async (response) => {
    open(response);
    for (const byte of Buffer.from(pieces.join(""))) {
      response.write(Buffer.of(byte));
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    response.end();
  };

export const json =
  (status, body, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(body));

/** Streams `start` and then waits for `release(rest)`. `aborted` resolves if the page hangs up. */
export function held(start) {
  let arrived;
  const arrival = new Promise((resolve) => (arrived = resolve));
  const turn = (response) => {
    open(response);
    response.write(delta({ content: start }));
    arrived(response);
  };
  turn.arrival = arrival;
  turn.aborted = arrival.then((response) => once(response, "close"));
  turn.release = async (rest) => (await arrival).end(delta({ content: rest }) + ENDING);
  return turn;
}

export async function startModel(serve = listen) {
  const model = {
    turns: [],
    /** Chat requests: `{ headers, body, text }`, where `text` is all the messages. */
    requests: [],
    /** Every request but preflights: `{ url, headers }`. */
    all: [],
    /** Gives the turn for a request once the script has run out. */
    answer: undefined,
    cors: true,
    list: json(200, { data: [{ id: "tiny" }, { id: "large" }] }),
    notFound: json(404, { error: { message: "Not found" } }),
    script: (...turns) => void model.turns.push(...turns),
  };
  const server = await serve(0, "", async (request, response) => {
    if (model.cors) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", "authorization, content-type");
      response.setHeader("access-control-expose-headers", "retry-after");
    }
    const { method, url, headers } = request;
    if (method === "OPTIONS") return response.writeHead(204).end();
    model.all.push({ url, headers });
    if (url === "/v1/models") return model.list(response);
    if (url !== "/v1/chat/completions") return model.notFound(response);

    const body = JSON.parse(await readAll(request));
    model.requests.push({ headers, body, text: body.messages.map((m) => m.content).join("\n") });
    const turn =
      model.turns.shift() ??
      (await model.answer?.(model.requests.at(-1))) ??
      json(400, { error: { message: "The script has run out." } });
    await (typeof turn === "string" ? stream(delta({ content: turn }), ENDING) : turn)(response);
  });
  const connection = { baseUrl: `${server.url}/v1`, model: "tiny" };
  return Object.assign(model, { origin: server.url, connection, close: server.close });
}
