import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { convertManifest } from "./index.ts";

const MESSAGING = "messaging.knative.dev/v1";
const FLOWS = "flows.knative.dev/v1";
const uri = "http://localhost:9000";

function resource(apiVersion, kind, spec, metadata = {}) {
  return { apiVersion, kind, metadata: { name: "orders", ...metadata }, spec };
}
const channel = (spec, metadata = {}) => resource(MESSAGING, "Channel", spec, metadata);
const sequence = (spec) => resource(FLOWS, "Sequence", spec);
const parallel = (spec) => resource(FLOWS, "Parallel", spec);
const endpoint = (spec) => resource("millrace.dev/v1", "Endpoint", spec);
const step = (fields) => sequence({ steps: [fields] });
const delivery = (fields) => channel({ delivery: fields });
const source = { apiVersion: MESSAGING, kind: "Channel", name: "in" };
const subscription = (spec) =>
  resource(MESSAGING, "Subscription", { channel: source, subscriber: { uri }, ...spec });

function valid(document) {
  const conversion = convertManifest(document, "default");
  if (conversion.kind !== "valid") throw new Error(JSON.stringify(conversion));
  return conversion;
}

function errorsOf(document, namespace = "default") {
  const conversion = convertManifest(document, namespace);
  return conversion.kind === "invalid" ? conversion.errors.map(({ message }) => message) : [];
}

describe("conversion", () => {
  const kafka = { apiVersion: "messaging.knative.dev/v1beta1", kind: "KafkaChannel" };
  const service = { apiVersion: "serving.knative.dev/v1alpha1", kind: "Service", name: "a" };

  test.each([
    ["an empty spec", channel(null), channel({}), []],
    ["null fields", delivery({ retry: null }), delivery({}), []],
    ["a quoted number", delivery({ retry: "3" }), delivery({ retry: 3 }), []],
    ["a duration", delivery({ timeout: "PT1M" }), delivery({ timeout: "PT1M" }), []],
    ["an empty reply", subscription({ reply: {} }), subscription({}), []],
    ["a subscriber step", step({ subscriber: { uri } }), step({ uri }), []],
    ["a bare name", step({ ref: "a", uri: "/x" }), step({ ref: { name: "a" }, uri: "/x" }), []],
    ["a Service", step({ ref: service }), step({ ref: service }), []],
    ["a ref to a KafkaChannel", step({ ref: { ...kafka, name: "in" } }), step({ ref: source }), []],
    [
      "a KafkaChannel source",
      subscription({ channel: { ...source, ...kafka } }),
      subscription({}),
      [],
    ],
    [
      "a ref to a flow's child",
      step({ ref: { kind: "Channel", name: "a-kn-sequence-1" } }),
      step({ ref: { ...source, name: "a-kn-sequence-1" } }),
      [],
    ],
    ["an Endpoint", endpoint({ url: "https://[::1]/x" }), endpoint({ url: "https://[::1]/x" }), []],
    [
      "a KafkaChannel",
      resource(kafka.apiVersion, kafka.kind, { numPartitions: 3 }),
      channel({}),
      ["spec.numPartitions has no meaning in Millrace and is ignored"],
    ],
    [
      "a template",
      channel({ channelTemplate: { ...kafka, spec: { delivry: {}, delivery: { retry: 1 } } } }),
      channel({
        channelTemplate: {
          apiVersion: MESSAGING,
          kind: "Channel",
          spec: { delivery: { retry: 1 } },
        },
      }),
      [expect.stringMatching(/^spec.channelTemplate.spec.delivry .* did you mean "delivery"/)],
    ],
    [
      "audience and address",
      step({ ref: { name: "a", address: "https" }, audience: "b" }),
      step({ ref: { name: "a" } }),
      [expect.stringContaining("[0].audience"), expect.stringContaining("[0].ref.address")],
    ],
    [
      "a uri without a scheme",
      parallel({ branches: [{ filter: { uri: "localhost:9000" }, subscriber: { uri } }] }),
      parallel({ branches: [{ filter: { uri }, subscriber: { uri } }] }),
      [`spec.branches[0].filter.uri has no scheme; reading it as "${uri}"`],
    ],
    [
      "an export",
      {
        ...channel({ subscribers: [{ uid: "1" }] }, { uid: "2", generation: 4, finalizers: ["f"] }),
        status: { conditions: [] },
      },
      channel({}),
      [],
    ],
    [
      "labels and annotations",
      channel({}, { labels: { "a.b/c": "" }, annotations: { "A.b/c": "any text" } }),
      channel({}, { labels: { "a.b/c": "" }, annotations: { "A.b/c": "any text" } }),
      [],
    ],
  ])("%s", (_name, written, want, wantWarnings) => {
    const { manifest, warnings } = valid(written);
    expect(manifest).toStrictEqual({
      ...want,
      metadata: { ...want.metadata, namespace: "default" },
    });
    expect(warnings.map(({ message }) => message)).toEqual(wantWarnings);
    expect(valid(manifest)).toStrictEqual({ kind: "valid", manifest, warnings: [] });
  });

  test("keeps a written namespace and checks the default one", () => {
    expect(valid(channel({}, { namespace: "shop" })).manifest.metadata.namespace).toBe("shop");
    expect(errorsOf(channel({}), "Shop")).toEqual([expect.stringContaining("metadata.namespace")]);
  });
});

