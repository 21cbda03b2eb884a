import { expect, test } from "vitest";
import { alignWithin, tableWithin } from "./table.ts";
import { keepTogether, wrap, wrapLines } from "./wrap.ts";

test.for([
  ["one two three four", "one two\n  three\n  four"],
  ["  one two three", "  one two\n    three"],
  ["at http://localhost:9000 now", "at\n  http://localhost:9000\n  now"],
  [`go: ${keepTogether("millrace resume c,d")}`, "go:\n  millrace resume c,d"],
  ["see `millrace dead list`", "see\n  `millrace dead list`"],
  ["注文 支払 発送", "注文 支払\n  発送"],
  ['{"a":1,"b":2}', '{"a":1,\n  "b":2}'],
  ["ten  wide.", "ten  wide."],
])("at 10 columns, %j breaks only between words", ([text, wrapped]) => {
  expect(wrapLines(text, 10)).toBe(wrapped);
});

test("a pipe gets whole lines, and no marks", () => {
  expect(wrapLines(`go: ${keepTogether("a b")}`, Infinity)).toBe("go: a b");
});

test("a coloured line of a manifest keeps its indent", () => {
  expect(wrap("", "\u001b[33m  spec: url\u001b[39m", "", 8)[0]).toBe("\u001b[33m  spec:\u001b[39m");
});

test("a colour takes no room, and skips the indent", () => {
  expect(wrap("", "\u001b[33mone two three\u001b[39m", "| ", 7)).toEqual([
    "\u001b[33mone two\u001b[39m",
    "| \u001b[33mthree\u001b[39m",
  ]);
});

test("a last column wraps under itself, and the tree goes on", () => {
  const rows = [
    ["calls", "one two three"],
    ["sink", "none"],
  ];
  expect(alignWithin(18, "│ ", rows).flat()).toEqual([
    "│ calls   one two",
    "│         three",
    "│ sink    none",
  ]);
});

test("a table that is too wide loses nothing", () => {
  const within = (width) => tableWithin(width, ["ID", "AT", "STATE"], [["abcdef", "s", "dead"]]);

  expect(within(19)).toBe("ID       AT   STATE\nabcdef   s    dead");
  expect(within(18)).toBe("ID\n  AT   STATE\nabcdef\n  s    dead");
});
