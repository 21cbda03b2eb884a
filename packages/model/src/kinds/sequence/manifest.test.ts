import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { convertManifest, editorSchema, idleBrokers } from "../../manifest/index.ts";
import { diagnostic, read } from "../../manifest/marked.fixtures.ts";

const HEAD = "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata: { name: f }\nspec:\n";
const withStep = (step: string) => `${HEAD}  steps:\n  - ${step}\n`;
const manifestOf = (text: string) => read(text).manifests[0].manifest;

const EXAMPLE = read(
  readFileSync(new URL("../../../../../examples/fulfilment/flow.yaml", import.meta.url), "utf8"),
);
const example = EXAMPLE.manifests.map(({ manifest }) => manifest);
const orders = example.find(({ kind }) => kind === "Sequence");

const AWAITED = "broker: b, type: t, key: id";
const WAIT = `${AWAITED}, timeout: 1h`;
const CALL = "{ name: b, ref: x }";
const calls = (count: number, more = "") =>
  Array.from({ length: count }, (_, index) => `{ name: c${index}, ref: x${more} }`).join(", ");

test.for([
  ["»{ delay: 3d }", 'needs a "name"'],
  ["»{ forEach: data.items, ref: x }", 'needs a "name"'],
  ["{ name: a, delay: 3d, »until: data.t }", 'cannot stand beside "delay"; give each a step'],
  [`{ name: a, parallel: [${CALL}], »forEach: data.l }`, 'cannot stand beside "parallel"'],
  ["{ name: a, delay: 3d, »undo: { request: {} } }", "a wait leaves nothing to undo"],
  ["{ name: a, delay: 3d, »ref: x }", "give the call a step of its own"],
  ["{ name: a, »sleep: 3d }", 'write "delay", "until" or "waitFor"'],
  ["{ name: a, »delay: 3 }", "needs a unit"],
  ["{ name: a, »delay: 3 days }", "; write 3d"],
  ["{ name: a, »delay: 2w }", "; write 14d"],
  ["{ name: a, »delay: 400d }", "at most 365 days"],
  ['{ name: a, »delay: "{% data.wait %}" }', 'comes from the event, write "until"'],
  ["{ name: a, »until: 3d }", 'for a duration, write "delay"'],
  ["{ name: a, »until: 2030-01-31T09:00:00Z }", "two pairs of quotes"],
  ["{ name: a, until: »{% data.t %} }", "put the whole value in quotes"],

  [`{ name: a, »waitFor: { ${AWAITED} } }`, 'needs a "timeout"'],
  [`{ name: a, waitFor: { ${AWAITED}, »timeout: 0s } }`, "must be above zero"],
  [`{ name: a, waitFor: { ${WAIT} }, »timeout: 1h }`, 'for a wait under "waitFor"'],
  [`{ name: a, waitFor: { ${WAIT} }, »onTimeout: continue }`, 'put it under "waitFor"'],
  [`{ name: a, waitFor: { ${WAIT}, »result: r } }`, 'belongs beside "waitFor"'],
  ["{ name: a, »waitFor: { broker: b, key: id, timeout: 1h } }", 'needs a "type" or "filters"'],
  ["{ name: a, »waitFor: { broker: b, type: t, timeout: 1h } }", "key is required"],
  ["{ name: a, »waitFor: order.approved }", "write { broker: NAME, type: TYPE"],
  ["{ name: a, »waitFor: 3d }", 'to wait for a duration, write "delay"'],
  [`{ name: a, waitFor: { ${WAIT}, »eventKey: "o-{% id %}" } }`, "not a template"],
  [`{ name: a, waitFor: { ${WAIT}, eventKey: »{% id %} } }`, "put the whole value in quotes"],
  [
    '{ name: a, waitFor: { broker: b, key: id, timeout: 1h, »type: "{% type %}" } }',
    "cannot be a template",
  ],

  ["{ name: a, ref: x, »foreach: data.items }", 'did you mean "forEach"?'],
  ["{ name: a, ref: x, forEach: »{% data.items %} }", "put the whole value in quotes"],
  ["{ name: a, ref: x, »forEach: item in data.items }", "each item is then $item"],
  ["{ name: a, ref: x, »forEach: [1, 2] }", "an expression that gives a list"],
  ["{ name: a, forEach: data.l, »steps: [{ ref: x }] }", '"ref" another Sequence'],
  ["{ name: a, ref: x, forEach: data.l, when: »$item.qty }", 'only the "request", "result"'],
  ['{ name: a, ref: x, forEach: data.l, request: { text: "{% »item.a %}" } }', 'write "$item"'],
  ['{ ref: x, request: { text: "{% »$item %}" } }', 'a step with "forEach"'],
  ['{ ref: x, undo: { request: { text: "{% »$index %}" } } }', 'a step with "forEach"'],
  ["{ ref: x, »concurrency: 2 }", 'put concurrency under "delivery"'],

  ["{ name: a, »parallel: [] }", "must not be empty"],
  [`{ name: a, »parallel: [${calls(101)}] }`, "more than the limit of 100 calls"],
  [
    `{ name: a, »parallel: [${calls(50, `, request: { text: ${"x".repeat(1000)} }`)}] }`,
    "over the limit of 48 KiB",
  ],
  ["{ name: a, parallel: [»{ ref: x }] }", "name is required"],
  [`{ name: a, parallel: [${CALL}, { »name: b, ref: y }] }`, "is taken by item [0]"],
  [`{ name: a, parallel: [{ name: c, »parallel: [${CALL}] }] }`, "make it a step of its own"],
  ["{ name: a, parallel: [{ name: c, »subscriber: { ref: x } }] }", '"ref" or "uri" directly'],
  [`{ name: a, parallel: [${CALL}], »result: r }`, "put it on one of the calls"],
  [
    "{ name: a, parallel: [{ name: b, ref: x, result: r }, { name: c, ref: x, »result: { r: 1 } }] }",
    'sets "r", as the call "b" does',
  ],
  [
    '{ name: a, parallel: [{ name: b, ref: x, undo: { request: { text: "{% »$item %}" } } }] }',
    'a step with "forEach"',
  ],

  ['{ ref: x, request: { text: "{% »$result.id %}" } }', 'only the request of an "undo" has it'],
  ['{ ref: x, result: { id: "{% »$result.id %}" } }', 'body is "$response.body"'],
  ['{ ref: x, undo: { request: { text: "{% »$response.body %}" } } }', 'body is "$result"'],
  ["{ ref: x, undo: { request: { path: /a/»{% $result.id %} } } }", "the whole value in quotes"],
  ["{ ref: x, »undo: true }", "write { request: { path: PATH } }"],
  ["{ ref: x, »undo: { ref: y } }", "request is required"],
  ["{ ref: x, undo: { »uri: /refunds, request: {} } }", 'put it under "request", as "path"'],
  ["{ ref: x, undo: { »name: refund, request: {} } }", 'is not a field of an "undo"'],
  ["{ ref: x, request: { »undo: { request: {} } } }", 'belongs beside "request"'],
  ["{ ref: x, »compensate: { request: {} } }", 'write "undo"'],
  ['{ uri: "nats:a.b", »undo: { request: {} } }', 'needs its own "ref" or "uri"'],
  [
    "{ name: a, parallel: [{ name: b, ref: { kind: Broker, name: b }, »undo: { request: {} } }] }",
    'needs its own "ref" or "uri"',
  ],
  ["{ ref: x, »onFailure: continue }", "must be hold or undo"],
  ["{ ref: x, delivery: { »onFailure: undo } }", 'beside "delivery"'],
])("mistake %# is refused with its place and advice", ([step, words]) => {
  const text = withStep(step);
  expect(read(text).diagnostics).toEqual([diagnostic("error", text, words)]);
});

