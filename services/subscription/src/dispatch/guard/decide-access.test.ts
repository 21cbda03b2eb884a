import { expect, test } from "vitest";
import { decideAccess } from "./decide-access.ts";
import { admit } from "./fence.ts";

const CLEAR = {
  isClosed: false,
  lease: "ours",
  hasPolicy: true,
  isPaused: false,
  lacksCredential: false,
};

test.each([
  ["nothing is in the way", {}, "go"],
  ["there is no current policy", { hasPolicy: false }, "wait"],
  ["it is paused", { isPaused: true }, "wait"],
  ["a secret is missing", { lacksCredential: true }, "wait"],
  ["nobody has the lease", { lease: "vacant" }, "wait"],
  ["another replica has the lease", { lease: "theirs" }, "giveBack"],
  ["another has the lease during a pause", { lease: "theirs", isPaused: true }, "giveBack"],
  ["the replica is stopping", { isClosed: true }, "giveBack"],
  ["it is stopping during a pause", { isClosed: true, isPaused: true }, "giveBack"],
])("when %s", (_name, change, access) => {
  expect(decideAccess({ ...CLEAR, ...change })).toBe(access);
});

const revision = (generation: number, number: number) => ({ uid: "s", generation, number });
const policyAt = (generation, number, kind = "route") => ({
  revision: revision(generation, number),
  action: { kind },
});
const BINDING = { revision: revision(2, 2) };

test.each([
  ["at the binding's revision", policyAt(2, 2), BINDING, true],
  ["ahead of its binding", policyAt(3, 1), BINDING, true],
  ["from an earlier generation", policyAt(1, 9), BINDING, false],
  ["from before a reference changed", policyAt(2, 1), BINDING, false],
  ["that holds its events", policyAt(2, 2, "hold"), BINDING, false],
  ["whose binding is gone", policyAt(2, 2), undefined, false],
])("the fence, given a policy %s", (_name, policy, binding, isAdmitted) => {
  expect(admit(policy, binding)).toBe(isAdmitted ? policy : undefined);
});
