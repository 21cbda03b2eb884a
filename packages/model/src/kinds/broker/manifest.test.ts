import { describe, expect, test } from "vitest";
import { convertManifest, idleBrokers } from "../../manifest/index.ts";
import { diagnostic, read } from "../../manifest/marked.fixtures.ts";

const resource = (kind, spec, metadata = "name: a", version = "v1") =>
  `apiVersion: eventing.knative.dev/${version}\nkind: ${kind}\n` +
  `metadata: { ${metadata} }\nspec: { ${spec} }\n`;
const broker = (spec, metadata?) => resource("Broker", spec, metadata);
const trigger = (spec, metadata?) =>
  resource("Trigger", `broker: a, subscriber: { ref: b }, ${spec}`, metadata);
const entry = (expression) => trigger(`filters: [${expression}]`);
const both = (...documents) => documents.join("---\n");

const EXACT = "{ exact: { type: a } }";
const SINK = "deadLetterSink: { ref: dead }";

test.each([
  [broker(""), {}],
  [broker("delivery: { retry: 3, onNoReply: stop }"), { delivery: { retry: 3 } }],
  [trigger(""), { broker: "a", subscriber: { ref: { name: "b" } } }],
  [trigger("filter: {}, filters: []"), { filter: {}, filters: [] }],
  [
    trigger('filter: { attributes: { type: "", total: 1.10, gift: true } }, filters: []'),
    { filter: { attributes: { type: "", total: "1.10", gift: "true" } } },
  ],
  [trigger(`filter: {}, filters: [${EXACT}]`), { filters: [{ exact: { type: "a" } }] }],
  [
    entry("{ all: [{ any: [{ not: { prefix: { a1: b } } }, { suffix: { c: d } }] }] }"),
    { filters: [{ all: [{ any: [{ not: { prefix: { a1: "b" } } }, { suffix: { c: "d" } }] }] }] },
  ],
  [entry('{ cesql: "(a OR b) AND c" }'), { filters: [{ cesql: "(a OR b) AND c" }] }],
  [resource("Trigger", "broker: a, subscriber: { ref: b }", "name: a", "v1beta1"), { broker: "a" }],
])("accepted in silence, and stored stably: %#", (text, spec) => {
  const { manifests, diagnostics } = read(text);
  expect(diagnostics).toEqual([]);
  const [{ manifest }] = manifests;
  expect(manifest.spec).toMatchObject(spec);
  expect(convertManifest(manifest, "default")).toEqual({ kind: "valid", manifest, warnings: [] });
});

describe("refused at its place", () => {
  const omitting = (spec, version = "v1") =>
    resource("Trigger", spec, "name: a", version).replace("spec:", "»spec:");

  test.each([
    ...["v1", "v1beta1", "v1alpha1"].map((version) => [
      omitting("subscriber: { ref: b }", version),
      'spec.broker is required; write "broker: default"',
    ]),
    [omitting("broker: a"), "spec.subscriber is required"],
    [resource("Trigger", "»brokr: a, subscriber: { ref: b }"), 'did you mean "broker"?'],
    [resource("Trigger", "»broker: A, subscriber: { ref: b }"), "must be lower-case"],
    [trigger("»brokerRef: { name: a }"), 'write "broker: NAME"'],
    [trigger("»reply: { ref: c }"), "replies go back into its Broker"],
    [trigger("»retry: 3"), 'put retry under "delivery"'],
    [trigger("»generation: 1"), "is retired; remove it"],
    [broker("»channelTemplateSpec: {}"), 'retired spelling; write "config"'],
    [trigger("filter: { »sourceAndType: { type: a } }"), 'retired spelling; write "attributes"'],
    [trigger("filter: { »type: a }"), "attributes"],
    [trigger("filter: { attributes: { »Type: a } }"), "is no attribute's name"],
    [trigger("filter: { attributes: { »type: } }"), 'or "" to match any'],
    [trigger(`»filters: ${EXACT}`), 'start each item with "- "'],
    [entry("»{}"), "needs one of exact, prefix"],
    [entry("{ exact: { type: a }, »prefix: { type: a } }"), 'cannot stand beside "exact"'],
    [entry("{ »exat: { type: a } }"), 'did you mean "exact"?'],
    [entry('{ »sql: "TRUE" }'), 'write "cesql"'],
    ...["exact", "prefix", "suffix"].flatMap((dialect) => [
      [entry(`{ »${dialect}: {} }`), "must name at least one attribute"],
      [entry(`{ ${dialect}: { »type: "" } }`), "must not be empty"],
      [entry(`{ ${dialect}: { source: a, »type: } }`), "has no value"],
      ...['""', "my-ext", "1a"].map((name) => [
        entry(`{ ${dialect}: { »${name}: a } }`),
        "is no attribute's name",
      ]),
    ]),
    [entry("{ »all: [] }"), "must not be empty"],
    [entry("{ not: { »any: [] } }"), "must not be empty"],
    [entry("{ »not: {} }"), "needs one of"],
    [entry(`{ »not: [${EXACT}] }`), "must be a mapping"],
    [entry("{ »not: , exact: { type: a } }"), "indent what belongs to it"],
    [entry('{ »cesql: "" }'), "at column 1 of the expression"],
    [entry('{ any: [{ »cesql: "type =" }] }'), "at column 7 of the expression"],
    [entry('{ »cesql: "SIZE(type) > 1" }'), "SIZE"],
  ])("%#: $1", (text, words) => {
    expect(read(text).diagnostics).toEqual([diagnostic("error", text, words)]);
  });
});

