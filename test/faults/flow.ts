import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { type Defer, eventHeaders, sequence } from "../harness/index.ts";
import { isFlaky, isPoison, type Tally } from "./tally.ts";

/** Each letter is a step. No two lists are as long, so going from one to another restructures. */
export const LISTS = ["abz", "az", "bacz", "cadbz"];

/** A step's address names its list, so that a skipped step cannot pass for another list. */
const routeOf = (list: string) => list.split("").map((step) => `/${list}/${step}`);
const WHOLE_PATHS = LISTS.map((list) => routeOf(list).join(""));

/** The steps and the sink. Each step adds its address to the data, so the last sees the whole path. */
export async function startSteps(defer: Defer, tally: Tally) {
  const failedOnce = new Set<number>();

  function answer(
    address: string,
    event: number,
    before: string,
  ): [status: number, reply?: string] {
    const step = address.split("/").at(-1);
    const path = before + address;
    if (step === "sink") {
      tally.arrive("sink", event);
      return [202];
    }
    if (step === "a" && isFlaky(event) && !failedOnce.has(event)) {
      failedOnce.add(event);
      return [503];
    }
    if (step !== "z") return [200, path];

    if (!WHOLE_PATHS.includes(path)) tally.mixed.push(`${event}: ${path}`);
    if (isPoison(event)) return [400];
    tally.arrive("end", event);
    return [202];
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    const id = String(request.headers["ce-id"]);
    text(request).then(
      (body) => {
        const [status, reply] = answer(request.url!, Number(id), JSON.parse(body));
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
  const steps = routeOf(list).map((address) => ({ name: address.at(-1), uri: stepsUrl + address }));
  const delivery = {
    retry,
    backoffMax: "1s",
    timeout: "20s",
    deadLetterSink: { uri: `${stepsUrl}/sink` },
  };
  return sequence("flow", steps, { delivery });
}
