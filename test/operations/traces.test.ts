import { expect } from "vitest";
import { type Span, startCollector } from "../harness/collector.ts";
import { AWAITING_SINK, attributesOf } from "../harness/events.ts";
import {
  at,
  type Call,
  channel,
  deferring,
  echo,
  eventHeaders,
  ids,
  replying,
  sequence,
  startUp,
  subscription,
  test as base,
  User,
} from "../harness/index.ts";
import { commandWithout } from "../harness/missing-package.ts";

const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
const PARENT_ID = "00f067aa0ba902b7";
const TRACEPARENT = `00-${TRACE_ID}-${PARENT_ID}-01`;

/* oxlint-disable no-empty-pattern -- vitest reads a fixture's needs from this pattern */
const test = base.extend<{
  collector: Awaited<ReturnType<typeof startCollector>>;
  /** Waits for this many spans of the test's own namespace, and returns them as they ended. */
  spans: (count: number) => Promise<Span[]>;
}>({
  collector: [
    ({}, use) => deferring(async (defer) => use(await startCollector(defer))),
    { scope: "file" },
  ],
  mesh: [
    ({ collector }, use) => {
      const env = {
        OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
        OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
        OTEL_EXPORTER_OTLP_HEADERS: "x-team=shop",
        OTEL_SERVICE_NAME: "shop-mesh",
        OTEL_RESOURCE_ATTRIBUTES: "region=north",
        OTEL_BSP_SCHEDULE_DELAY: "20",
      };
      return deferring(async (defer) => use(await startUp(defer, [], { env })));
    },
    { scope: "file" },
  ],
  spans: ({ collector, user }, use) =>
    use(async (count) => {
      const own = () =>
        collector.spans.filter((span) => span.attributes["millrace.namespace"] === user.namespace);
      await expect.poll(() => own().length).toBe(count);
      return own();
    }),
});

const failingOnce = (call: Call) => (call.attempt === 1 ? 503 : echo(call));
const retrying = { delivery: { retry: 1, backoffDelay: "10ms" } };
const tracesOf = (spans: Span[]) => new Set(spans.map(({ traceId }) => traceId));
const headerOf = ({ traceId, spanId }: Span) => `00-${traceId}-${spanId}-01`;

function pick(spans: Span[], name: string, outcome = "delivered") {
  const found = spans.filter(
    (span) => span.name === name && span.attributes["millrace.outcome"] === outcome,
  );
  expect(found).toHaveLength(1);
  return found[0];
}

test("three steps and a retry are one trace, with a span for each attempt", async ({
  user,
  service,
  spans,
  collector,
}) => {
  const steps = [await service(replying), await service(failingOnce), await service()];
  await user.apply(sequence("orders", steps.map(at), retrying));
  await user.send("sequence/orders", "e");

  const all = await spans(4);
  const [first, second, third] = [0, 1, 2].map((step) => pick(all, `sequence/orders ${step}`));
  const failed = pick(all, "sequence/orders 1", "retried");
  expect(tracesOf(all).size).toBe(1);
  expect([first, failed, second, third].map(({ parentSpanId }) => parentSpanId)).toEqual([
    undefined,
    first.spanId,
    first.spanId,
    second.spanId,
  ]);
  expect(all.filter((span) => span.failed)).toEqual([failed]);
  expect(failed.attributes).toEqual({
    "millrace.namespace": user.namespace,
    "millrace.kind": "Subscription",
    "millrace.name": "orders-kn-sequence-1",
    "millrace.flow": "orders",
    "millrace.step": "1",
    "millrace.attempt": 1,
    "millrace.outcome": "retried",
    "millrace.destination": `${steps[1].url}/`,
    "cloudevents.event_id": "e",
    "cloudevents.event_type": "test.event",
    "server.address": "127.0.0.1",
    "http.response.status_code": 503,
    "error.type": "503",
  });

  const calls = steps.flatMap((step) => step.calls);
  expect(calls.map(({ headers }) => headers.traceparent)).toEqual(
    [first, failed, second, third].map(headerOf),
  );
  for (const call of calls) expect(attributesOf(call)).not.toHaveProperty("traceparent");
  expect(first.resource).toMatchObject({ "service.name": "shop-mesh", region: "north" });
  expect(collector.requests[0]).toMatchObject({
    path: "/v1/traces",
    headers: { "x-team": "shop" },
  });
});

test("100 concurrent events keep 100 traces", async ({ user, service, spans }) => {
  const steps = [await service(failingOnce), await service(replying), await service()];
  await user.apply(sequence("orders", steps.map(at), retrying));
  await Promise.all(ids(100).map((id) => user.send("sequence/orders", id)));

  const all = await spans(400);
  expect(tracesOf(all).size).toBe(100);
  for (const id of ids(100)) {
    const own = all.filter(({ attributes }) => attributes["cloudevents.event_id"] === id);
    expect([own.length, tracesOf(own).size]).toEqual([4, 1]);
  }
});

