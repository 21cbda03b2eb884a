// A durable relay as the libraries' manuals would have it: fastify, `js.publish`, `consume()` and
// `fetch`. It has as many calls under way as the memory relay has connections.
import {
  AckPolicy,
  type JsMsg,
  jetstream,
  jetstreamManager,
  RetentionPolicy,
} from "@nats-io/jetstream";
import { connect, headers as natsHeaders } from "@nats-io/transport-node";
import { fastify } from "fastify";
import { eventHeaders } from "./event-headers.ts";

const CALLS = 64;
const NAME = "events";

const [subscriber = "", servers = ""] = process.argv.slice(2);
const connection = await connect({ servers });
const js = jetstream(connection);
const manager = await jetstreamManager(connection);
await manager.streams.add({ name: NAME, subjects: [NAME], retention: RetentionPolicy.Interest });
await manager.consumers.add(NAME, { durable_name: NAME, ack_policy: AckPolicy.Explicit });

const app = fastify();
app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
app.post<{ Body: Buffer }>("/", async (request, reply) => {
  const headers = natsHeaders();
  for (const [name, value] of Object.entries(eventHeaders(request.headers))) {
    headers.set(name, value);
  }
  await js.publish(NAME, request.body, { headers });
  return reply.code(202).send();
});
console.log(JSON.stringify({ url: await app.listen({ host: "127.0.0.1", port: 0 }) }));

async function deliver(message: JsMsg): Promise<void> {
  const headers = [...(message.headers ?? [])].map(([name, values]) => [name, values.join()]);
  const response = await fetch(subscriber, { method: "POST", headers, body: message.data });
  await response.arrayBuffer();
  if (response.ok) message.ack();
  else message.nak();
}

let calls = 0;
let onRoom: (() => void) | undefined;
const consumer = await js.consumers.get(NAME, NAME);
for await (const message of await consumer.consume()) {
  calls++;
  void deliver(message)
    .catch(() => message.nak())
    .finally(() => {
      calls--;
      onRoom?.();
    });
  if (calls === CALLS) await new Promise<void>((resolve) => (onRoom = resolve));
}
