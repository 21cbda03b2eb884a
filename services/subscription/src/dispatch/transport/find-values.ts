/*
 * Finds values in text that may spell any of their characters as an escape. The text is decoded and
 * then searched, which takes linear time. A pattern with alternatives for each character would not.
 *
 * All text here is Latin-1, which keeps every byte as it is, and so can stand for bytes.
 */

export interface Span {
  readonly start: number;
  readonly end: number;
}

const HEX = "[\\da-fA-F]";
const SURROGATE_PAIR = String.raw`\\u[dD][89abAB]${HEX}{2}\\u${HEX}{4}`;
const JSON_ESCAPE = String.raw`${SURROGATE_PAIR}|\\u${HEX}{4}|\\["\\/bfnrt]`;
const PERCENT_ESCAPE = `%${HEX}{2}`;

/** Each is tried in turn, since a value may itself hold what looks like the other sort of escape. */
const ENCODINGS = [JSON_ESCAPE, PERCENT_ESCAPE, `${JSON_ESCAPE}|${PERCENT_ESCAPE}`].map(
  (escapes) => new RegExp(escapes, "g"),
);

export function latin1Of(content: Uint8Array | string): string {
  return Buffer.from(content).toString("latin1");
}

/** Gives a function that finds each place where `text` holds a value. Places may overlap. */
export function finderIn(text: string): (value: string) => Span[] {
  const readings = ENCODINGS.map((escapes) => ({ escapes, decoded: decode(text, escapes) })).filter(
    ({ decoded }) => decoded !== text,
  );
  return (value) => {
    const bytes = latin1Of(value);
    const escaped = readings.flatMap(({ escapes, decoded }) => {
      // The value's own escapes, as in a URL's path, have been decoded with the rest of the text.
      const spellings = new Set([bytes, decode(bytes, escapes)]);
      const spans = [...spellings].flatMap((spelling) => spansOf(spelling, decoded));
      return spans.length === 0 ? [] : beforeDecoding(spans, text, escapes);
    });
    return [...spansOf(bytes, text), ...escaped];
  };
}

function decode(text: string, escapes: RegExp): string {
  return text.replace(escapes, decodeEscape);
}

function decodeEscape(escape: string): string {
  if (escape.startsWith("%")) return String.fromCharCode(Number.parseInt(escape.slice(1), 16));
  const character: string = JSON.parse(`"${escape}"`);
  return character < "\x80" ? character : latin1Of(character);
}

function spansOf(value: string, text: string): Span[] {
  const spans: Span[] = [];
  let start = value === "" ? -1 : text.indexOf(value);
  while (start >= 0) {
    const end = start + value.length;
    spans.push({ start, end });
    start = text.indexOf(value, end);
  }
  return spans;
}

/** Turns places in the decoded text into places in `text`. */
function beforeDecoding(spans: readonly Span[], text: string, escapes: RegExp): Span[] {
  const origins: number[] = [];
  let next = 0;
  for (const { 0: escape, index } of text.matchAll(escapes)) {
    while (next < index) origins.push(next++);
    for (let left = decodeEscape(escape).length; left > 0; left--) origins.push(index);
    next += escape.length;
  }
  while (next < text.length) origins.push(next++);
  const originOf = (index: number): number => origins[index] ?? text.length;
  return spans.map(({ start, end }) => ({ start: originOf(start), end: originOf(end) }));
}
