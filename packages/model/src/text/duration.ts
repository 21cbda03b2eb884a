const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const YEAR_MS = 365.2425 * DAY_MS;

/** A longer delay would make a timer fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Notation {
  readonly pattern: RegExp;
  /** The unit of each of the pattern's groups. */
  readonly unitsMs: readonly number[];
}

function amounts(...units: string[]): string {
  return units.map((unit) => String.raw`(?:(\d+(?:[.,]\d+)?)${unit})?`).join("");
}

const NOTATIONS: readonly Notation[] = [
  {
    pattern: new RegExp(
      String.raw`^\+?P(?!$)(?:0|${amounts("Y", "M", "W", "D")}(?:T(?!$)${amounts("H", "M", "S")})?)$`,
    ),
    unitsMs: [YEAR_MS, YEAR_MS / 12, 7 * DAY_MS, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS],
  },
  {
    // No commas here: in "1,500ms" one may just as well separate thousands.
    pattern: new RegExp(`^(?!$|.*,)${amounts("d", "h", "m", "s", "ms")}$`),
    unitsMs: [DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, 1],
  },
];

/** Reads ISO 8601 (`PT1M30S`) or the short form (`1m30s`), to the nearest millisecond. */
export function parseDuration(text: string): number | undefined {
  for (const { pattern, unitsMs } of NOTATIONS) {
    const match = pattern.exec(text);
    if (match === null) continue;
    let totalMs = 0;
    for (const [index, unitMs] of unitsMs.entries()) {
      const amount = match[index + 1] ?? "0";
      totalMs += Number(amount.replace(",", ".")) * unitMs;
    }
    const wholeMs = Math.round(totalMs);
    return Number.isSafeInteger(wholeMs) ? wholeMs : undefined;
  }
  return undefined;
}

/** The short form, which {@link parseDuration} reads back: `200ms`, `1.5s`, `1m30s`, `2h`. */
export function formatDuration(ms: number): string {
  const wholeMs = Math.round(ms);
  if (wholeMs <= 0) return "0s";
  if (wholeMs < SECOND_MS) return `${wholeMs}ms`;
  const parts: [amount: number, unit: string][] = [
    [Math.floor(wholeMs / DAY_MS), "d"],
    [Math.floor((wholeMs % DAY_MS) / HOUR_MS), "h"],
    [Math.floor((wholeMs % HOUR_MS) / MINUTE_MS), "m"],
    [(wholeMs % MINUTE_MS) / SECOND_MS, "s"],
  ];
  return parts
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${amount}${unit}`)
    .join("");
}
