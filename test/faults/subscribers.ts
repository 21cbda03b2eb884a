import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Defer, eventHeaders } from "../harness/index.ts";
import type { EventTracker } from "./event-tracker.ts";
import { isFlaky, isPoison, isSlow, paddingOf } from "./events.ts";
import { LISTS, pathsOf } from "./manifests.ts";

const WHOLE_TRAILS = LISTS.map((list) => pathsOf(list).join(""));

/** Each step adds its path to the trail, so the last sees the whole way that the event came. */
export interface Data {
  trail: string;
  padding: string;
}

/** The steps, the Triggers' subscribers and the sink. `slowMs` is how long a slow event fails. */
export async function startSubscribers(defer: Defer, tracker: EventTracker, slowMs: () => number) {
  const failedOnce = new Set<number>();
  const failingUntil = new Map<number, number>();

  function fails(name: string, event: number) {
    if (isSlow(event) && (name === "z" || name === "all")) {
      if (!failingUntil.has(event)) failingUntil.set(event, performance.now() + slowMs());
      return performance.now() < failingUntil.get(event)!;
    }
    if (!isFlaky(event) || failedOnce.has(event) || !(name === "a" || name === "paid"))
      return false;
    failedOnce.add(event);
    return true;
  }

  function answer(path: string, event: number, data: Data): [status: number, reply?: Data] {
    const [, group, name = group] = path.split("/");
    if (data.padding !== paddingOf(event)) tracker.altered.add(event);
    if (fails(name, event)) return [503];

    if (LISTS.includes(group)) {
      const trail = data.trail + path;
      if (name !== "z") return [200, { ...data, trail }];
      if (!WHOLE_TRAILS.includes(trail)) tracker.mixed.add(event);
      if (isPoison(event)) return [400];
    }
    tracker.arrive(name, event);
    return [202];
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    const { url = "", headers } = request;
    const id = String(headers["ce-id"]);
    text(request).then(
      (body) => {
        const [status, reply] = answer(url.split("?")[0], Number(id), JSON.parse(body));
        const key = String(headers["idempotency-key"]);
        tracker.historyOf(Number(id)).calls.push({ url, key, status, atMs: Date.now() });
        response
          .writeHead(status, reply ? eventHeaders(id) : {})
          .end(reply && JSON.stringify(reply));
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
