import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../events.fixtures.ts";
import { compileLike } from "./like.ts";

test.for([
  ["", "", true],
  ["", "a", false],
  ["%", "", true],
  ["_", "", false],
  ["_", "😀", true],
  ["__", "😀", false],
  ["a%b", "a\nb", true],
  ["a", "A", false],
  ["a%a", "a", false],
  ["%ab", "aab", true],
  [".*", "ab", false],
  ["[a]+(", "[a]+(", true],
  ["100\\%", "100%", true],
  ["100\\%", "1000", false],
  ["a\\_b", "a-b", false],
  ["a\\b\\", "a\\b\\", true],
  ["\\\\%", "\\%", true],
] as const)("%j on %j is %j", ([pattern, text, matches]) => {
  expect(compileLike(pattern)(text)).toBe(matches);
});

/** The definition, tried in every way. */
function reference(pattern: string[], text: string[]) {
  const [head, ...rest] = pattern;
  if (head === undefined) return text.length === 0;
  if (head === "%" && reference(rest, text)) return true;
  if (text.length === 0) return false;
  if (head === "%") return reference(pattern, text.slice(1));
  if (head === "\\" && (rest[0] === "%" || rest[0] === "_")) {
    return rest[0] === text[0] && reference(rest.slice(1), text.slice(1));
  }
  return (head === "_" || head === text[0]) && reference(rest, text.slice(1));
}

test("agrees with the definition, wherever in a long pattern the wildcards fall", () => {
  const characters = (...units) => fc.array(fc.constantFrom(...units), { maxLength: 6 });
  const pattern = characters("a", "b", "😀", "%", "%", "%", "_", "_", "\\");
  const texts = fc.array(characters("a", "a", "b", "😀", "%", "_", "\\"), { minLength: 4 });
  const verdicts = new Set();

  fc.assert(
    fc.property(pattern, texts, fc.constantFrom(0, 28, 30, 31, 32, 61), (like, all, length) => {
      const prefix = "x".repeat(length);
      const matches = compileLike(prefix + like.join(""));
      return all.every((text) => {
        const verdict = reference(like, text);
        verdicts.add(verdict);
        return matches(prefix + text.join("")) === verdict;
      });
    }),
    { ...SEEDED, numRuns: 2000 },
  );
  expect(verdicts).toEqual(new Set([true, false]));
});

// Trying every way would not end in a lifetime on most of these.
test.for([
  ["many wildcards", `${"%a".repeat(511)}%b`],
  ["only wildcards", `${"%".repeat(1023)}b`],
  ["both wildcards", `${"%_".repeat(511)}b`],
  ["a long near miss", `%${"a_".repeat(510)}b%`],
])("a pattern with %s is decided on the largest attribute", ([, pattern]) => {
  const matches = compileLike(pattern);
  const text = "a".repeat(32_768);

  expect([matches(text), matches(`${text}b`)]).toEqual([false, true]);
});
