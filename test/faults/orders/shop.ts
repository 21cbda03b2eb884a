import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Defer } from "../../harness/index.ts";
import { needsRetry, refusalOf } from "./flow.ts";
import { idOf, type OrderRecord } from "./record.ts";

/** Later than a late approval, so that most runs have to wait at `until`. */
const CLEARS_IN_MS = 2_500;

/** The API that the order flow calls. Like a real one, it answers a repeat as it did the first call. */
export async function startShop(defer: Defer, records: Map<number, OrderRecord>) {
  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    const [, order, ...path] = request.url!.split("/");
    const [record, name] = [records.get(Number(order))!, path.join("/")];
    text(request).then(
      (body) => {
        const status = statusOf(record, name);
        const key = String(request.headers["idempotency-key"]);
        record.calls.push({ name, key, status, atMs: Date.now(), body });
        if (name === "charge") record.clearsAtMs ??= Date.now() + CLEARS_IN_MS;
        const clearsAt = record.clearsAtMs && new Date(record.clearsAtMs);
        response
          .writeHead(status, { "content-type": "application/json" })
          .end(JSON.stringify({ id: idOf(name), clearsAt }));
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function statusOf({ order, calls }: OrderRecord, name: string) {
  if (name === refusalOf(order)) return 422;
  const isFirst = !calls.some((call) => call.name === name);
  const isFlaky = name === "fraud" || name === "undo/quote";
  return isFlaky && isFirst && needsRetry(order) ? 503 : 200;
}