describe("one mistake gives one error", () => {
  const named = { name: "a", uri };

  test.each([
    [[], "the manifest must be a mapping"],
    [{ apiVersion: FLOWS, Kind: "Sequence" }, 'Kind is not a field; did you mean "kind"?'],
    [{ kind: "Channel" }, `apiVersion is required, as in "apiVersion: ${MESSAGING}"`],
    [resource(FLOWS, "Sequense"), 'did you mean "Sequence"?'],
    [resource("millrace.dev/v1", "Endpoints"), 'did you mean "Endpoint"?'],
    [resource("sources.knative.dev/v1", "PingSorce"), 'did you mean "PingSource"?'],
    [resource(MESSAGING, "Sequence"), `apiVersion must be "${FLOWS}"`],
    [resource("flows.knative.dev/v2", "Sequence"), 'unknown version "v2"'],
    [resource(MESSAGING, "Choice"), 'it is now "Parallel"'],
    [{ ...channel({}), metadata: null }, "metadata.name is required"],
    [channel({}, { name: "My_Channel" }), "metadata.name must be lower-case"],
    [channel({}, { name: "a".repeat(254) }), "limit of 253 characters"],
    [channel({}, { namespace: "a.b" }), "metadata.namespace must be lower-case"],
    [channel({}, { name: "a-kn-sequence-0" }), "flows give to their children"],
    [channel({}, { name: "a-kn-parallel" }), "flows give to their children"],
    [channel({}, { name: "a-kn-parallel-filter-2-r3" }), "flows give to their children"],
    [channel({}, { labels: { version: 1 } }), "must be text, not 1; put it in quotes"],
    [channel({}, { labels: { "a b": "c" } }), 'metadata.labels["a b"] is not a valid key'],
    [channel({}, { labels: { a: "b c" } }), "metadata.labels.a must be at most 63"],
    [channel({}, { annotations: { a: "é".repeat(140_000) } }), "limit of 256 KiB"],
    [channel({ subscribers: [] }), "spec.subscribers is written by the server"],
    [channel({ provisioner: {} }), 'write "channelTemplate"'],
    [channel({ numPartitions: 1 }), "spec.numPartitions is not a field"],
    [channel(JSON.parse('{"__proto__": {}}')), "spec.__proto__ is not a field"],
    [channel({ constructor: 1 }), "spec.constructor is not a field"],
    [delivery({ retyr: 1 }), 'spec.delivery.retyr is not a field; did you mean "retry"?'],
    [delivery({ retry: -1 }), "retry must be a whole number from 0"],
    [delivery({ retry: 1.5 }), "retry must be a whole number from 0"],
    [delivery({ retry: "1.000" }), "retry must be a whole number from 0"],
    [delivery({ backoffPolicy: "Linear" }), 'did you mean "linear"?'],
    [delivery({ backoffDelay: 5 }), "needs a unit: write 5s for seconds or 5ms"],
    [delivery({ backoffDelay: "-PT1S" }), "must be a duration"],
    [delivery({ backoffMax: "366d" }), "must be at most 365 days"],
    [delivery({ timeout: "PT0S" }), "timeout must be above zero"],
    [delivery({ deadLetterSink: {} }), 'deadLetterSink needs a "ref" or a "uri"'],
    [subscription({ subscriber: null, reply: { uri } }), "spec.subscriber is required"],
    [subscription({ subscriber: null, subscribr: { uri } }), 'did you mean "subscriber"?'],
    [subscription({ subscriber: { dnsName: uri } }), 'retired spelling; write "uri"'],
    [subscription({ reply: { channel: source } }), 'directly under "reply"'],
    [subscription({ reply: source }), 'belongs inside "ref"'],
    [subscription({ channel: { ...source, namespace: "default" } }), "must be left out"],
    [subscription({ channel: { ...source, kind: "Sequence" } }), "kind must be Channel, "],
    [sequence({ steps: [] }), "spec.steps must not be empty"],
    [sequence({ steps: { uri } }), 'start each item with "- "'],
    [sequence({ steps: [null] }), "spec.steps[0] must be a mapping, not empty"],
    [sequence({ steps: Array.from({ length: 101 }, () => ({ uri })) }), "limit of 100 items"],
    [sequence({ steps: [named, named] }), 'spec.steps[1].name "a" is taken by item [0]'],
    [parallel({ branches: [{ filter: { uri } }] }), "spec.branches[0].subscriber is required"],
    [step({ name: "12", uri }), "must not be all digits"],
    [step({ url: uri }), 'did you mean "uri"?'],
    [step({ uri, retry: 1 }), 'put retry under "delivery"'],
    [step({ uri, subscriber: { uri } }), "keep one"],
    [step({ ref: 5 }), "ref must be a name or a mapping, not 5"],
    [step({ ref: "A" }), "ref must be lower-case"],
    [step({ ref: { nme: "a" } }), 'ref.nme is not a field; did you mean "name"?'],
    [step({ ref: { apiVersion: FLOWS, name: "a" } }), "a ref without a kind"],
    [step({ ref: { ...source, apiVersion: FLOWS } }), `apiVersion must be "${MESSAGING}"`],
    [step({ ref: "a", uri }), "must be relative beside a ref"],
    [step({ ref: "a", uri: "//example.com" }), "must be relative beside a ref"],
    [step({ ref: source, uri: "/x" }), "cannot stand beside a ref to a Channel"],
    [step({ uri: "" }), "uri is empty"],
    [step({ uri: "/x" }), "valid host and port"],
    [step({ uri: "9000" }), "valid host and port"],
    [step({ uri: "http:/localhost" }), "valid host and port"],
    [step({ uri: "http//localhost" }), "valid host and port"],
    [step({ uri: "http://localhost:99999" }), "valid host and port"],
    [step({ uri: "http://$HOST/" }), "valid host and port"],
    [step({ uri: "http://localhost/a b" }), 'holds the character " "'],
    [step({ uri: "ftp://localhost" }), "must be an http or https URL"],
    [step({ uri: `${uri}/${"a".repeat(2048)}` }), "limit of 2048 characters"],
    [endpoint({ url: "localhost:9000" }), `needs its scheme, as in "${uri}"`],
    [step({ ref: { kind: "Trigger", name: "a" } }), 'not "Trigger"'],
  ])("%#: $1", (document, want) => {
    expect(errorsOf(document)).toEqual([expect.stringContaining(want)]);
  });
});

