// Draws the case `hop` from a run's JSON.
import { readFileSync, writeFileSync } from "node:fs";
import { Command } from "commander";
import { ratioOf, spreadOf } from "./measure/statistics.ts";
import { column, type Results, type Series } from "./report/results.ts";
import { formatNumber } from "./report/terminal.ts";
import { OTHER_BUILD } from "./settings.ts";

const WIDTH = 720;
const MARGIN = 20;
const BARS = { left: 190, width: 390, top: 72, height: 24, step: 36 };

// It brings its own background, since a page's theme need not be the system's.
const STYLE = `
  text { font: 14px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 16px; font-weight: 600 }
  .note { font-size: 12px; fill: #59636e }
  .card { fill: #ffffff; stroke: #d1d9e0 }
  .millrace { fill: #4493f8 }
  .baseline { fill: #b7bfc8 }
  .range { stroke: #1f2328; fill: none }
  @media (prefers-color-scheme: dark) {
    text { fill: #f0f6fc }
    .note { fill: #9198a1 }
    .card { fill: #0d1117; stroke: #3d444d }
    .millrace { fill: #1f6feb }
    .baseline { fill: #555e69 }
    .range { stroke: #f0f6fc }
  }`;

function escaped(content: string): string {
  return content.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function text(x: number, y: number, content: string, style?: string): string {
  return `<text x="${x}" y="${y}"${style ? ` class="${style}"` : ""}>${escaped(content)}</text>`;
}

function draw({ machine, settings }: Results, series: readonly Series[]): string {
  const rates = series.map((each) => column(each, "rate"));
  const [memoryRates = []] = rates;
  const highest = Math.max(...rates.flat());
  const xOf = (rate: number): number => BARS.left + Math.round((rate / highest) * BARS.width);

  const bars = series.flatMap((each, index) => {
    const { median, least, most } = spreadOf(column(each, "rate"));
    const ratio = ratioOf(column(each, "rate"), memoryRates).median;
    const top = BARS.top + index * BARS.step;
    const middle = top + BARS.height / 2;
    const style = each.name.startsWith("Millrace") ? "millrace" : "baseline";
    const size = `width="${xOf(median) - BARS.left}" height="${BARS.height}"`;
    return [
      text(MARGIN, middle + 5, each.name),
      `<rect class="${style}" x="${BARS.left}" y="${top}" ${size} rx="2"/>`,
      `<path class="range" d="M${xOf(least)} ${middle - 4}v8m0-4H${xOf(most)}m0-4v8"/>`,
      text(xOf(most) + 8, middle + 5, `${formatNumber(median)} (${ratio.toFixed(2)})`),
    ];
  });

  const title = "Events a second through one hop";
  const legend = `Median and range of ${settings.rounds} rounds. In brackets, the ratio to the memory relay, which stores nothing.`;
  const setting = `1 KiB events, ${machine.cores} cores for everything, Node ${machine.node}, nats-server ${machine.nats}`;
  const height = BARS.top + series.length * BARS.step + 30;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect class="card" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6"/>`,
    text(MARGIN, 32, title, "title"),
    text(MARGIN, 52, legend, "note"),
    ...bars,
    text(MARGIN, height - 16, setting, "note"),
    "</svg>\n",
  ].join("\n");
}

const program: Command = new Command("npm run bench:chart --")
  .argument("[results]", "the JSON of a run", "bench/results/latest.json")
  .argument("[chart]", "the SVG to write", "docs/performance.svg")
  .parse();
const [from, to] = program.processedArgs as [string, string];

function read(file: string): Results {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Results;
  } catch (error) {
    program.error(`error: cannot read ${file}: ${(error as Error).message}`);
  }
}

const results = read(from);
const hop = results.cases?.find(({ name }) => name === "hop");
if (hop?.kind !== "measured") program.error(`error: ${from} has no figures for the case "hop"`);
if (results.settings.buildsOnly) program.error(`error: ${from} has no baselines`);
const ours = hop.series.filter(({ name }) => !name.endsWith(OTHER_BUILD));
writeFileSync(to, draw(results, ours));
console.log(`Wrote ${to}`);
