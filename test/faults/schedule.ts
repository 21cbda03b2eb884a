import fc from "fast-check";

/** How many of each kind a round has. */
export const ROUND = {
  "kill a service": 5,
  "kill the dispatchers in a move": 2,
  "freeze a service": 3,
  "restart a service": 3,
  "cut connections": 3,
  "edit the flow": 3,
  "kill a node": 1,
  "freeze a node": 1,
  "restart a node": 1,
  "kill a node in a commit": 2,
  "partition a node": 1,
  "fill a node's disk": 1,
  "cut a node's power": 1,
};

export type Kind = keyof typeof ROUND;

export interface Fault {
  kind: Kind;
  /** Chooses the victim, or the edit. */
  pick: number;
  lastsMs: number;
}

export const isOfNode = (kind: Kind) => kind.includes("node");

/** A node takes longest to recover, so a long run gives it only this share of the faults. */
const NODE_SHARE = 1 / 7;

/**
 * The faults of a run, which the seed determines. Faults of NATS nodes come in shuffled rounds,
 * with at least one whole round, and so do the other faults. Node faults are spread evenly among
 * the others, which go on while a node recovers.
 */
export function schedule(seed: number, count: number, kinds: Kind[]): Fault[] {
  const round = kinds.flatMap((kind) => Array<Kind>(ROUND[kind]).fill(kind));
  const nodeRound = round.filter(isOfNode);
  const otherRound = round.filter((kind) => !isOfNode(kind));
  const sampling = { seed, numRuns: count, unbiased: true };
  const shuffledRounds = (of: Kind[]) =>
    fc.sample(fc.shuffledSubarray(of, { minLength: of.length }), sampling).flat();
  const ofNodes = shuffledRounds(nodeRound);
  const others = shuffledRounds(otherRound);

  const nodeFaults = Math.max(nodeRound.length, count * NODE_SHARE);
  const nodeFaultsBefore = (index: number) => Math.floor((index * nodeFaults) / count);
  const details = fc.record({ pick: fc.nat(999), lastsMs: fc.integer({ min: 200, max: 12_000 }) });
  return fc.sample(details, sampling).map((detail, index) => {
    const isNodesTurn = nodeFaultsBefore(index + 1) > nodeFaultsBefore(index);
    const kind = isNodesTurn ? (ofNodes.pop() ?? others.pop()) : (others.pop() ?? ofNodes.pop());
    return { kind: kind!, ...detail };
  });
}
