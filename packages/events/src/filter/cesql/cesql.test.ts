import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CORE, SEEDED } from "../../events.fixtures.ts";
import { cesqlProblem, cesqlWarning, compileCesql } from "./cesql.ts";
import { evaluate } from "./cesql.fixtures.ts";

const ATTRIBUTES = {
  ...CORE,
  count: 7,
  digits: "7",
  flag: true,
  word: "TRUE",
  empty: "",
  "2fa": 0,
};

const VALUES = [
  ["tRuE", true],
  ["+5", 5],
  ["007", 7],
  ["-0", 0],
  ["-2147483648", -2147483648],
  [String.raw`'it\'s'`, "it's"],
  ["'it''s'", "it's"],
  [String.raw`"say \"it\'s\""`, String.raw`say "it\'s"`],
  [String.raw`'a\\'`, String.raw`a\\`],
  ["'AND'", "AND"],
  ["\tTYPE\r\n", "order"],
  ["count", 7],
  ["empty", ""],
  ["2fa", 0],
  ["EXISTS empty AND EXISTS 2fa", true],
  ["EXISTS constructor", false],
  ["NOT EXISTS nothing", true],

  ["2 + 3 * 4", 14],
  ["(2 + 3) * 4", 20],
  ["10 - 3 - 2", 5],
  ["10 -3", 7],
  ["100 / 10 / 5", 2],
  ["-7 / 2", -3],
  ["-7 % 2", -1],
  ["7 % -2", 1],
  ["-4 % 2", 0],
  ["- -count", 7],
  ["-2fa", 0],
  ["2147483647 + 1", -2147483648],
  ["-2147483648 - 1", 2147483647],
  ["2147483647 * 2147483647", 1],
  ["-2147483648 / -1", -2147483648],
  ["-(-2147483648)", -2147483648],

  ["1 + 1 = 2", true],
  ["1 < 2 = TRUE", true],
  ["1 != 2 AND 1 <> 2 AND 1 <= 1 AND 1 >= 1 AND 2 > 1", true],
  ["1 < 1 OR 1 > 1 OR 2 <= 1 OR 1 >= 2 OR 1 != 1", false],
  ["'10' > '9'", true],
  ["type = 'Order'", false],
  ["digits = 7 AND count = '7' AND digits = count", true],
  ["'07' = 7", true],
  ["7 = '07'", false],
  ["word = TRUE", true],
  ["TRUE = word", false],
  ["2 = TRUE", true],

  ["TRUE XOR TRUE XOR TRUE", true],
  ["FALSE AND FALSE OR TRUE", true],
  ["TRUE OR TRUE AND FALSE", false],
  ["NOT FALSE AND FALSE", false],
  ["word AND count", true],
  ["TRUE OR nothing", true],
  ["EXISTS nothing AND nothing = 1", false],

  ["type LIKE 'or%'", true],
  ["type NOT LIKE 'or%'", false],
  ["count LIKE '_' AND flag LIKE 't%'", true],
  ["1 + 2 LIKE '2'", 2],
  ["type IN ('refund', 'order')", true],
  ["type NOT IN ('refund', 'order')", false],
  ["type NOT IN ('refund')", true],
  ["count IN ('07', 1 + 1)", true],
  ["digits IN ('07')", false],
  ["type IN ('order') LIKE 'true' IN (TRUE)", true],

  ["abs(-3)", 3],
  ["INT('+12') + INT(TRUE)", 13],
  ["BOOL(-1) AND NOT BOOL('False')", true],
  ["STRING(-12)", "-12"],
  ["CONCAT()", ""],
  ["CONCAT(type, count, flag)", "order7true"],
  ["CONCAT_WS('-', 'a', '', 'b')", "a--b"],
  ["CONCAT_WS('-')", ""],
  ["LOWER('ÉA')", "éa"],
  ["UPPER('éa')", "ÉA"],
  ["TRIM('\u0085\u3000 a b\u00a0')", "a b"],
  ["TRIM('\ufeffa')", "\ufeffa"],
  ["TRIM('  ')", ""],
  ["LENGTH('a😀é')", 3],
  ["LEFT('😀😁😂', 2)", "😀😁"],
  ["LEFT('abc', 2147483647)", "abc"],
  ["RIGHT('😀😁😂', 2)", "😁😂"],
  ["RIGHT('abc', 0)", ""],
  ["RIGHT('abc', 4)", "abc"],
  ["SUBSTRING('😀😁😂', 2, 1)", "😁"],
  ["SUBSTRING('abc', 3)", "c"],
  ["SUBSTRING('abc', -3, 9)", "abc"],
  ["SUBSTRING('abc', 0)", ""],
] as const;

