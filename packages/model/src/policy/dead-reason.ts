export const DEAD_REASONS = [
  "status",
  "network",
  "timeout",
  "reply",
  "malformed",
  "loop",
  "expression",
  "cancelled",
  "overflow",
] as const;
export type DeadReason = (typeof DEAD_REASONS)[number];

/** In Knative's format, `knativeerrordata` starts with this when a call got no response. */
export const DISPATCH_ERROR_PREFIX = "dispatch error: ";

/** A dead letter's response as screens show it, without Knative's prefix. */
export function responseText(response: string): string {
  const start = response.startsWith(DISPATCH_ERROR_PREFIX) ? DISPATCH_ERROR_PREFIX.length : 0;
  return response.slice(start).trim();
}
