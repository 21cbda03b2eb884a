import { type Spread, spreadOf } from "../measure/statistics.ts";
import type { Machine } from "./machine.ts";
import { type CaseResult, column, type Figure, type Series, type Turn } from "./results.ts";

/** Three digits, or as many as the whole part has. */
export function formatNumber(value: number): string {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en", digits);
}

/** One line that each call overwrites, and only in a terminal. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY) return;
  process.stderr.clearLine(0);
  process.stderr.write(`${text.slice(0, process.stderr.columns || undefined)}\r`);
}

export function machineLines(machine: Machine): string[] {
  const { processor, cores, memoryGb, fsyncMs, loadAverage, millrace, commit, node, nats } =
    machine;
  return [
    `${cores} cores of ${processor}, ${formatNumber(memoryGb)} GB, ` +
      `fsync ${formatNumber(fsyncMs)} ms, load average ${formatNumber(loadAverage)}`,
    `Millrace ${millrace}${commit ? ` (${commit})` : ""}, Node ${node}, nats-server ${nats}`,
  ];
}

export function caseLines(result: CaseResult): string[] {
  if (result.kind !== "measured") return [`  ${result.kind.toUpperCase()}: ${result.reason}`];
  const { series, figures, notes } = result;
  const blocks = [seriesTable(series), figureTable(figures), [...notes, ...repeats(series)]];
  return blocks
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => ["", ...lines.map((line) => `  ${line}`)]);
}

function range({ least, most }: Spread): string {
  return least === most ? "" : `${formatNumber(least)}–${formatNumber(most)}`;
}

type Column = readonly [heading: string, subheading: string, cell: (series: Series) => string];

function statistic(measure: keyof Turn, pick: keyof Spread = "median"): Column[2] {
  return (series) => {
    const value = spreadOf(column(series, measure))[pick];
    return value === 0 ? "-" : formatNumber(value);
  };
}

const RATE: readonly Column[] = [
  ["events/s", "median", statistic("rate")],
  ["", "range", (series) => range(spreadOf(column(series, "rate")))],
];
const LATENCY: readonly Column[] = [
  ["ms", "p50", statistic("p50Ms")],
  ["", "p99", statistic("p99Ms")],
  ["", "send lag", statistic("sendLagMs")],
];
const COSTS: readonly Column[] = [
  ["CPU µs/event", "relay", statistic("relayCpuUs")],
  ["", "NATS", statistic("natsCpuUs")],
  ["", "load", statistic("loadCpuUs")],
  ["peak MB", "relay", statistic("relayPeakMb", "most")],
  ["", "NATS", statistic("natsPeakMb", "most")],
];

function seriesTable(series: readonly Series[]): string[] {
  if (series.length === 0) return [];
  const isSteady = series.some((each) => column(each, "p50Ms").length > 0);
  const columns = [...(isSteady ? LATENCY : RATE), ...COSTS];
  const rows = [
    ["", ...columns.map(([heading]) => heading)],
    ["", ...columns.map(([, subheading]) => subheading)],
    ...series.map((each) => [each.name, ...columns.map(([, , cell]) => cell(each))]),
  ];
  return table(rows, (index) => index > 0);
}

function verdict({ target, holds }: Figure): string {
  if (!target) return "";
  const aim = target.aim === undefined ? "" : `, aim ${target.aim}`;
  return `${holds ? "holds" : "MISSES"}: ${target.is} ${target.bound}${aim}`;
}

function figureTable(figures: readonly Figure[]): string[] {
  const rows = figures.map((each) => [
    each.name,
    formatNumber(each.median),
    range(each),
    verdict(each),
  ]);
  return table(rows, (index) => index === 1);
}

function repeats(series: readonly Series[]): string[] {
  return series.flatMap((each) => {
    const repeated = column(each, "repeated").reduce((sum, count) => sum + count, 0);
    return repeated > 0 ? `${each.name} repeated ${formatNumber(repeated)} deliveries.` : [];
  });
}

function table(rows: readonly string[][], alignsRight: (column: number) => boolean): string[] {
  const pad = (cell: string, index: number): string => {
    const width = Math.max(...rows.map((row) => row[index]?.length ?? 0));
    return alignsRight(index) ? cell.padStart(width) : cell.padEnd(width);
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
