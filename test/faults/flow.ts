import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { type Defer, eventHeaders, sequence } from "../harness/index.ts";
import { isFlaky, isPoison, type Tally } from "./tally.ts";

/** Each letter is a step. Going from any of these lists to another restructures the flow. */
export const LISTS = ["abz", "baz", "az", "abcz", "cbaz"];

/** The steps and the sink. Each step adds its letter to the data, so the last sees the whole path. */
export async function startSteps(defer: Defer, tally: Tally) {
  const failedOnce = new Set<number>();

  function answer(step: string, event: number, path: string): [status: number, reply?: string] {
    if (step === "sink") {
      tally.arrive("sink", event);
      return [202];
    }
    if (step === "a" && isFlaky(event) && !failedOnce.has(event)) {
      failedOnce.add(event);
      return [503];
    }
    if (step !== "z") return [200, path + step];

    if (!LISTS.includes(path + step)) tally.mixed.push(`${event}: ${path}${step}`);
    if (isPoison(event)) return [400];
    tally.arrive("end", event);
    return [202];
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    const id = String(request.headers["ce-id"]);
    text(request).then(
      (body) => {
        const [status, reply] = answer(request.url!.slice(1), Number(id), JSON.parse(body));
        response
          .writeHead(status, reply ? eventHeaders(id) : {})
          .end(reply && JSON.stringify(reply));
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}

/** `retry` differs between edits, so that each changes the policy even if it keeps the list. */
export function flowOf(stepsUrl: string, list: string, retry: number) {
  const steps = list.split("").map((name) => ({ name, uri: `${stepsUrl}/${name}` }));
  const delivery = {
    retry,
    backoffMax: "1s",
    timeout: "20s",
    deadLetterSink: { uri: `${stepsUrl}/sink` },
  };
  return sequence("flow", steps, { delivery });
}