test("a Parallel's branch is told that it cannot wait", () => {
  const branches = "  branches: [{ subscriber: { ref: x }, »delay: 3d }]";
  const text = HEAD.replace("Sequence", "Parallel") + branches;
  expect(read(text).diagnostics).toEqual([diagnostic("error", text, "is only for a Sequence")]);
});

test.for([
  [`${HEAD}  »onFailure: undo\n  steps: [{ ref: x }]`, 'no call has an "undo"'],
  [withStep("{ ref: x, »onFailure: undo }"), 'no call has an "undo"'],
  [
    withStep("{ name: a, parallel: [{ name: b, ref: x, delivery: { »ordered: true } }] }"),
    "it can be set on the step",
  ],
])("idle setting %# gets a warning", ([text, words]) => {
  expect(read(text).diagnostics).toEqual([diagnostic("warning", text, words)]);
});

const ACCEPTED = [
  `{ name: a, until: '"2030-01-31T09:00:00Z"' }`,
  '{ name: a, until: "{% data.t %}", when: data.t }',
  `{ name: a, waitFor: { ${WAIT}, eventKey: "{% data.id %}", onTimeout: continue } }`,
  `{ name: a, waitFor: { ${WAIT}, filters: [{ not: { jsonata: data.no } }] }, result: { by: "{% $response.body.by %}" } }`,
  '{ name: a, forEach: "[data.l[qty > 0]]", concurrency: 2, subscriber: { ref: x }, result: { i: "{% $index %}" } }',
  `{ name: a, parallel: [${calls(100)}] }`,
  '{ uri: "nats:a.b", onFailure: undo, undo: { ref: y, request: {}, delivery: { retry: 2 } } }',
];

