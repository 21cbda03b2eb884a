import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatDiagnostic, readManifests } from "./index.ts";

const CLEAN = `apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: orders
  annotations: { note: "café “au lait”" }
spec:
  steps:
    - uri: http://localhost:9001
      delivery:
        retry: 1
        timeout: 3s
    - uri: http://localhost:9002
`;
const OBJECT = {
  apiVersion: "flows.knative.dev/v1",
  kind: "Sequence",
  metadata: { name: "orders", namespace: "default", annotations: { note: "café “au lait”" } },
  spec: {
    steps: [
      { uri: "http://localhost:9001", delivery: { retry: 1, timeout: "3s" } },
      { uri: "http://localhost:9002" },
    ],
  },
};

function read(...contents) {
  const files = contents.map((content, index) => ({
    name: `${"abc"[index]}.yaml`,
    bytes: Buffer.from(content),
  }));
  const { manifests, diagnostics } = readManifests(files, "default");
  return {
    located: manifests,
    manifests: manifests.map(({ manifest }) => manifest),
    lines: diagnostics.map(formatDiagnostic),
  };
}

const utf16 = (text) => Buffer.from(text, "utf16le");
const edit = (from, to) => CLEAN.replace(from, to);
const messaging = (kind, name, spec = "{}") =>
  `apiVersion: messaging.knative.dev/v1\nkind: ${kind}\nmetadata: { name: ${name} }\nspec: ${spec}\n`;

