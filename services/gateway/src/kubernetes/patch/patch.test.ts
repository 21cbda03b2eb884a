import type { Served } from "@millrace/api";
import { expect, test } from "vitest";
import { PATCH_TYPES, patchOfType } from "./patch.ts";

const CHANNEL = { apiVersion: "messaging.knative.dev/v1", kind: "Channel", name: "a" };
const SERVICE = { apiVersion: "v1", kind: "Service", name: "a" };

function patched(type: string, spec: object, patch: unknown) {
  const current = { kind: "Sequence", metadata: { name: "flow" }, spec } as Served;
  return (patchOfType(type)(current, patch) as Served).spec;
}

test.each([
  ["keeps its apiVersion under a new name", CHANNEL, { name: "b" }, { ...CHANNEL, name: "b" }],
  ["loses it under a new kind", CHANNEL, { kind: "Parallel" }, { kind: "Parallel", name: "a" }],
  ["loses it with its kind", CHANNEL, { kind: null }, { name: "a" }],
  ["takes a new one", CHANNEL, SERVICE, SERVICE],
  ["keeps one that its user wrote", SERVICE, { kind: null }, { apiVersion: "v1", name: "a" }],
])("a merged ref %s", (_name, ref, change, expected) => {
  const patch = { spec: { reply: { ref: change } } };

  expect(patched(PATCH_TYPES.merge, { reply: { ref } }, patch)).toEqual({
    reply: { ref: expected },
  });
});

const steps = Object.freeze({ steps: Object.freeze([{ name: "a", uri: "x" }]) });

test("a JSON patch applies its operations in order, to a copy", () => {
  const operations = [
    { op: "test", path: "/spec/steps/0", value: { uri: "x", name: "a" } },
    { op: "copy", from: "/spec/steps/0", path: "/spec/steps/-" },
    { op: "replace", path: "/spec/steps/1/name", value: "b" },
    { op: "add", path: "/spec/reply", value: {} },
    { op: "move", from: "/spec/steps/0/uri", path: "/spec/reply/uri" },
    { op: "remove", path: "/spec/steps/0" },
  ];

  expect(patched(PATCH_TYPES.json, steps, operations)).toEqual({
    steps: [{ name: "b", uri: "x" }],
    reply: { uri: "x" },
  });
});

const doubling = Array(40).fill({ op: "copy", from: "/spec/steps", path: "/spec/steps/-" });

test.each([
  [{ spec: {} }, "must be a list"],
  [[{ op: "merge", path: "/spec" }], "at 0.op"],
  [[{ op: "remove", path: "spec" }], "at 0.path"],
  [[{ op: "remove", path: "/spec/steps/1" }], "finds nothing at /spec/steps/1"],
  [[{ op: "move", from: "/spec/reply", path: "/spec/x" }], "finds nothing at /spec/reply"],
  [[{ op: "add", path: "/spec/steps/5", value: {} }], "cannot hold a value"],
  [[{ op: "add", path: "/kind/x", value: 1 }], "finds no mapping or list at /kind"],
  [[{ op: "add", path: "/toString/x", value: 1 }], "finds nothing at /toString"],
  [[{ op: "replace", path: "/spec/steps/length", value: 9 }], "finds nothing"],
  [[{ op: "test", path: "/kind", value: "Parallel" }], "operation 0 (test /kind) finds another"],
  [doubling, "over 1 MiB"],
])("a JSON patch is refused with its cause, case %#", (operations, cause) => {
  expect(() => patched(PATCH_TYPES.json, steps, operations)).toThrow(cause);
});
