// A model on loopback, as the benchmarks need one.

import { listen } from "../lib/serve.js";

/** @param {import("node:http").RequestListener} reply */
export function serveModel(reply) {
  return listen(0, "/v1", (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", "content-type");
    response.setHeader("access-control-max-age", "3600");
    if (request.method === "OPTIONS") return void response.writeHead(204).end();
    response.setHeader("content-type", "text/event-stream");
    reply(request, response);
  });
}

/**
 * An event of the stream.
 * @param {string} content
 * @param {number} [tokens] the length of the whole reply, if this is its end
 */
export function chunk(content, tokens) {
  const choices = [{ index: 0, delta: { content }, finish_reason: tokens ? "stop" : null }];
  const usage = tokens && {
    prompt_tokens: 20,
    completion_tokens: tokens,
    total_tokens: tokens + 20,
  };
  return `data: ${JSON.stringify({ choices, usage })}\n\n${tokens ? "data: [DONE]\n\n" : ""}`;
}
