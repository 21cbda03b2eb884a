import { expect, test } from "vitest";
import { diagnostic, read } from "./marked.fixtures.ts";

const ping = (spec: string, version = "v1") =>
  `apiVersion: sources.knative.dev/${version}\nkind: PingSource\nmetadata: { name: a }\nspec:\n${spec}\n`;
const sendingTo = (sink: string) => ping(`  sink: ${sink}`);
const trigger = (annotation: string, more = "") =>
  "apiVersion: eventing.knative.dev/v1\nkind: Trigger\n" +
  `metadata: { name: a, annotations: { ${annotation} } }\n` +
  `spec: { broker: b, subscriber: { ref: c }, ${more} }\n`;

const ORDER = "kafka.eventing.knative.dev/delivery.order";
const PARALLELISM = "rabbitmq.eventing.knative.dev/parallelism";

test.for([
  ping("  sink: { ref: b }", "v1beta2"),
  ping("  sink: { ref: b }", "v1alpha2"),
  trigger(`${ORDER}: unordered`),
  trigger(`${ORDER}: ordered`, "delivery: { ordered: true }"),
  trigger(`${PARALLELISM}: "4"`, "delivery: { concurrency: 4 }"),
  sendingTo('{ uri: "http://[::1]:9000/v1/orders:batch/$batch?$top=1&x=%7Bsku%7D" }'),
])("passes without a word: %s", (text) => {
  expect(read(text)).toMatchObject({ manifests: [{}], diagnostics: [] });
});

test.for([
  [ping("  »timezone: Local\n  sink: { ref: b }"), "read as UTC"],
  [ping("  »schedule: CRON_TZ=Local 0 9 * * *\n  sink: { ref: b }"), "read as UTC"],
  ...[
    ["eventing.knative.dev/v1alpha1", "KafkaSink"],
    ["sinks.knative.dev/v1alpha1", "JobSink"],
    ["serving.knative.dev/v1", "Route"],
    ["messaging.knative.dev/v1beta1", "NatssChannel"],
    ["example.com/v1", "Sequencer"],
  ].map(([version, kind]) => [
    sendingTo(`{ ref: { apiVersion: ${version}, »kind: ${kind}, name: b }, uri: /x }`),
    'the Endpoint "b"',
  ]),
  [trigger(`»${ORDER}: ordered`), "delivery.ordered"],
  [trigger(`»${ORDER}: ORDERED`, "delivery: { retry: 1 }"), "delivery.ordered"],
  [trigger(`»${PARALLELISM}: "4"`), "delivery.concurrency"],
  ...["{sku}", "{{sku}}", "${SKU}", "$(SKU)", "$SKU", ":sku"].map((placeholder) => [
    sendingTo(`{ ref: b, »uri: "/stock/${placeholder}" }`),
    `holds "${placeholder}", which is not filled in`,
  ]),
  [sendingTo('{ »uri: "http://localhost/stock?sku={sku}" }'), "not filled in"],
  [
    'apiVersion: millrace.dev/v1\nkind: Endpoint\nmetadata: { name: a }\nspec: { »url: "http://a/{b}" }',
    "not filled in",
  ],
])("passes with a warning: %s", ([text, words]) => {
  expect(read(text)).toMatchObject({
    manifests: [{}],
    diagnostics: [diagnostic("warning", text, words)],
  });
});

test.for([
  [sendingTo("{ ref: { »kind: Brokr, name: b } }"), 'did you mean "Broker"'],
  [sendingTo("{ ref: { apiVersion: v1, »kind: service, name: b } }"), 'did you mean "Service"'],
  [sendingTo("{ ref: { »kind: Trigger, name: b } }"), "a kind that accepts events"],
  [sendingTo('{ ref: { »kind: "", name: b } }'), "a kind that accepts events"],
  [sendingTo("{ ref: { »apiVersion: a/b/c, kind: Route, name: b } }"), "a group and a version"],
  [ping(`  data: '{\n    "a": 1\n  »}'\n  sink: { ref: b }`), "line 5; indent line 7 to column 4"],
  [ping(`  data: "one\n\n»two \\" \n  three" # why`), "indent lines 7 and 8 to column 4"],
  [ping(`  data: 'it''s\n »two'`), "indent line 6 to column 4"],
  [ping(`  steps:\n  - uri: 'a\n    »b'`), "indent line 7 to column 6"],
  [ping(`  sink: {\n  »ref: b\n    }`), "{ on line 5; indent line 6 to column 4"],
  [ping(`  sink: { uri: 'a\n  »b' }`), "indent line 6 to column 4"],
  [ping(`  data: »'one\n  schedule: '@daily'`), "is not closed"],
  [ping(`  data: »'one\n---\nname: it'`), "is not closed"],
  [ping(`  sink: »{ ref: b\n  ceOverrides: { extensions: {} }`), "is not closed"],
])("is refused: %s", ([text, words]) => {
  expect(read(text).diagnostics).toEqual([diagnostic("error", text, words)]);
});

test("a quoted value that is indented as the message says is folded as kubectl folds it", () => {
  const { manifests } = read(ping(`  data: '{\n    "a": 1\n   }'\n  sink: { ref: b }`));

  expect(manifests).toMatchObject([{ manifest: { spec: { data: '{ "a": 1 }' } } }]);
});
