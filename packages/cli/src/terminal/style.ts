// On a Node without `styleText`, a named import would crash the libraries before they could say why.
import * as util from "node:util";

type Style = (text: string) => string;

const wanted = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

function style(format: Parameters<typeof util.styleText>[0]): Style {
  return (text) => (wanted ? util.styleText(format, text) : text);
}

export const bold = style("bold");
export const dim = style("dim");
export const good = style("green");
export const warn = style("yellow");
export const bad = style("red");

export function widthOf(text: string): number {
  return util.stripVTControlCharacters(text).length;
}
