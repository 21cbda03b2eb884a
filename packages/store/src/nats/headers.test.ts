import { MsgHdrsImpl } from "@nats-io/transport-node";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseHeaders, readHeaders } from "./headers.ts";

const blockOf = (...lines: string[]) => ["NATS/1.0", ...lines, "", ""].join("\r\n");

test.for([
  ["a: 1", [["a", "1"]]],
  ["a:  x: é ", [["a", "x: é"]]],
  ["a:", [["a", ""]]],
  ["no colon", []],
  ["a b: 1", undefined],
  ["é: 1", undefined],
  ["a: 1\nb: 2", undefined],
] as const)("the line %j gives %j", ([line, want]) => {
  expect(parseHeaders(blockOf(line))).toEqual(want);
});

test("headers are read as the client reads them", () => {
  const text = fc.string({ unit: fc.constantFrom(..."aaabbB-::  \t\r\né\ufeff".split("")) });
  const line = fc.oneof(
    text,
    fc.tuple(fc.constantFrom("a", "b", "B"), text).map((parts) => parts.join(":")),
  );
  // The client puts repeats of a name next to each other.
  const byName = (list) => list?.toSorted(([a], [b]) => a.localeCompare(b));

  const agrees = fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
    const block = blockOf(...lines);
    const theirs = readHeaders(() => MsgHdrsImpl.decode(Buffer.from(block)));
    expect(byName(parseHeaders(block))).toEqual(byName(theirs));
  });
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
});
