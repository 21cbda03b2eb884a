import { printable } from "@millrace/model/text";
import { destination, type Logger, pino } from "pino";
import pretty from "pino-pretty";

export type Log = Logger;

export type LogLevel = "debug" | "info" | "warn" | "error" | "silent";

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
