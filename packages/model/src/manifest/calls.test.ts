import { expect, test } from "vitest";
import { formatDiagnostic } from "./diagnostics/diagnostic.ts";
import { readManifests } from "./read.ts";

const GROUPS = {
  Sequence: "flows.knative.dev/v1",
  Trigger: "eventing.knative.dev/v1",
  EventTransform: "eventing.knative.dev/v1alpha1",
  Endpoint: "millrace.dev/v1",
  WebhookSource: "millrace.dev/v1",
};

/** `spec` starts on line 5 of the file. */
function read(kind: keyof typeof GROUPS, spec: string) {
  const text = `apiVersion: ${GROUPS[kind]}\nkind: ${kind}\nmetadata: { name: a }\nspec:\n${spec}\n`;
  const { manifests, diagnostics } = readManifests(
    [{ name: "f", bytes: Buffer.from(text) }],
    "default",
  );
  return { spec: manifests[0]?.manifest.spec, said: diagnostics.map(formatDiagnostic) };
}

/** `fields` start at column 5 of line 7. */
const readStep = (fields: string) => read("Sequence", `  steps:\n  - ref: api\n    ${fields}`);

test("a JSON body keeps the types that YAML gives it", () => {
  const json =
    '{ n: 2, f: 1.5, t: true, z: null, s: "2", zip: 01234, id: 9007199254740993, l: [1, {}] }';
  const { spec, said } = readStep(
    `request: { method: put, query: { page: 1 }, json: ${json} }\n    result: { ok: true }`,
  );
  expect(said).toEqual([]);
  expect(spec.steps[0]).toEqual({
    ref: { name: "api" },
    request: {
      method: "PUT",
      query: { page: "1" },
      json: {
        n: 2,
        f: 1.5,
        t: true,
        z: null,
        s: "2",
        zip: "01234",
        id: "{% 9007199254740993 %}",
        l: [1, {}],
      },
    },
    result: { ok: true },
  });
});

test.for([
  ["when: data.total == 1", 'f:7:23: spec.steps[0].when is not valid JSONata: write "=" for "=="'],
  ['when: "{% data.a ) %}"', "f:7:22: spec.steps[0].when is not valid JSONata"],
  [
    "when: |\n      data.a > 1 and\n        data.b ] 2",
    "f:9:16: spec.steps[0].when is not valid JSONata",
  ],
  [
    'request: { json: { a: ["\\"{% id %}\\" {% ) %}"] } }',
    "f:7:45: spec.steps[0].request.json.a[0] is not valid",
  ],
  ["when: {% data.a %}", 'f:7:11: YAML cannot read this "{%"; put the whole value in quotes'],
  ["request: { path: /a/{% id %} }", 'f:7:25: YAML cannot read this "{%"'],
  [
    'request: { text: "a {% id" }',
    'f:7:25: spec.steps[0].request.text has a "{%" that no "%}" closes',
  ],
  ['request: { text: "{% %}" }', "has an empty expression"],
  ['request: { path: "/a?b={% id %}" }', 'put parameters under "query"'],
  ['request: { path: "/a/{sku}" }', "write a value as {% data.id %}"],
  ['request: { path: "/a/%2{% id %}" }', 'holds a "%" that starts no escape'],
  ["request: { path: /a/../b }", 'must not have "." or ".."'],
  ["request: { path: http://other.test/a }", "must be only a path"],
  ["request: { method: HEAD }", "request.method must be"],
  ["request: { json: {}, form: {} }", 'form cannot stand beside "json"'],
  ["request: { method: GET, json: {} }", "cannot be sent with GET"],
  ['request: { json: { "{% id %}": 1 } }', "is a name, which cannot be a template"],
  ["request: { headers: { Host: a } }", "cannot be set: it belongs to the connection"],
  ["request: { headers: { Content-Type: text/xml } }", "can be set only beside"],
  ["request: { headers: { A: b, a: c } }", 'is the same header as "A"'],
  ["request: { body: a }", 'write "json", "form" or "text"'],
  ["path: /a", 'put it under "request"'],
  ["result: data.charge", 'must be one name, with no "."'],
  ['result: "{% $response.body %}"', "to pick parts"],
  [
    "when: 1 < $lenght(data.a)",
    'f:7:15: spec.steps[0].when calls an unknown function, "$lenght"; did you mean "$length"?',
  ],
  ["when: $response.status = 200", '"$response"; only the templates in "result" have it'],
  [
    "when: data.list[$data.a]",
    `"$data"; JSONata has no such name, and the event's fields take no "$"`,
  ],
  ['request: { json: ["{% $headers.a %}"] }', `only a WebhookSource's "event" has it`],
  [
    'result: { a: "{% $respones.body %}" }',
    'f:7:22: spec.steps[0].result.a uses an unknown variable, "$respones"; did you mean "$response"?',
  ],
  [
    'result: { a: "{% response.body.id ?? 0 %}" }',
    'f:7:22: spec.steps[0].result.a looks for "response" in the event; write "$response"',
  ],
  ["delivery: { statuses: { retry: [401], fail: [401] } }", 'is 401, which "retry" has too'],
  ["delivery: { statuses: { retry: [99] } }", "a whole number from 200 to 599"],
])("a step with %s is refused", ([fields, message]) => {
  expect(readStep(fields)).toEqual({ spec: undefined, said: [expect.stringContaining(message)] });
});

