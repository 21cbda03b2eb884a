import { styleText } from "node:util";

type Style = (text: string) => string;

const wanted = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

function style(format: Parameters<typeof styleText>[0]): Style {
  return (text) => (wanted ? styleText(format, text) : text);
}

export const bold = style("bold");
export const dim = style("dim");
export const good = style("green");
export const warn = style("yellow");
export const bad = style("red");