test.each([
  ["clean", CLEAN],
  ["a byte order mark", `\ufeff${CLEAN}`],
  ["a mark from a joined file", `# first\n---\n\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["UTF-16LE", utf16(CLEAN)],
  ["UTF-16LE with a mark", utf16(`\ufeff${CLEAN}`)],
  ["UTF-16BE", utf16(CLEAN).swap16()],
  ["UTF-16BE with a mark", utf16(`\ufeff${CLEAN}`).swap16()],
  ["a replacement character", `\ufeff# é \ufffd\ufffd\n${CLEAN}`],
  ["a replacement character in UTF-16", utf16(`\ufeff# \ufffd\n${CLEAN}`)],
  ["JSON", JSON.stringify(OBJECT)],
  ["a tab-indented JSON array", JSON.stringify([OBJECT], null, "\t")],
  ["a List", JSON.stringify({ apiVersion: "v1", kind: "List", items: [OBJECT] })],
  ["empty documents", `---\n---\n# nothing\n---\n${CLEAN}...\n---\n`],
  ["a merge", edit("retry: 1", "<<: [{ retry: 1, timeout: 9s }, { retry: 2 }]")],
  ["a tagged merge, as yq writes it", edit("retry: 1", "!!merge <<: { retry: 1 }")],
])("reads %s", (_name, content) => {
  expect(read(content)).toMatchObject({ manifests: [OBJECT], lines: [] });
});

test.each(["", "# only a comment\n", "[]", "kind: List\nitems:\n"])("%j holds nothing", (text) => {
  expect(read(text)).toMatchObject({ manifests: [], lines: [] });
});

test("reads numbers and booleans as they were written", () => {
  const { manifests } = read(edit("name: orders", "name: 007\n  labels: { v: 1.10, on: True }"));
  expect(manifests[0].metadata).toMatchObject({ name: "007", labels: { v: "1.10", on: "True" } });
});

test("an anchor can serve every step of the longest flow", () => {
  const more = "    - { uri: http://localhost:9003, delivery: *policy }\n".repeat(98);
  const { manifests } = read(edit("delivery:", "delivery: &policy") + more);
  expect(manifests[0].spec.steps[99].delivery).toEqual({ retry: 1, timeout: "3s" });
});

describe("one error names the cause and the place", () => {
  const bomb = Array.from({ length: 30 }, (_, level) =>
    level === 0 ? "l0: &l0 [x]" : `l${level}: &l${level} [${`*l${level - 1},`.repeat(9)}]`,
  ).join("\n");
  const lastStep = "    - uri: http://localhost:9002";

  test.each([
    ["a misspelt field", edit("retry", "retyr"), /^10:9: spec.steps\[0\].delivery.retyr is not/],
    ["a missing field", edit("  name: orders\n", ""), /^3:1: metadata.name is required/],
    ["a bare number", edit("3s", "3"), /^11:9: .*timeout needs a unit/],
    ["an early item", edit(lastStep, lastStep.slice(1)), /^12:4: .*misindented.* line 8$/],
    ["an early field", edit("  timeout", " timeout"), /^11:8: .*misindented.* line 10$/],
    ["a late field", edit("timeout", " timeout"), /^11:10: .*misindented.* line 10$/],
    ["one after a comment", edit("  timeout", "\n# why\n       timeout"), /^13:8: .*misindented/],
    ["a tab", edit("  name", "\tname"), /^4:1: .*indented with a tab/],
    ["a tab before an item", edit("    - uri", "\t- uri"), /^8:1: .*indented with a tab/],
    ["a non-breaking indent", edit("  steps", "\u00a0\u00a0steps"), /^7:1: .*non-breaking space/],
    ["a non-breaking gap", edit("kind: ", "kind:\u00a0"), /^2:6: .*non-breaking space/],
    ["curly quotes", edit("orders", "“orders”"), /^4:9: .*curly quote/],
    ["curly quotes on a kind", edit("Sequence", "‘Sequence’"), /^2:7: .*curly quote/],
    ["no space after a colon", edit("retry: 1", "retry:1"), /^10:9: .*space after the colon/],
    ["an open quote", edit("3s", '"3s'), /^11:18: this " is not closed/],
    ["an open brace", edit('" }', '"'), /^5:16: this { is not closed/],
    ["a duplicate key", edit("timeout: 3s", "retry: 2"), /^11:9: duplicate key "retry".* line 10/],
    ["a missing separator", CLEAN + CLEAN, /^13:1: duplicate key "apiVersion".*"---"/],
    ["a code fence", `\`\`\`yaml\n${CLEAN}\`\`\`\n`, /^1:1: .*Markdown code fence/],
    ["a JSON comment", '{\n  // why\n  "kind": "Channel"\n}', /^2:3: .*another language's comment/],
    ["a template", edit("orders", "{{ .Values.name }}"), /^4:10: .*render it first/],
    ["a tag", edit("orders", "!env NAME"), /^4:9: this YAML tag cannot be read/],
    ["Latin-1", Buffer.from("kind: a\r\n# café\n", "latin1"), /^2:6: .*not valid UTF-8/],
    [
      "a bad byte after a replacement character",
      Buffer.from([...Buffer.from("# \ufffd "), 0xff]),
      /^1:5: .*not valid UTF-8/,
    ],
    ["mixed encodings", Buffer.concat([Buffer.from(CLEAN), utf16("a")]), /^13:2: a NUL/],
    ["an alias in its own anchor", "a: &a [*a]", /^1:8: the alias "\*a" needs an anchor/],
    ["a merged scalar", "<<: 1", /^1:1: "<<" can merge only/],
    ["an alias bomb", bomb, /^8:10: .*aliases expand to more than the limit of 8 MiB/],
    ["65 levels", `${"[".repeat(65)}${"]".repeat(65)}`, /^1:\d+: .*limit of 64/],
    ["endless nesting", "[".repeat(1_000_000), /^1:\d+: .*limit of 64/],
    ["a large file", Buffer.alloc(8 * 1024 * 1024 + 1, "#"), /^1:1: .*limit of 8 MiB/],
  ])("%s", (_name, content, want) => {
    const { manifests, lines } = read(content);
    expect(lines.map((line) => line.replace("a.yaml:", ""))).toEqual([expect.stringMatching(want)]);
    expect(manifests).toEqual([]);
  });
});

test("allows 64 levels", () => {
  expect(read(`${"[".repeat(64)}~${"]".repeat(64)}`).lines).toEqual([]);
});

test("gives up on a file that is all errors", () => {
  const { lines } = read("- text\n".repeat(1000));
  expect(lines.slice(200)).toEqual([expect.stringContaining("a.yaml:201:3: too many errors")]);
});

test("places a field, or its nearest written parent", () => {
  const [{ locate }] = read(`---\n${CLEAN}`).located;
  expect(locate(["spec", "steps", 0, "delivery"])).toEqual({ file: "a.yaml", line: 10, column: 7 });
  expect(locate(["spec", "steps", 1, "ref"])).toEqual({ file: "a.yaml", line: 13, column: 7 });
});

test("a resource defined twice names both places", () => {
  const { lines } = read(messaging("Channel", "in"), `\n${messaging("KafkaChannel", "in")}`);
  expect(lines).toEqual([
    "b.yaml:4:13: channel/in in namespace default is defined twice: here and at a.yaml:3:13",
  ]);
});

test("a name may recur in another kind or namespace", () => {
  const others = [messaging("Channel", "orders"), messaging("Channel", "orders, namespace: shop")];
  expect(read(CLEAN, ...others).lines).toEqual([]);
});

test.each([
  ["{ retry: 3 }", "{ deadLetterSink: { ref: dead } }", [/^b.yaml:7:3: warning: .*"retry: 3"/]],
  ["{ retry: 3 }", "{ deadLetterSink: { ref: dead }, retry: 0 }", []],
  ["{ retry: 0 }", "{ deadLetterSink: { ref: dead } }", []],
])("a Channel with %s and a Subscription with %s", (inherited, own, want) => {
  const spec = `
  channel: { apiVersion: messaging.knative.dev/v1, kind: Channel, name: in }
  subscriber: { ref: a }
  delivery: ${own}`;
  const channel = messaging("Channel", "in", `{ delivery: ${inherited} }`);
  const { lines } = read(channel, messaging("Subscription", "out", spec));
  expect(lines).toEqual(want.map((pattern) => expect.stringMatching(pattern)));
});

test("notes other kinds, and warns of a SinkBinding", () => {
  const { lines } = read(
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }",
    "apiVersion: sources.knative.dev/v1\nkind: SinkBinding",
  );
  expect(lines).toEqual([
    'a.yaml:1:1: skipped Deployment "web": Millrace does not run this kind',
    expect.stringMatching(/^b.yaml:1:1: warning: skipped SinkBinding.*set K_SINK by hand/),
  ]);
});

test("malformed input gives one-line diagnostics and never throws", () => {
  const piece = fc.constantFrom(
    ..."-?:,[]{}#&*!|>'\"%@`\t\n \u00a0\u001b".split(""),
    "<<: ",
    "\n---\n",
    "*a",
  );
  const damaged = fc
    .tuple(fc.nat(CLEAN.length), fc.nat(20), fc.string({ unit: piece }))
    .map(([at, cut, malformed]) => CLEAN.slice(0, at) + malformed + CLEAN.slice(at + cut));
  const malformed = fc.oneof(damaged, fc.string({ unit: piece }), fc.uint8Array());
  const isReported = fc.property(malformed, (content) => {
    for (const line of read(content).lines) expect(line).toMatch(/^a\.yaml:\d+:\d+: \P{Cc}+$/u);
  });
  fc.assert(isReported, { seed: 1, numRuns: 1000 });
});
