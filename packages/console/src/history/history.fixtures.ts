import type { AttemptReport, DeliveryReport } from "@millrace/api";

export const timeAt = (ms: number) => new Date(ms).toISOString();

export const attempt = (startMs: number, more: Partial<AttemptReport> = {}): AttemptReport => ({
  number: 1,
  time: timeAt(startMs),
  durationMs: 5,
  outcome: "delivered",
  ...more,
});

export const retryAt = (ms: number) => ({ attempts: 1, nextAttempt: timeAt(ms) });

export const delivery = (more: Partial<DeliveryReport> = {}): DeliveryReport => ({
  kind: "Subscription",
  namespace: "shop",
  subscription: "orders-kn-sequence-0",
  flow: "sequence/orders",
  step: "charge",
  via: "accepted",
  stored: timeAt(0),
  eventJson: "{}",
  state: "delivered",
  isPaused: false,
  attempts: [],
  target: { kind: "Sequence", namespace: "shop", name: "orders", step: "charge" },
  ...more,
});
