import { type Published, runAt } from "@millrace/store";

/** The headers that tell a producer what became of its events. A resend gets the first one's run. */
export function receiptHeaders(
  stream: string | undefined,
  results: readonly Published[],
): Record<string, string> {
  const headers: Record<string, string> = {};
  const [first] = results;
  if (stream !== undefined && results.length === 1 && first?.kind === "stored") {
    headers["Run-Id"] = runAt({ stream, sequence: first.sequence });
  }
  if (first && results.every((result) => result.kind === "stored" && result.isRepeat)) {
    headers["Millrace-Duplicate"] = "true";
  }
  return headers;
}
