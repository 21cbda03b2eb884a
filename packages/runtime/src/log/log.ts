import { printable } from "@millrace/model/text";
import { destination, type Logger, pino } from "pino";
import pretty from "pino-pretty";

export type Log = Logger;

export type LogLevel = "debug" | "info" | "warn" | "error" | "silent";

/** Logs go to standard error: as plain lines in a terminal, and as JSON anywhere else. */
export function createLog(level: LogLevel): Log {
  if (!process.stderr.isTTY) {
    // JSON leaves some terminal control characters unescaped, and logs are often read in a
    // terminal.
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
  // Connecting to a name with several addresses gives an `AggregateError` with an empty message.
  if (error instanceof AggregateError && error.errors.length > 0) {
    return messageOf(error.errors.at(-1));
  }
  return error instanceof Error ? error.message || error.name : String(error);
}
