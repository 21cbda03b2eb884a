import { destination, type Logger, pino } from "pino";
import pretty from "pino-pretty";

export type Log = Logger;

export type LogLevel = "debug" | "info" | "warn" | "error" | "silent";

const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Logs go to standard error: as plain lines in a terminal, and as JSON anywhere else. */
export function createLog(level: LogLevel): Log {
  if (!process.stderr.isTTY) {
    // JSON escapes only some of what a terminal obeys, and logs are often read in one.
    const hooks = { streamWrite: (line: string): string => `${printable(line.trimEnd())}\n` };
    return pino({ level, hooks }, destination({ fd: 2, sync: true }));
  }
  const lines = pretty({
    destination: 2,
    sync: true,
    hideObject: true,
    messageFormat: ({ msg }) => printable(String(msg)),
    translateTime: "SYS:HH:MM:ss",
    ignore: "pid,hostname",
    colorize: process.env.NO_COLOR === undefined,
  });
  return pino({ level }, lines);
}

export function messageOf(error: unknown): string {
  // A connection to a name with several addresses fails once for each, with no message on top.
  if (error instanceof AggregateError && error.errors.length > 0) {
    return messageOf(error.errors.at(-1));
  }
  return error instanceof Error ? error.message || error.name : String(error);
}
