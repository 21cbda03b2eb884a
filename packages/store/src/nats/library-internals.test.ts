import { connect, type Msg, type PublishOptions } from "@nats-io/transport-node";
import { test as base, expect } from "vitest";
import { deferring } from "../../../../test/harness/command.ts";
import { startNats } from "../../../../test/harness/servers.ts";
import { headerBlockOf, outgoingHeaders, sizeOf } from "./library-internals.ts";

/** Publishes a message through a real nats-server, and resolves to it as it was received. */
type RoundTrip = (body: string, options?: PublishOptions) => Promise<Msg>;

const SUBJECT = "orders.new";
const HEADERS = [
  ["ce-id", "1"],
  ["Note", "é"],
  ["ce-id", "2"],
] as const;
const BLOCK = "NATS/1.0\r\nce-id: 1\r\nNote: é\r\nce-id: 2\r\n\r\n";

/* oxlint-disable no-empty-pattern -- vitest reads a fixture's needs from this pattern */
const test = base.extend<{ roundTrip: RoundTrip }>({
  roundTrip: [
    ({}, use) =>
      deferring(async (defer) => {
        const nats = await connect({ servers: (await startNats(defer)).url });
        defer(() => nats.close());
        const received = nats.subscribe(SUBJECT)[Symbol.asyncIterator]();
        await use(async (body, options) => {
          nats.publish(SUBJECT, body, options);
          return (await received.next()).value;
        });
      }),
    { scope: "file" },
  ],
});

test("headers arrive byte for byte, in the order that they were given", async ({ roundTrip }) => {
  const message = await roundTrip("body", { headers: outgoingHeaders(HEADERS) });

  expect(headerBlockOf(message)).toBe(BLOCK);
  expect(message.headers?.values("ce-id")).toEqual(["1", "2"]);
  expect(message.string()).toBe("body");
});

test("a message without headers has no header block", async ({ roundTrip }) => {
  expect(headerBlockOf(await roundTrip("body"))).toBeUndefined();
});

test("headers that nats.js cannot decode can still be read as text", async ({ roundTrip }) => {
  const message = await roundTrip("", { headers: outgoingHeaders([["a b", "1"]]) });

  expect(headerBlockOf(message)).toBe("NATS/1.0\r\na b: 1\r\n\r\n");
});

test("a size counts the subject, the reply subject, the headers and the body", async ({
  roundTrip,
}) => {
  const message = await roundTrip("bodé", { reply: "answer", headers: outgoingHeaders(HEADERS) });

  expect(sizeOf(message)).toBe(Buffer.byteLength(`${SUBJECT}answer${BLOCK}bodé`));
  expect(sizeOf(await roundTrip(""))).toBe(SUBJECT.length);
});
