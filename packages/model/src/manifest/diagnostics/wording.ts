import { distance } from "fastest-levenshtein";

const QUOTED_LENGTH_MAX = 60;

/** Shows what a terminal would hide or obey: controls, format characters and unusual spaces. */
export function escapeInvisible(text: string): string {
  return text.replaceAll(/(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return `\\u${hex.padStart(4, "0")}`;
  });
}

/** A URL can be put in any field by mistake, and messages end up in the logs of CI jobs. */
function hidePassword(text: string): string {
  const start = /^[^:/@]*:\/\//.exec(text)?.[0].length ?? 0;
  const end = text.lastIndexOf("@");
  if (end < start || !text.slice(start, end).includes(":")) return text;
  return `${text.slice(0, start)}***${text.slice(end)}`;
}

/** The only way that a user's text gets into a message. */
export function quote(text: string): string {
  const shown = hidePassword(text);
  const ellipsis = shown.length > QUOTED_LENGTH_MAX ? "..." : "";
  return escapeInvisible(JSON.stringify(shown.slice(0, QUOTED_LENGTH_MAX) + ellipsis));
}

export function describeValue(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (value === null || value === undefined) return "empty";
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" ? "a mapping" : `a ${typeof value}`;
}

/** `a, b or c`. */
export function anyOf(words: readonly string[]): string {
  if (words.length < 2) return words.join("");
  return `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
}

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  let best: string | undefined;
  let bestEdits = Infinity;
  for (const candidate of candidates) {
    const editsMax = Math.max(2, Math.floor(candidate.length / 3));
    if (Math.abs(word.length - candidate.length) > editsMax) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits <= editsMax && edits < bestEdits) {
      best = candidate;
      bestEdits = edits;
    }
  }
  return best;
}

/** Ends a message about a word that is not among the choices. */
export function suggest(word: string, choices: readonly string[]): string {
  const meant = nearest(word, choices);
  return meant === undefined ? `expected ${anyOf(choices)}` : `did you mean "${meant}"?`;
}