test.for(ACCEPTED)("step %# is accepted with no warning", (step) => {
  expect(read(withStep(step)).diagnostics).toEqual([]);
});

const TYPED = 'json: { n: 2, t: true, z: null, s: "2", zip: 01234 }';
const TYPED_STEP = `{ name: a, parallel: [{ name: b, ref: x, request: { ${TYPED} }, result: { ok: true }, undo: { request: { ${TYPED} } } }] }`;

test("JSON bodies keep their types under parallel and undo", () => {
  const request = { json: { n: 2, t: true, z: null, s: "2", zip: "01234" } };
  const undone = `{ ref: x, undo: { request: { ${TYPED} } } }`;

  expect(manifestOf(withStep(TYPED_STEP)).spec.steps[0].parallel).toEqual([
    { name: "b", ref: { name: "x" }, request, result: { ok: true }, undo: { request } },
  ]);
  expect(manifestOf(withStep(undone)).spec.steps[0].undo).toEqual({ request });
});

const STORED = [orders, ...[...ACCEPTED, TYPED_STEP].map((step) => manifestOf(withStep(step)))];

test.for(STORED)("stored Sequence %# converts to itself, as kubectl sends it back", (stored) => {
  const metadata = { ...stored.metadata, uid: "u", resourceVersion: "7", generation: 2 };
  const exported = JSON.stringify({ ...stored, metadata, status: { conditions: [] } });

  const conversion = convertManifest(JSON.parse(exported), "default");

  expect(conversion).toEqual({ kind: "valid", manifest: stored, warnings: [] });
  expect(manifestOf(exported)).toEqual(stored);
});

test("the example has no warning, and its waitFor keeps its Broker from being idle", () => {
  const elsewhere = { ...orders, metadata: { name: "orders", namespace: "other" } };

  expect(EXAMPLE.diagnostics).toEqual([]);
  expect(idleBrokers(EXAMPLE.manifests, example)).toEqual([]);
  expect(idleBrokers(EXAMPLE.manifests, [elsewhere])).toHaveLength(1);
});

test("the JSON Schema accepts these steps, and knows their fields", () => {
  const { $schema, definitions } = editorSchema();
  const schema = z.fromJSONSchema({ $schema, definitions, ...definitions.Sequence });
  const accepts = (manifest: object) => schema.safeParse(manifest).success;
  const step = (fields: object) => ({ ...orders, spec: { steps: [{ name: "a", ...fields }] } });
  const awaited = { broker: "b", type: "t", key: "id" };

  expect(STORED.filter((each) => !accepts(JSON.parse(JSON.stringify(each))))).toEqual([]);
  expect(
    [
      step({ dealy: "3d" }),
      step({ delay: ["3d"] }),
      step({ until: {} }),
      step({ forEach: [] }),
      step({ waitFor: awaited }),
      step({ waitFor: { broker: "b", type: "t", timeout: "1h" } }),
      step({ waitFor: { ...awaited, timeout: "1h", event: "t" } }),
      step({ parallel: [{ ref: "x" }] }),
      step({ undo: { ref: "x" } }),
      step({ onFailure: "continue" }),
    ].filter(accepts),
  ).toEqual([]);
});
