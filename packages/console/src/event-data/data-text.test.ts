import fc from "fast-check";
import { expect, test } from "vitest";
import { encode, toDataText } from "./data-text.ts";

const PROTOBUF = "application/protobuf";
const TYPES = [undefined, PROTOBUF, "text/csv", "application/json", "text/plain; charset=latin1"];

/** What a text area does to the text that it is given. */
const throughTextArea = (text: string) => text.replace(/\r\n?/g, "\n");

function edited(bytes: Buffer, type: string | undefined, edit: (text: string) => string) {
  const { notation, text } = toDataText(bytes, type);
  return Buffer.from(encode({ notation, text: edit(throughTextArea(text)) }).bytes);
}

test.each([
  ["text is itself", "text/plain", "a\\b\n\t\xc3\xa9", "plain", "a\\b\n\té"],
  ["so is untyped text", undefined, "a\n", "plain", "a\n"],
  ["CR LF is one line break", "text/csv", "a\r\nb\r\n", "crlf", "a\nb\n"],
  ["mixed line breaks show", "text/csv", "a\r\nb\nc\r", "escapedText", "a\\r\nb\nc\\r"],
  ["a byte order mark shows", "text/csv", "\xef\xbb\xbfa", "escapedText", "\\xef\\xbb\\xbfa"],
  ["Latin-1 keeps its lines", "text/csv", "\xe9\\\n", "escapedText", "\\xe9\\\\\n"],
  ["a binary type is never text", PROTOBUF, "\n\tnine long", "escapedBytes", "\\x0a\\x09nine long"],
  ["untyped bytes are bytes", undefined, "\xff", "escapedBytes", "\\xff"],
])("%s", (_name, type, bytes, notation, text) => {
  expect(toDataText(Buffer.from(bytes, "latin1"), type)).toEqual({ notation, text });
});

test.each(TYPES)("as %s, each byte value outlasts an edit beside it", (type) => {
  for (let value = 0; value < 256; value++) {
    const around = (field: string) =>
      Buffer.concat([Buffer.of(value), Buffer.from(field), Buffer.of(value, 10)]);
    const edit = (text: string) => text.replace("EURO", "EUR");
    expect(edited(around("=EURO;"), type, edit)).toEqual(around("=EUR;"));
  }
});

test("an edit of one field changes no other byte", () => {
  const pieces = fc.constantFrom("\r\n", "\r", "\n", "\\", "\\x41", "é", "😀", "\ufeff", "\0", "a");
  const side = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.array(pieces).map((all) => Buffer.from(all.join(""))),
    fc.array(fc.string()).map((lines) => Buffer.from(lines.join("\r\n"))),
  );
  fc.assert(
    fc.property(side, side, fc.constantFrom(...TYPES), (before, after, type) => {
      const around = (field: string) => Buffer.concat([before, Buffer.from(field), after]);
      const edit = (text: string) => text.replace("<EURO>", "<£>");
      expect(edited(around("<EURO>"), type, edit)).toEqual(around("<£>"));
    }),
    { seed: 1, numRuns: 2_000 },
  );
});

test.each([
  ["ab\\", 2],
  ["\\\\\\q", 2],
  ["a\\x4", 1],
])("%s has a bad escape", (text, offset) => {
  expect(encode({ notation: "escapedBytes", text })).toEqual({ kind: "badEscape", offset });
});