describe("warned of at its place", () => {
  const ignored = "has no meaning in Millrace and is ignored";
  const annotated = (name) => `name: a, annotations: { »${name}: b }`;
  const onlySink = trigger(`»delivery: { ${SINK} }`);

  test.each([
    [broker("»config: { kind: ConfigMap, name: b }"), ignored],
    [broker("", annotated("eventing.knative.dev/broker.class")), ignored],
    [trigger("", annotated("knative.dev/dependency")), ignored],
    [broker("delivery: { »onNoReply: continue }"), "onNoReply has no effect"],
    [trigger("delivery: { »onNoReply: fail }"), "onNoReply has no effect"],
    [trigger(`»filter: { attributes: { type: b } }, filters: [${EXACT}]`), "is ignored, since"],
    [trigger('filter: { attributes: { »type: "order.*" } }'), 'no wildcard; use "prefix"'],
    [entry('{ not: { exact: { »type: "*.paid" } } }'), 'no wildcard; use "prefix" or "suffix"'],
    [entry('{ prefix: { »type: "order.*" } }'), "no wildcard; leave it out"],
    [entry('{ »cesql: "a OR b AND c" }'), "at column 8 of the expression: OR and AND apply"],
    [
      entry(`{ all: [${EXACT}, { any: [{ not: { »cesql: "NOT a = 1" } }] }] }`),
      "NOT applies only to the value right after it",
    ],
    [both(broker(""), onlySink), 'retries of broker/a are not inherited; add "retry: 10"'],
    [both(broker("delivery: { retry: 2 }"), onlySink), 'add "retry: 2"'],
    [both(broker("delivery: { retryFor: 1h }"), onlySink), 'add "retryFor: 1h"'],
    [broker(`»delivery: { ${SINK} }`), 'default are not inherited; add "retry: 10"'],
  ])("%#: $1", (text, words) => {
    expect(read(text).diagnostics).toEqual([diagnostic("warning", text, words)]);
  });
});

test.each([
  ["the Broker has none", broker("delivery: { timeout: 1s }"), SINK],
  ["the Trigger sets its own", broker(""), `${SINK}, retry: 0`],
  ["the Broker is another namespace's", broker("", "name: a, namespace: shop"), SINK],
])("no retries are lost when %s", (_name, source, delivery) => {
  expect(read(both(source, trigger(`delivery: { ${delivery} }`))).diagnostics).toEqual([]);
});

test("a Broker is idle unless a Trigger in its namespace names it", () => {
  const brokers = ["name: a", "name: b", "name: a, namespace: shop"].map((its) => broker("", its));
  const { manifests } = read(both(...brokers, trigger("")));
  const all = manifests.map(({ manifest }) => manifest);

  expect(idleBrokers(manifests, all)).toEqual(manifests.slice(1, 3));
});

test.each([
  ["not", 59, (inner) => ({ not: inner })],
  ["all", 29, (inner) => ({ all: [inner] })],
  ["any", 29, (inner) => ({ any: [inner] })],
])("%s nests %i deep and no more, also where no file is read", (_dialect, most, wrap) => {
  const [{ manifest }] = read(trigger("")).manifests;
  const convert = (depth) => {
    const nested = Array.from({ length: depth }).reduce(wrap, { exact: { type: "a" } });
    return convertManifest({ ...manifest, spec: { ...manifest.spec, filters: [nested] } }, "a");
  };
  const errors = [{ message: "spec.filters is nested deeper than the limit of 64" }];

  expect(convert(most).kind).toBe("valid");
  expect([convert(most + 1), convert(20_000)]).toMatchObject([{ errors }, { errors }]);
});

test.each([
  ["{ ref: { kind: Broker, name: b } }", "its sink is /brokers/shop/b on the gateway; set K_SINK"],
  ["{ ref: { kind: KafkaChannel, name: b, namespace: c } }", "its sink is /channels/c/b on the"],
  ["{ ref: { kind: Service, name: b }, uri: /in }", 'its sink is /in on the service "b";'],
  ['{ uri: "http://localhost:9000" }', "its sink is http://localhost:9000;"],
  ['{ uri: "http://ann:hunter2@localhost" }', "this kind; set K_SINK"],
])("a SinkBinding to %s says what K_SINK must be", (sink, words) => {
  const text =
    "»apiVersion: sources.knative.dev/v1\nkind: SinkBinding\n" +
    `metadata: { name: a, namespace: shop }\nspec: { sink: ${sink} }`;

  expect(read(text).diagnostics).toEqual([diagnostic("warning", text, words)]);
});
