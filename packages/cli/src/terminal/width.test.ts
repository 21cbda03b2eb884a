import { expect, test } from "vitest";
import { align } from "./table.ts";
import { truncate } from "./width.ts";

test("columns line up around CJK text, emoji, combining marks and colours", () => {
  const cells = ["orders", "注文", "주문서", "📦", "cafe\u0301", "\u001b[31m注\u001b[39m"];

  expect(align(cells.map((cell) => [cell, "|"]))).toEqual([
    "orders   |",
    "注文     |",
    "주문서   |",
    "📦       |",
    "cafe\u0301     |",
    "\u001b[31m注\u001b[39m       |",
  ]);
});

test.for([
  ["one   two", 9, "one   two"],
  ["one   two three", 9, "one   tw…"],
  ["one   two three", 5, "one …"],
  ["注文支払発送", 7, "注文支…"],
  ["注文支払発送", 6, "注文…"],
])("%j is cut to %i columns", ([text, width, cut]) => {
  expect(truncate(text, width)).toBe(cut);
});