test.for(VALUES)("%j is %j", ([source, value]) => {
  expect(evaluate(source, ATTRIBUTES)).toEqual({ value, error: undefined });
  expect(cesqlProblem(source)).toBeUndefined();
});

test.for([
  ["constructor", false, "missingAttribute"],
  ["NOT nothing", false, "missingAttribute"],
  ["nothing != 1", false, "missingAttribute"],
  ["nothing = 1 OR TRUE", false, "missingAttribute"],
  ["nothing NOT LIKE 'a'", false, "missingAttribute"],
  ["type NOT IN ('a', nothing)", false, "missingAttribute"],
  ["1 / nothing", 0, "missingAttribute"],
  ["UPPER(nothing)", "", "missingAttribute"],
  ["1 / 0 + 1", 0, "math"],
  ["1 % 0", 0, "math"],
  ["0 / 0", 0, "math"],
  ["ABS(-2147483648)", 2147483647, "math"],
  ["INT('2147483648')", 0, "cast"],
  ["INT('1.0')", 0, "cast"],
  ["INT(' 1')", 0, "cast"],
  ["INT('0x1')", 0, "cast"],
  ["INT(empty)", 0, "cast"],
  ["BOOL('1')", false, "cast"],
  ["type OR TRUE", false, "cast"],
  ["count IN ('seven')", false, "cast"],
  ["NOT count", true, "cast"],
  ["1 / type", 0, "cast"],
  ["LEFT('abc', -1)", "abc", "functionEvaluation"],
  ["RIGHT('abc', -1)", "abc", "functionEvaluation"],
  ["SUBSTRING('abc', 4)", "", "functionEvaluation"],
  ["SUBSTRING('abc', -4)", "", "functionEvaluation"],
  ["SUBSTRING('abc', 1, -1)", "", "functionEvaluation"],
  ["constructor(1)", false, "missingFunction"],
  ["LEFT('abc')", false, "missingFunction"],
] as const)("%j is %j, with the error %s", ([source, value, error]) => {
  expect(evaluate(source, ATTRIBUTES)).toEqual({ value, error });
});

test.for([
  ["", 1, "expected a value, found the end"],
  ["type = \n", 7, "expected a value, found the end"],
  ["type == 'a'", 6, 'unexpected "=="; write one "="'],
  ["type 'a'", 6, "expected an operator, found a string"],
  ["type 'AND' id", 6, "expected an operator, found a string"],
  ["(1 + 2", 7, 'expected an operator or ")", found the end'],
  ["1)", 2, 'expected an operator, found ")"'],
  ["+count", 1, 'expected a value, found "+"'],
  ["type = 'a", 8, "this string has no closing '"],
  ['type = "a\\"', 8, 'this string has no closing "'],
  ["a && b", 3, 'unexpected "&"; write AND'],
  ["data.total > 1", 5, 'unexpected "."; strings need quotes'],
  ["'😀' = ‘a’", 7, "unexpected character U+2018"],
  ["\u001b[2J", 1, "unexpected character U+001B"],
  ["'\ud83d'", 2, "unexpected character U+D83D"],
  ["2147483648", 1, "an integer must be from -2147483648 to 2147483647"],
  ["1 + -2147483649", 5, "an integer must be from"],
  ["my_ext = 1", 1, `expected an attribute's name, of letters and digits, found "my_ext"`],
  ["EXISTS 'id'", 8, "expected an attribute's name"],
  ["type LIKE id", 11, 'expected a pattern in quotes, found "id"'],
  ["type NOT 'a'", 10, "expected LIKE or IN after NOT"],
  ["type IN 'a'", 9, "expected a list in parentheses"],
  ["type IN ()", 10, 'expected a value, found ")"'],
  ["LEFT(id 1)", 9, 'expected an operator, "," or ")", found "1"'],
  ["md5(id)", 1, `expected a function's name, found "md5"`],
  [`1 ${"x".repeat(41)}`, 3, `expected an operator, found "${"x".repeat(40)}..."`],
  ["TRUE OR LEN(id)", 9, 'there is no function "LEN"; there are ABS, BOOL, '],
  ["ABS()", 1, '"ABS" takes 1 argument, not 0'],
  ["left(id, 1, 2)", 1, '"left" takes 2 arguments, not 3'],
  ["SUBSTRING(id)", 1, '"SUBSTRING" takes 2 or 3 arguments, not 1'],
  ["CONCAT_WS()", 1, '"CONCAT_WS" takes 1 or more arguments, not 0'],
] as const)("%j is refused at column %i: %s", ([source, column, message]) => {
  expect(cesqlProblem(source)).toContain(`at column ${column} of the expression: ${message}`);
});

