/**
 * How much room text takes in a terminal. `string-width` and `wrap-ansi` set up Unicode tables when
 * they are loaded, which would slow the start of every command. So each is loaded with `require` at
 * its first use, and most commands never load either.
 */

import { stripVTControlCharacters } from "node:util";
import type stringWidth from "string-width";
import type wrapAnsi from "wrap-ansi";
import type { Options } from "wrap-ansi";

/** ASCII, and the few other characters that the commands draw with. Each takes one column. */
const SINGLE_WIDTH = /^[ -~│├└─…]*$/;

/** The number of columns that `text` takes. A colour takes none, and a CJK character takes two. */
export function widthOf(text: string): number {
  const plain = stripVTControlCharacters(text);
  if (SINGLE_WIDTH.test(plain)) return plain.length;
  return (require("string-width") as { default: typeof stringWidth }).default(plain);
}

/** Breaks `text` at spaces into lines of at most `width` columns. A longer word stays whole. */
export function breakLines(text: string, width: number, options?: Options): string[] {
  const { default: wrap } = require("wrap-ansi") as { default: typeof wrapAnsi };
  return wrap(text, Math.max(width, 1), options).split("\n");
}

/** Cuts `text` to `width` columns, and ends it with an ellipsis if anything was cut. */
export function truncate(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const [start = ""] = breakLines(text, width - 1, { hard: true, wordWrap: false, trim: false });
  return `${start}…`;
}
