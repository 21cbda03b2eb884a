import { expect, test } from "vitest";
import { endpoints } from "../program/address-values.ts";
import { overridesOf } from "./endpoint-flags.ts";

const flow = (namespace, ...names) => ({
  kind: "Sequence",
  metadata: { name: "orders", namespace },
  spec: { steps: names.map((name) => ({ ref: { name } })) },
});

const overridden = (text, files = []) =>
  overridesOf(endpoints(text), files, "millrace").map(
    ({ name, url }) => `${name.namespace}/${name.name} ${url}`,
  );

test.each([
  ["a=http://h", [], ["default/a http://h"]],
  ["shop/a=nats:b.c", [flow("till", "a")], ["shop/a nats:b.c"]],
  ["a=http://h", [flow("shop", "a"), flow("default", "b")], ["shop/a http://h"]],
  ["a=http://h", [flow("shop", "a"), flow("default", "a")], ["default/a http://h"]],
  ["a=http://h", [flow("shop", "b")], ["shop/a http://h"]],
  ["a=http://h", [flow("shop", "b"), flow("till", "c")], ["default/a http://h"]],
  ["a=http://h/?x=1,y=2", [], ["default/a http://h/?x=1,y=2"]],
  ["a=http://h/,b=nats:c", [], ["default/a http://h/", "default/b nats:c"]],
  [" a=http://h,\n shop/b=http://i ", [], ["default/a http://h", "shop/b http://i"]],
  ["a=http://h default/a=http://i", [], ["default/a http://i"]],
])("--endpoint %j: %#", (text, files, want) => {
  expect(overridden(text, files)).toEqual(want);
});

test.each([
  ["a", /takes NAME=URL/],
  ["a=", /takes NAME=URL/],
  ["http://ann:hunter2@h/?a=b", /takes NAME=URL/],
  ["A=http://h", /--endpoint A: metadata.name must be lower-case/],
  ["a.b/c=http://h", /metadata.namespace must be lower-case/],
  ["b=localhost:9000", /needs its scheme/],
  ["b=http://ann:hunter2@h", /must not hold a user name or password/],
  ["b=nats:millrace.actors", /the mesh's own prefix/],
  ["a=http://h", /namespaces shop, till; say which, as in shop\/a=URL/],
])("--endpoint %j is refused", (text, want) => {
  const attempt = () => overridden(text, [flow("shop", "a"), flow("till", "a")]);
  expect(attempt).toThrow(want);
  expect(attempt).not.toThrow(/hunter2/);
});
