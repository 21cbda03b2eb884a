import { type FieldTest, fieldMeantBy, isField } from "@millrace/events";
import {
  DEAD_REASONS,
  type DeadReason,
  parseDuration,
  parseSelector,
  type Selector,
} from "@millrace/model";
import { InvalidValueError, readDnsLabel, readHttpUrl, UsageError } from "@millrace/operations";
import { InvalidArgumentError } from "commander";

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

/** No timer waits this long, so it may exceed what {@link duration} allows. */
export function keepTime(text: string): number {
  const ms = text === "0" ? 0 : parseDuration(text);
  if (ms !== undefined) return ms;
  throw new InvalidArgumentError("It must be a duration such as 2h or 30d, or 0 to keep nothing.");
}

export function syncInterval(text: string): number | "always" {
  if (text === "always") return text;
  if (parseDuration(text)) return duration(text);
  throw new InvalidArgumentError('It must be "always" or a duration such as 2m.');
}

/** Adapts a reader that the library uses too, so that Commander reports its refusals. */
function forCommander(read: (text: string) => string): (text: string) => string {
  return (text) => {
    try {
      return read(text);
    } catch (error) {
      throw error instanceof InvalidValueError ? new InvalidArgumentError(error.message) : error;
    }
  };
}

export const dnsLabel = forCommander(readDnsLabel);
export const httpUrl = forCommander(readHttpUrl);

export function proxyUrl(text: string): string {
  const url = text.includes("://") ? text : `http://${text}`;
  if (URL.canParse(url) && /^https?:$/.test(new URL(url).protocol) && hasValidEscapes(url)) {
    return url;
  }
  // Commander would repeat the value, which may hold a password.
  throw new UsageError(
    "--proxy must be an address such as http://proxy:3128 or http://USER:PASSWORD@proxy:3128, " +
      "with any special character of the password percent-encoded",
  );
}

function hasValidEscapes(url: string): boolean {
  try {
    decodeURIComponent(url);
    return true;
  } catch {
    return false;
  }
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function letterIds(text: string, earlier: readonly string[] = []): string[] {
  const ids = text.split(",");
  if (ids.every((id) => /^[1-9]\d{0,14}$/.test(id))) return [...earlier, ...ids];
  throw new InvalidArgumentError("It must be a number from the ID column of `millrace dead list`.");
}

export function runId(text: string): string {
  if (/^[\w-]+$/.test(text)) return text;
  throw new InvalidArgumentError("It must be an id from the RUN column of `millrace history`.");
}

export function resendToken(text: string): string {
  if (/^[!-~]+$/.test(text)) return text;
  throw new InvalidArgumentError("It must be the token that the interrupted resend printed.");
}

export function eventRate(text: string): number {
  const rate = /^\d{1,9}(?:\.\d{1,3})?$/.test(text) ? Number(text) : 0;
  if (rate > 0) return rate;
  throw new InvalidArgumentError("It must be a number of events a second, such as 50 or 0.5.");
}

export function fieldTests(text: string, earlier: readonly FieldTest[] = []): FieldTest[] {
  const { field, value } = /^(?<field>[^=]*[^=!<>])=(?<value>.*)$/s.exec(text)?.groups ?? {};
  if (field !== undefined && value !== undefined && isField(field)) {
    return [...earlier, { field, value }];
  }
  const meant = fieldMeantBy(field ?? "");
  const advice = meant
    ? `. An attribute's name has only letters and digits; write ${meant} for ${field}.`
    : ": subject=42 or data.order.id=42.";
  throw new InvalidArgumentError(`It must be FIELD=VALUE, with an attribute or data.PATH${advice}`);
}

export function deadReasons(text: string, earlier: readonly DeadReason[] = []): DeadReason[] {
  const reasons = text.split(",").map((word) => DEAD_REASONS.find((reason) => reason === word));
  if (reasons.every((reason) => reason !== undefined)) return [...earlier, ...reasons];
  throw new InvalidArgumentError(`It must be one of ${DEAD_REASONS.join(", ")}.`);
}

export function statusCodes(text: string, earlier: readonly number[] = []): number[] {
  const codes = text.split(",");
  if (codes.every((code) => /^[1-9]\d\d$/.test(code))) return [...earlier, ...codes.map(Number)];
  throw new InvalidArgumentError("It must be a status code such as 422, or several: 500,503.");
}

const MOMENT =
  /^(?<day>\d{4}-\d\d-\d\d)(?:[T ](?<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/i;

/** A duration back from now, or a time, which is local unless it has a zone. Gives RFC 3339. */
export function moment(text: string): string {
  const agoMs = parseDuration(text);
  if (agoMs !== undefined) return new Date(Math.max(0, Date.now() - agoMs)).toISOString();

  const { day = "", time = "00:00" } = MOMENT.exec(text)?.groups ?? {};
  const ms = Date.parse(`${day}T${time}`.toUpperCase());
  // Date.parse alone would read February 30 as a day in March.
  if (day && !Number.isNaN(ms) && new Date(day).toISOString().startsWith(day)) {
    return new Date(ms).toISOString();
  }
  throw new InvalidArgumentError(
    "It must be a duration such as 2h, or a time such as 2026-03-01T14:30 or 2026-03-01T13:30Z.",
  );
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