test("fan-out, the sink and a replay stay in the trace, which holds nothing private", async ({
  user,
  service,
  spans,
  collector,
}) => {
  const fussy = await service(({ attempt }) =>
    attempt === 1 ? { status: 400, body: "private-body" } : 202,
  );
  const delivery = { deadLetterSink: at(await service()) };
  await user.apply(
    channel("in"),
    subscription("audit", "in", at(await service())),
    subscription("fussy", "in", { uri: `${fussy.url}/hook?key=private-query` }, { delivery }),
  );
  const headers = { ...eventHeaders("e"), "x-request-id": "private-header" };
  await user.post("channel/in", headers, '"private-data"');
  await spans(3);
  await expect.poll(() => user.must(["describe", "channel/in"])).not.toContain(AWAITING_SINK);
  await user.must(["dead", "replay", "channel/in", "--all"]);

  const all = await spans(4);
  const dead = pick(all, "subscription/fussy", "dead");
  expect(tracesOf(all).size).toBe(1);
  expect(pick(all, "subscription/audit").parentSpanId).toBeUndefined();
  expect(pick(all, "subscription/fussy sink").parentSpanId).toBe(dead.spanId);
  expect(pick(all, "subscription/fussy").parentSpanId).toBe(dead.spanId);
  expect(collector.requests.map(({ body }) => body).join()).not.toContain("private");
});

test("the parent is the header, or else the event's attribute, which is left as it is", async ({
  user,
  service,
  spans,
}) => {
  const receiver = await service();
  await user.apply(channel("in"), subscription("all", "in", at(receiver)));
  const other = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  const sent = {
    unsampled: { traceparent: TRACEPARENT.replace(/01$/, "00") },
    header: { traceparent: TRACEPARENT, tracestate: "shop=1", "ce-traceparent": other },
    attribute: { "ce-traceparent": TRACEPARENT },
    fallback: { traceparent: "junk", "ce-traceparent": TRACEPARENT },
  };
  for (const [id, headers] of Object.entries(sent)) {
    await user.post("channel/in", { ...eventHeaders(id), ...headers });
    await expect.poll(() => receiver.ids).toContain(id);
  }

  const all = await spans(3);
  for (const span of all)
    expect(span).toMatchObject({ traceId: TRACE_ID, parentSpanId: PARENT_ID });
  const [unsampled, header] = receiver.calls.map(({ headers }) => headers);
  expect(unsampled.traceparent).toMatch(new RegExp(`^00-${TRACE_ID}-\\w{16}-00$`));
  expect(header).toMatchObject({ tracestate: "shop=1", "ce-traceparent": other });
  expect(all.map(headerOf)).toContain(header.traceparent);
});

/** Starts an `up` of its own, and resolves once that has delivered one event. */
async function deliverOne(defer, receiver, options) {
  const server = await startUp(defer, [], options);
  const user = new User(server.url);
  await user.apply(channel("in"), subscription("all", "in", at(receiver)));
  await user.send("channel/in", "e");
  await expect.poll(() => receiver.ids).toEqual(["e"]);
  return server.process;
}

test("a stop flushes spans, as protobuf unless told otherwise, and outlasts a hung collector", async ({
  defer,
  service,
}) => {
  const [collector, receiver] = [await startCollector(defer, { hangs: true }), await service()];
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_TIMEOUT: "1000",
    OTEL_BSP_SCHEDULE_DELAY: "600000",
  };
  const process = await deliverOne(defer, receiver, { env });
  expect(collector.requests).toEqual([]);

  expect(await process.stop()).toBe(0);
  const [{ headers, body }] = collector.requests;
  const [, traceId] = String(receiver.calls[0].headers.traceparent).split("-");
  expect(headers["content-type"]).toBe("application/x-protobuf");
  expect(body.toString("hex")).toContain(traceId);
  expect(process.stderr).toContain("traces: spans are being lost");
});

test("a protocol that is not supported is named, and with traces off the SDK is not loaded", async ({
  defer,
  service,
  collector,
}) => {
  const receiver = await service();
  const process = await deliverOne(defer, receiver, {
    command: await commandWithout(defer, "@opentelemetry/sdk-trace"),
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" },
  });
  expect(process.stderr).toMatch(
    /traces are off: OTEL_EXPORTER_OTLP_PROTOCOL is .*grpc.*http\/json/,
  );
  expect(receiver.calls[0].headers).not.toHaveProperty("traceparent");
});

test("each call of a fan-out and each undo has a span, in a trace that outlasts a wait", async ({
  user,
  service,
  collector,
}) => {
  const api = await service(({ path }) => (path === "/ship" ? 422 : 200));
  const call = (name: string) => ({ name, uri: api.url, request: { path: `/${name}` } });
  const charge = { ...call("charge"), undo: { request: { path: "/refund" } } };
  const steps = [
    { name: "checks", parallel: [call("fraud"), charge] },
    { name: "pause", delay: "200ms" },
    call("ship"),
  ];
  await user.apply(sequence("orders", steps, { onFailure: "undo" }));
  await user.send("sequence/orders", "e");

  // On a busy machine the delay can be over before it is scheduled, which makes one span fewer.
  const own = () =>
    collector.spans.filter((span) => span.attributes["millrace.namespace"] === user.namespace);
  await expect
    .poll(() => own().map(({ name }) => name))
    .toContain("sequence/orders ship undo checks/charge");
  const all = own();
  const calls = ["checks fraud", "checks charge", "ship undo checks/charge"].map((name) =>
    pick(all, `sequence/orders ${name}`),
  );
  expect(tracesOf(all).size).toBe(1);
  expect(calls[0].parentSpanId).toBe(pick(all, "sequence/orders checks").spanId);
  expect(calls[2].attributes["millrace.call"]).toBe("undo checks/charge");
  expect(api.calls.map(({ headers }) => headers.traceparent)).toEqual(
    expect.arrayContaining(calls.map(headerOf)),
  );
});
