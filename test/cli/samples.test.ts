import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { echo, endpoint, millrace, test } from "../harness/index.ts";

const SAMPLES = join(import.meta.dirname, "../samples");
const sample = (name) => readFileSync(join(SAMPLES, name), "utf8");

test.for([
  { file: "step-delivery.yaml", sinks: ["dls1", "dls2"], attempts: 1 },
  { file: "step-delivery-subscriber.yaml", sinks: ["dls1", "dls2"], attempts: 1 },
  { file: "whole-sequence-delivery.yaml", sinks: ["dls-sequence", "dls2"], attempts: 3 },
  { file: "by-hand.yaml", sinks: ["dls1", "dls2"], attempts: 1, entry: "channel/step1" },
])(
  "in $file, a failure at each step reaches its sink",
  async ({ file, sinks, attempts, entry = "sequence/sequence" }, { user, service }) => {
    const step = (name) =>
      service((call) => (call.id === `fails-${name}` ? 500 : echo(call, { "ce-type": name })));
    const [step1, step2, sink] = [await step("step1"), await step("step2"), await service()];
    const yaml = sample(file).replace(/([\w-]+)\.example\.com/g, `${new URL(sink.url).host}/$1`);
    expect(yaml).not.toContain("example");
    const endpoints = JSON.stringify([endpoint("step1", step1), endpoint("step2", step2)]);
    await user.must(["apply", "-f", "-", "--wait"], { stdin: `${yaml}---\n${endpoints}` });

    await user.send(entry, "passes", "fails-step1", "fails-step2");
    await expect.poll(() => sink.calls).toHaveLength(2);
    await user.drained(entry);
    if (entry === "channel/step1") await user.drained("channel/step2");

    const letters = sink.calls.map(({ id, path, headers }) => [id, path, headers["ce-type"]]);
    expect(letters.toSorted(([a], [b]) => a.localeCompare(b))).toEqual([
      ["fails-step1", `/${sinks[0]}`, "test.event"],
      ["fails-step2", `/${sinks[1]}`, "step1"],
    ]);
    const tries = (id) => Array(attempts).fill(id);
    expect(step1.ids.toSorted()).toEqual([...tries("fails-step1"), "fails-step2", "passes"]);
    expect(step2.ids.toSorted()).toEqual([...tries("fails-step2"), "passes"]);
  },
);

test("a misindented step is reported on its own line", async () => {
  const { code, stdout, stderr } = await millrace(["validate", "-f", "misindented.yaml"], {
    cwd: SAMPLES,
  });

  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^misindented\.yaml:11:\d+: .*indent/);
});

// No event is ever sent to this flow.
const PLAIN = sample("whole-sequence-delivery.yaml").replace(
  /[\w-]+\.example\.com/g,
  "localhost:9",
);
const VALUE = parse(PLAIN);

async function converted(stdin, namespace = "default") {
  const args = ["validate", "-f", "-", "-o", "json", "-n", namespace];
  const { code, stdout, stderr } = await millrace(args, { stdin });
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return stdout;
}

let plain;

test.for([
  ["a byte order mark", `\ufeff${PLAIN}`],
  ["CRLF", PLAIN.replaceAll("\n", "\r\n")],
  ["UTF-16LE", Buffer.from(`\ufeff${PLAIN.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${PLAIN}`, "utf16le").swap16()],
  ["JSON", JSON.stringify(VALUE, undefined, "\t")],
  ["a List", JSON.stringify({ apiVersion: "v1", kind: "List", items: [VALUE] })],
  ["empty documents", `---\n---\n# nothing\n---\n${PLAIN}---\n\n...\n`],
  [
    "anchors",
    PLAIN.replace("- ref: {", "- ref: &service {")
      .replace(/ref: \{.*step2 \}/, "ref: { <<: *service, name: step2 }")
      .replace("deadLetterSink: {", "deadLetterSink: &sink {")
      .replace(/deadLetterSink: \{.*/, "deadLetterSink: *sink"),
  ],
  ["quoted numbers", PLAIN.replace("retry: 2", 'retry: "2"')],
])("a manifest reads the same with %s", async ([, form]) => {
  plain ??= await converted(PLAIN);

  expect(form).not.toBe(PLAIN);
  expect(JSON.parse(plain)).toMatchObject([{ spec: { delivery: { retry: 2 } } }]);
  expect(await converted(form)).toBe(plain);
});

test("a manifest reads the same as get exports it, and applies as unchanged", async ({ user }) => {
  await user.must(["apply", "-f", "-"], { stdin: PLAIN });
  const expected = await converted(PLAIN, user.namespace);
  await expect
    .poll(() => user.ready("Sequence", "sequence"))
    .toMatchObject({ message: expect.stringContaining("no Endpoint") });

  const one = await user.must(["get", "sequence/sequence", "-o", "yaml"]);
  const all = await user.must(["get", "-o", "yaml"]);
  const children = await user.must(["get", "subscriptions", "-o", "yaml"]);

  expect(await converted(one)).toBe(expected);
  expect(await converted(`${all}---\n${children}`)).toBe(expected);
  expect(await user.must(["apply", "-f", "-"], { stdin: all })).toMatch(/^.* unchanged\n$/);
});
