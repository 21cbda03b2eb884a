import fc from "fast-check";

/** A NATS node takes longest to recover, so its faults are the fewest. */
const DECK = {
  "kill a service": 5,
  "freeze a service": 3,
  "restart a service": 3,
  "cut connections": 3,
  "edit the flow": 3,
  "kill a node": 1,
  "freeze a node": 1,
  "restart a node": 1,
};

export interface Fault {
  kind: keyof typeof DECK;
  /** Chooses the victim, or the edit. */
  pick: number;
  lastsMs: number;
}

/** The same seed gives the same faults. Each run of 20 has every kind, in a shuffled order. */
export function schedule(seed: number, count: number): Fault[] {
  const cards = Object.entries(DECK).flatMap(([kind, copies]) => Array(copies).fill(kind));
  const decks = fc.shuffledSubarray(cards, { minLength: cards.length });
  const details = fc.record({ pick: fc.nat(999), lastsMs: fc.integer({ min: 200, max: 12_000 }) });
  const sampling = { seed, numRuns: count, unbiased: true };

  const kinds = fc.sample(decks, sampling).flat();
  return fc.sample(details, sampling).map((detail, index) => ({ kind: kinds[index], ...detail }));
}