test.for([
  ["has an expression over the limit of 16 KiB", `when: "${"a+".repeat(9_000)}1"`],
  ["it is nested too deeply", `when: "${"(".repeat(8_000)}1${")".repeat(8_000)}"`],
  ["together over the limit of 64 KiB", `request: { text: ${"a".repeat(70_000)} }`],
])("a step past a limit is refused: %s", ([message, fields]) => {
  expect(readStep(fields).said).toEqual([expect.stringContaining(message)]);
});

test.for([
  "($twice := function($n) { $n * 2 }; $twice($response.status))",
  "data.a@$item#$place.b[$item.c = $place]",
  "data.a[b]#$place.($place)",
  "data.a^(b)#$place.($place)",
  "$map(data.a, $string) ~> $join",
  "$.id & $$.id & $now() & response",
  "data.calls[response.ok].(response.body)",
  "data ~> | calls | { 'ok': response.ok } |",
  "'{{name}}'",
])("a result may be %s", (source) => {
  expect(readStep(`result: { a: "{% ${source} %}" }`).said).toEqual([]);
});

test.for([
  [
    'request: { json: { a: ["x {{ data.sku }}"] } }',
    "f:7:31: warning: spec.steps[0].request.json.a[0]",
  ],
  ['request: { form: { a: "${data.sku}" } }', 'request.form.a holds "${data.sku}"'],
  ['request: { text: "{% id %} {{data.sku}}" }', "f:7:32: warning: spec.steps[0].request.text"],
  ['request: { query: { a: "${{ data.sku }}" } }', 'request.query.a holds "${{ data.sku }}"'],
  ['request: { headers: { A: "{{ .data.sku }}" } }', "request.headers.A holds"],
  ['result: { a: "{{ data.sku }}" }', "result.a holds"],
])("a step with %s gets a warning", ([fields, message]) => {
  const { spec, said } = readStep(fields);
  expect(spec).toBeDefined();
  expect(said).toEqual([expect.stringContaining(message)]);
  expect(said[0]).toContain('for a value, write "{% data.sku %}"');
});

const OAUTH2 = "tokenUrl: http://a.test/t, clientId: c";
const TRIGGER = "  broker: b\n  subscriber: { ref: a }\n";

test.for([
  ["Sequence", "  steps: [{ uri: 'nats:a.b', request: {} }]", "is for a service that speaks HTTP"],
  ["Sequence", "  steps: [{ ref: { kind: Broker, name: b }, result: r }]", "a Broker gives none"],
  ["Sequence", '  steps: [{ uri: "http://a.test/{% id %}" }]', 'put that under "request"'],
  ["Trigger", `${TRIGGER}  when: data.a`, "write filters: [{ jsonata: EXPRESSION }]"],
  ["Trigger", `${TRIGGER}  result: r`, "is not a field of a Trigger"],
  [
    "Trigger",
    `${TRIGGER}  filters: [{ not: { jsonata: "a ) b" } }]`,
    "f:7:34: spec.filters[0].not.jsonata is not valid",
  ],
  ["EventTransform", "  jsonata: { expression: '# a comment' }", "write a comment as /* … */"],
  ["EventTransform", "  jsonata: { expression: $ }\n  reply: { discard: true }", 'needs a "sink"'],
  [
    "Endpoint",
    `  url: http://a.test\n  auth: { oauth2: { ${OAUTH2} } }`,
    "is required, as { secret: NAME }",
  ],
  [
    "Endpoint",
    "  url: nats:a.b\n  auth: { basic: { username: u, password: { secret: p } } }",
    "would pass through NATS",
  ],
  ["Endpoint", "  url: { secrte: chat }", 'did you mean "secret"?'],
  ["WebhookSource", "  provider: stripe\n  sink: { ref: a }", "spec.secret is required"],
  ["WebhookSource", "  provider: hmac\n  secret: s\n  sink: { ref: a }", "spec.hmac is required"],
  [
    "WebhookSource",
    "  provider: none\n  sink: { ref: a }\n  event: { time: a }",
    "spec.event.time cannot be set",
  ],
  [
    "WebhookSource",
    '  provider: none\n  sink: { ref: a }\n  event: { id: "{% $query.a & headers.b %}" }',
    'write "$headers"',
  ],
] as const)("a %s with %s is refused", ([kind, spec, message]) => {
  expect(read(kind, spec).said).toEqual([expect.stringContaining(message)]);
});

test("a secret that is written in the place of its name is not repeated", () => {
  const { said } = read(
    "Endpoint",
    `  url: http://a.test\n  auth: { oauth2: { ${OAUTH2}, clientSecret: hunter2 } }`,
  );
  expect(said).toEqual([expect.stringContaining("must be { secret: NAME }")]);
  expect(said[0]).not.toContain("hunter2");
});

test("another project's WebhookSource is skipped", () => {
  const bytes = Buffer.from("apiVersion: sources.triggermesh.io/v1alpha1\nkind: WebhookSource\n");
  expect(readManifests([{ name: "f", bytes }], "default").diagnostics).toMatchObject([
    { severity: "note" },
  ]);
});
