// Every trait of an event is computed from its number. The periods have few factors in common, so
// that the traits occur in most combinations.

/**
 * Numbers from here on are for bursts, which a fault asks for when it needs the server to be
 * writing. They go over HTTP with 12 kB each, since that makes groups that take long to commit.
 */
export const FIRST_IN_BURST = 10_000_000;

const isInBurst = (event: number) => event >= FIRST_IN_BURST;

/**
 * Consecutive events take the same path, since a gateway batches only events for the same stream.
 */
const blockOf = (event: number) => event >> 5;

export const transportOf = (event: number) =>
  isInBurst(event) || blockOf(event) % 2 === 0 ? "http" : "nats";

export const gatewayOf = (event: number) => blockOf(event) >> 1;

export const targetOf = (event: number) => (blockOf(event) % 5 === 2 ? "broker" : "sequence");

export const isKeyed = (event: number) => event % 3 === 0;

/** The event is sent again under its idempotency key, after it has been accepted. */
export const isResent = (event: number) => event % 21 === 0;

/** The last step refuses the event, so it must end as a dead letter. */
export const isPoison = (event: number) => event % 50 === 0 && targetOf(event) === "sequence";

/** The event fails once on its way, and must be retried. */
export const isFlaky = (event: number) => event % 20 === 1;

/** The event fails for longer than finished events are kept, so trimming must not remove it. */
export const isSlow = (event: number) => event % 250 === 73;

const TYPES = ["order.placed", "order.paid", "order.sent", "stock.low"];

export const typeOf = (event: number) => TYPES[event % TYPES.length];

/** Each Trigger's filter, beside the types that it must let through. */
export const TRIGGERS = {
  all: { filters: [], types: TYPES },
  paid: { filters: [{ exact: { type: "order.paid" } }], types: ["order.paid"] },
  stock: { filters: [{ prefix: { type: "stock." } }], types: ["stock.low"] },
  either: {
    filters: [{ cesql: "type IN ('order.paid', 'order.sent')" }],
    types: ["order.paid", "order.sent"],
  },
};

/** Where the event must arrive: at the last step, the sink, or each Trigger that matches. */
export function endsOf(event: number) {
  if (targetOf(event) === "sequence") return [isPoison(event) ? "sink" : "z"];
  return Object.keys(TRIGGERS).filter((name) => TRIGGERS[name].types.includes(typeOf(event)));
}

function paddingBytesOf(event: number) {
  if (event % 499 === 7) return 1_000_000 / (1 + (event % 4));
  return isInBurst(event) ? 12_000 : 0;
}

/** Data that must reach every subscriber unchanged. */
export const paddingOf = (event: number) => "".padEnd(paddingBytesOf(event), `${event},`);