test("reports separate mistakes together, each with its path", () => {
  const conversion = convertManifest(
    sequence({ steps: [{ uri: "/x" }, { uri, delivery: { retyr: 1 } }], replay: {} }),
    "default",
  );
  expect(conversion.errors.map(({ path }) => path)).toEqual([
    ["spec", "steps", 0, "uri"],
    ["spec", "steps", 1, "delivery", "retyr"],
    ["spec", "replay"],
  ]);
});

test("cuts a long list of errors short", () => {
  const errors = errorsOf(sequence({ steps: Array.from({ length: 80 }, () => ({})) }));
  expect(errors.slice(50)).toEqual(["the manifest has 30 more errors, not shown"]);
});

test.each([
  step({ uri: "http://ann:hunter2@localhost" }),
  step({ uri: "ann:hunter2@localhost" }),
  step({ uri: "http://ann:hunter2/#@localhost" }),
  step({ ref: "a", uri: "http://ann:hunter2@localhost" }),
  step({ ref: "http://ann:hunter2@localhost" }),
  step("http://ann:hunter2@localhost"),
  endpoint({ url: "https://ann:hunter2@localhost" }),
])("refuses a password without repeating it: %#", (document) => {
  expect(errorsOf(document)).toEqual([expect.not.stringContaining("hunter2")]);
});

test("shortens and escapes the user's text", () => {
  const [message] = errorsOf(delivery({ format: `\u001b[2J\u202e${"x".repeat(500)}` }));
  expect(message).toMatch(/not "\\u001b\[2J\\u202ex{55}\.\.\."$/);
});

test.each([
  resource("v1", "Endpoints"),
  resource("apps/v1", "Deployment"),
  resource("eventing.knative.dev/v1beta2", "EventType"),
  resource("sources.knative.dev/v1alpha1", "GitSource"),
  channel({}, { name: "a-kn-sequence-0", ownerReferences: [{ kind: "Sequence", name: "a" }] }),
])("skips a $kind", (document) => {
  expect(convertManifest(document, "default")).toEqual({
    kind: "skipped",
    reason: expect.stringContaining(`skipped ${document.kind} "${document.metadata.name}"`),
  });
});

test("refuses nesting that would overflow the stack", () => {
  const deep = JSON.parse(`${"[".repeat(20_000)}${"]".repeat(20_000)}`);
  expect(errorsOf(channel({ deep }))).toEqual(["spec.deep is nested deeper than the limit of 64"]);
});

test("malformed input in any field is refused or converts stably", () => {
  const holders = [
    (malformed) => malformed,
    (malformed) => ({ ...channel({}), metadata: malformed }),
    (malformed) => channel({}, { labels: malformed }),
    (malformed) => channel({ channelTemplate: { spec: malformed } }),
    (malformed) => delivery({ retry: malformed, timeout: malformed }),
    (malformed) => subscription({ reply: malformed }),
    (malformed) => sequence({ steps: malformed }),
    (malformed) => parallel({ branches: [malformed] }),
    (malformed) => step({ ref: malformed }),
    (malformed) => step({ uri: malformed }),
    (malformed) => endpoint({ url: malformed }),
  ];
  const malformed = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.string(), fc.webUrl(), fc.domain());
  const isStable = fc.property(fc.constantFrom(...holders), malformed, (hold, value) => {
    const first = convertManifest(hold(value), "default");
    const second = convertManifest(first.manifest ?? hold(value), "default");
    expect(second.manifest).toStrictEqual(first.manifest);
  });
  fc.assert(isStable, { seed: 1, numRuns: 1000 });
});