test("a problem past the first line names its line", () => {
  const source = "a = 1\r\nAND b = 2\nAND ?";

  expect(compileCesql(source)).toMatchObject({ problem: { offset: 21, line: 3, column: 5 } });
  expect(cesqlProblem(source)).toBe('at line 3, column 5 of the expression: unexpected "?"');
});

test.for([
  ["a OR b AND c", "at column 8 of the expression: OR and AND apply from left to right"],
  ["NOT type = 'a'", "at column 1 of the expression: NOT applies only to the value right after"],
  ["a AND NOT type LIKE 'a'", "at column 7 of the expression: NOT applies only"],
  ["time > '2026-01-01'", 'at column 8 of the expression: ">" compares only integers'],
  ["a AND '1.5' <= b", 'at column 7 of the expression: "<=" compares only integers'],
])("%j gets a warning", ([source, warning]) => {
  expect(cesqlWarning(source)).toContain(warning);
  expect(cesqlProblem(source)).toBeUndefined();
});

test.for([
  "a AND b AND c",
  "(a AND b) OR (c XOR d)",
  "1 + 2 - 3 = 0",
  "NOT (type = 'a') AND NOT EXISTS b",
  "(NOT a) = BOOL(NOT b) OR c IN (NOT d, e)",
  "type NOT LIKE 'a'",
  "a OR b AND",
  "a > '10' AND b <> 'x' AND LENGTH('x') < c",
])("%j gets no warning", (source) => {
  expect(cesqlWarning(source)).toBeUndefined();
});

