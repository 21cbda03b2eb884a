import { expect, test } from "vitest";
import { ownerAmong } from "./membership.ts";

const addresses = Array.from({ length: 900 }, (_, index) => `actor.${index}`);
const ownersAmong = (members: string[]) => addresses.map((each) => ownerAmong(members, each));

test("addresses are spread evenly, whatever order the members are known in", () => {
  const owners = ownersAmong(["a", "b", "c"]);

  for (const member of ["a", "b", "c"]) {
    expect(owners.filter((owner) => owner === member).length).toBeGreaterThan(250);
  }
  expect(ownersAmong(["c", "a", "b"])).toEqual(owners);
});

test("when a member goes, only its own addresses move", () => {
  const [before, after] = [ownersAmong(["a", "b", "c"]), ownersAmong(["a", "b"])];

  const moved = before.filter((owner, index) => owner !== after[index]);

  expect(new Set(moved)).toEqual(new Set(["c"]));
});
