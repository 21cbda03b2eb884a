import { expect, test } from "vitest";
import { pickDebianMirror } from "./debian-mirror.ts";

const mirror = "http://mirror.example/debian/";
const vendor = "http://vendor.example/debian/";
const list = "mirror+file:/etc/apt/mirrors/debian.list/";

test.each([
  ["a plain source", [`${mirror} bookworm main`], mirror],
  ["a list of mirrors", [`${list} trixie main`], list],
  [
    "the archive over a vendor's lookalike",
    [`${vendor} bookworm main`, `${mirror} bookworm main`, `${mirror} bookworm-updates main`],
    mirror,
  ],
  ["no security archive", [`${mirror} bookworm-security main`], undefined],
  ["no vendor's component", [`${vendor} bookworm stable`], undefined],
  [
    "nothing on Ubuntu",
    ["http://mirror.example/ubuntu/ noble-updates main", "http://vendor.example/deb/ stable main"],
    undefined,
  ],
  ["nothing without sources", [], undefined],
])("picks %s", (_name, sources, want) => {
  expect(pickDebianMirror(sources.join("\n"))).toBe(want);
});