describe("limits", () => {
  test("an expression has up to 8,192 characters", () => {
    expect(evaluate("TRUE".padEnd(8192))).toEqual({ value: true });
    expect(cesqlProblem("TRUE".padEnd(8193))).toContain("at most 8192 characters");
    expect(cesqlProblem("(".repeat(5_000_000))).toContain("at most 8192 characters");
  });

  test("a pattern has up to 1,024 characters", () => {
    expect(evaluate(`id LIKE '${"%".repeat(1024)}'`)).toEqual({ value: true });
    expect(cesqlProblem(`id LIKE '${"%".repeat(1025)}'`)).toMatch(/column 9 .* at most 1024/);
  });

  test.for([
    ["(", ")"],
    ["NOT ", ""],
    ["-", ""],
    ["BOOL(", ")"],
    ["TRUE IN (", ")"],
    ["TRUE AND 1 = 0 + 1 * (", ")"],
  ])("%j nests 64 deep and no more", ([opening, closing]) => {
    const nested = (depth) => `${opening.repeat(depth)}TRUE${closing.repeat(depth)}`;

    expect(evaluate(nested(64)).error).toBeUndefined();
    expect(cesqlProblem(nested(65))).toContain("may nest at most 64 deep");
    const hostile = opening.repeat(Math.floor(8192 / opening.length));
    expect(cesqlProblem(hostile)).toContain("may nest at most 64 deep");
  });

  test.for([
    ["sums", `0${"+1".repeat(4095)}`, 4095],
    ["comparisons", `1${"=1".repeat(4095)}`, true],
    ["alternatives", `${"(0)OR".repeat(1600)}(1)`, true],
    ["patterns", `1${" LIKE '%'".repeat(900)}`, true],
    ["members", `1 IN (${"0,".repeat(4000)}1)`, true],
    ["arguments", `LENGTH(CONCAT(${"0,".repeat(4000)}1))`, 4001],
  ] as const)("a long row of %s does not count as nesting", ([, source, value]) => {
    expect(evaluate(source)).toEqual({ value });
  });

  test.for([
    ["many copies", `CONCAT(${"a,".repeat(4000)}a)`],
    ["a long delimiter", `CONCAT_WS(a,${"1,".repeat(4000)}1)`],
    ["a delimiter that triples", `${"CONCAT_WS(".repeat(60)}a${",1,1,1,1)".repeat(60)}`],
    ["many results", `CONCAT(${"LENGTH(UPPER(a)),".repeat(400)}1)`],
  ])("functions run out of room on %s", ([, source]) => {
    const a = "x".repeat(262_144);

    expect(evaluate(source, { a })).toEqual({ value: "", error: "functionEvaluation" });
  });

  test("functions may build exactly 1,048,576 characters, anew for each event", () => {
    const compiled = compileCesql("LENGTH(CONCAT_WS(a, b, ''))");
    const run = (b) => compiled.evaluate(new Map(Object.entries({ a: "x".repeat(2 ** 20), b })));

    expect(run("")).toEqual({ value: 2 ** 20 });
    expect(run("y")).toEqual({ value: 0, error: "functionEvaluation" });
    expect(run("")).toEqual({ value: 2 ** 20 });
  });
});

describe("any text gives a result or a located error", () => {
  const fragment = fc.constantFrom(
    ...String.raw`( ) , ' " \ % _ - + * / = < > != 0 2147483647 😀 'a%' count type nothing`.split(
      " ",
    ),
    ..." AND , OR , XOR , NOT , LIKE , IN , EXISTS ,TRUE,LEFT(,CONCAT(,ABS(,\n, ,\ud800".split(","),
  );
  const valid = fc.constantFrom(...VALUES.map(([source]) => source));
  const combined = fc
    .tuple(valid, fc.constantFrom("AND", "OR", "XOR", "=", "<", "+", "*", "/", "%", "IN"), valid)
    .map(([left, operator, right]) => `(${left}) ${operator} (${right})`);
  const mutated = fc
    .tuple(fc.oneof(valid, combined), fc.nat(), fc.nat(3), fc.oneof(fc.constant(""), fragment))
    .map(([source, place, removed, inserted]) => {
      const at = place % (source.length + 1);
      return source.slice(0, at) + inserted + source.slice(at + removed);
    });

  function isValue(value) {
    if (typeof value === "number") return Object.is(value, value | 0);
    return typeof value === "boolean" || value.isWellFormed();
  }

  function isLocated({ message, offset, line, column }, source) {
    const isInside = offset >= 0 && offset <= source.length;
    return isInside && line >= 1 && column >= 1 && /^[ -~]{1,200}$/.test(message);
  }

  test.for([
    ["random text", fc.oneof(fc.string(), fc.string({ unit: "binary" }))],
    ["runs of tokens", fc.string({ unit: fragment })],
    ["damaged expressions", mutated],
  ] as const)("%s", ([, sources]) => {
    const kinds = new Set();
    const isSound = (source) => {
      const compiled = compileCesql(source);
      kinds.add(compiled.kind);
      if (compiled.kind === "refused") return isLocated(compiled.problem, source);
      return isValue(compiled.evaluate(new Map(Object.entries(ATTRIBUTES))).value);
    };

    fc.assert(fc.property(sources, isSound), { ...SEEDED, numRuns: 3000 });
    expect(kinds).toEqual(new Set(["compiled", "refused"]));
  });
});
