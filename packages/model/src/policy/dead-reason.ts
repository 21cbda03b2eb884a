export const DEAD_REASONS = ["status", "network", "timeout", "reply", "malformed", "loop"] as const;
export type DeadReason = (typeof DEAD_REASONS)[number];
