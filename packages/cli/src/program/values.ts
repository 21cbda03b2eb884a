import { parseDuration, parseSelector, type Selector } from "@millrace/model";
import { InvalidArgumentError } from "commander";
import { UsageError } from "../user-error.ts";

/* Readers of flag values. Commander puts the flag and the value in front of each message. */

export function wholeNumber(
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range =
      most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export const port = wholeNumber(0, 65_535);

const LONGEST_DURATION_MS = 24 * 24 * 3_600_000;

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms !== undefined && ms > 0 && ms <= LONGEST_DURATION_MS) return ms;
  throw new InvalidArgumentError("It must be a duration such as 500ms, 30s or 2m, up to 24d.");
}

export function syncInterval(text: string): number | "always" {
  if (text === "always") return text;
  if (parseDuration(text)) return duration(text);
  throw new InvalidArgumentError('It must be "always" or a duration such as 2m.');
}

export function dnsLabel(text: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidArgumentError("It must be up to 63 lower-case letters, digits and dashes.");
}

export function httpUrl(text: string): string {
  const url = text.includes("://") ? text : `http://${text}`;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // Commander would repeat the value, and so the password.
  if (text.includes("@"))
    throw new UsageError("an address cannot hold a password; set MILLRACE_ADMIN_TOKEN");
  if (parsed && /^https?:$/.test(parsed.protocol)) return url.replace(/\/+$/, "");
  throw new InvalidArgumentError("It must be an address such as http://127.0.0.1:7070.");
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function letterIds(text: string, earlier: readonly string[] = []): string[] {
  const ids = text.split(",");
  if (ids.every((id) => /^[1-9]\d{0,14}$/.test(id))) return [...earlier, ...ids];
  throw new InvalidArgumentError("It must be a number from the ID column of `millrace dead list`.");
}

const UNIT_BYTES: Readonly<Record<string, number>> = { "": 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };

export function byteSize(least: number, most: number): (text: string) => number {
  return (text) => {
    const [, digits, unit = ""] = /^(\d+) ?(?:([kmg])i?)?b?$/.exec(text.toLowerCase()) ?? [];
    const bytes = Number(digits) * (UNIT_BYTES[unit] ?? Number.NaN);
    if (bytes >= least && bytes <= most) return bytes;
    const range = most === Number.MAX_SAFE_INTEGER ? `at least ${least}` : `${least} to ${most}`;
    throw new InvalidArgumentError(
      `It must be a size such as 4096, 64KiB or 2MiB: ${range} bytes.`,
    );
  };
}

export function selector(text: string): Selector {
  const parsed = parseSelector(text);
  if (parsed) return parsed;
  throw new InvalidArgumentError(
    "It must be a label selector such as app=shop or 'tier in (a,b)'.",
  );
}

export function subjectToken(text: string): string {
  if (/^[\w-]+$/.test(text)) return text;
  throw new InvalidArgumentError("It must be letters, digits, dashes and underscores.");
}
