/*
 * Services put ids, amounts and times into their error messages, so hardly two are alike. A cause is
 * a response with each of those replaced by `#`, so that dead letters which failed in the same way
 * share it. For example, "order 4711 not found" becomes "order # not found".
 */

const MARK = "#";
/**
 * A letter keeps 768 bytes of its response, so where a long one ends depends on the length of its
 * ids. A cause ends well before that.
 */
const CAUSE_LENGTH = 320;
/** Bounds the work on a letter that someone else has published. */
const RESPONSE_LENGTH = 1_024;

/** The value of a field such as `id`, `request_id` or `traceId`, whatever it looks like. */
const ID_FIELD =
  /((?:\b(?:id|Id|ID)|[_-](?:id|Id|ID)|[a-z](?:Id|ID))"?\s*(?:=\s*"?|:\s*"))[^\s",;&]+/g;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
const DAY_OR_MONTH =
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b/g;
/** Only ASCII, since in a script without spaces a whole sentence would be one word. */
const WORD = /[A-Za-z\d]+/g;
/** Marks that together are one value: a date, an address, a signed amount or a list. */
const MARKS = /(?:(?<!\w)[-+])?#(?:[-+_.,:/ ]{0,2}#)*/g;

export function causeOfResponse(response: string): string {
  return response
    .slice(0, RESPONSE_LENGTH)
    .replace(/[\s\p{C}]+/gu, " ")
    .replace(ID_FIELD, `$1${MARK}`)
    .replace(UUID, MARK)
    .replace(EMAIL, MARK)
    .replace(DAY_OR_MONTH, MARK)
    .replace(WORD, (word) => (/\d/.test(word) || looksRandom(word) ? MARK : word))
    .replace(MARKS, MARK)
    .trim()
    .slice(0, CAUSE_LENGTH)
    .toWellFormed()
    .trimEnd();
}

/** A random id may have no digit. It then changes case more often than a name in camel case. */
function looksRandom(word: string): boolean {
  if (word.length < 8) return false;
  const capitals = word.replace(/[a-z]/g, "").length;
  const rises = word.match(/[a-z][A-Z]/g)?.length ?? 0;
  return rises >= 2 && capitals * 3 >= word.length;
}
