import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Answer, Send } from "@millrace/api";

/** The gateway sends progress lines during long work, so it is never silent for this long. */
const SILENCE_MS = 300_000;

/** Sends a request with `node:http`, because `fetch` takes longer to load than most commands run. */
export async function sendByNode(
  ...[url, { method, headers, body, signal }]: Parameters<Send>
): Promise<Answer> {
  const { request } = await (/^https:/i.test(url) ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const sending = request(url, { method, headers, signal, timeout: SILENCE_MS });
    sending.on("response", (response) => resolve(answerOf(response))).on("error", reject);
    sending.on("timeout", () => sending.destroy(new Error("it has stopped answering")));
    // With a text body, Node would write the headers as UTF-8 too, and they are bytes already.
    sending.end(typeof body === "string" ? Buffer.from(body) : body);
  });
}

function answerOf(response: IncomingMessage): Answer {
  return {
    status: response.statusCode ?? 0,
    headers: { get: (name) => response.headers[name]?.toString() ?? null },
    text: () => text(response),
    body: {
      getReader() {
        const chunks = response[Symbol.asyncIterator]();
        return { read: () => chunks.next(), cancel: async () => response.destroy() };
      },
    },
  };
}
