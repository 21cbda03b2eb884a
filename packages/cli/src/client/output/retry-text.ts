import type { RetryReport } from "@millrace/api";
import { count, printable, shorten } from "@millrace/model/text";
import { dueText } from "./time-text.ts";

/** Such as `2 attempts failed, last error 503; next at 14:30:05, in 40s`. */
export function retryText({ attempts, lastError, nextAttempt }: RetryReport, now: string): string {
  const error = lastError ? `, last error ${shorten(printable(lastError), 60)}` : "";
  return `${count(attempts, "attempt")} failed${error}; next ${dueText(nextAttempt, now)}`;
}
