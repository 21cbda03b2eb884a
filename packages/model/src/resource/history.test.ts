import { expect, test } from "vitest";
import { diagnostic, read } from "../manifest/marked.fixtures.ts";
import { revise } from "./revise.ts";

const withHistory = (history: string) =>
  `apiVersion: eventing.knative.dev/v1\nkind: Broker\nmetadata: { name: b }\nspec:\n  history: ${history}\n`;

test.for([
  ["{ »keep: 7 }", "needs a unit"],
  ["{ index: [»order] }", "such as data.order.id"],
  ['{ index: [»"data.a > 1"] }', "such as data.order.id"],
  ["{ index: [»subject] }", "always indexed"],
  [`{ »index: [${Array.from({ length: 9 }, (_, at) => `data.f${at}`).join()}] }`, "8"],
])("history: %s is refused", ([history, words]) => {
  const marked = withHistory(history);
  expect(read(marked).diagnostics).toEqual([diagnostic("error", marked, words)]);
});

test("only a path that an edit adds is indexed from that edit on", () => {
  const edits = [["data.a"], ["data.a", "data.b"], ["data.b"], ["data.a", "data.b"]];
  let resource;
  const since = edits.map((index, at) => {
    const manifest = { kind: "Broker", metadata: { name: "b" }, spec: { history: { index } } };
    resource = revise(resource, manifest, { uid: "u", now: `edit ${at}` });
    return resource.indexedSince;
  });

  expect(since).toEqual([
    undefined,
    { "data.b": "edit 1" },
    { "data.b": "edit 1" },
    { "data.a": "edit 3", "data.b": "edit 1" },
  ]);
});
