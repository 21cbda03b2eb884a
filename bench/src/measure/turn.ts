import { awaitDrained, type Relay } from "../contenders/relay.ts";
import { cpuUs, peakMb } from "../contenders/usage.ts";
import type { LoadTarget } from "../load/load-run.ts";
import type { Outcome, Turn } from "../report/results.ts";

export interface Contender {
  readonly relay: Relay;
  readonly loadTarget: LoadTarget;
}

export type Load = (contender: Contender) => Promise<Outcome>;

function ownCpuUs(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/**
 * Puts one load on one contender, and measures it. Fails unless every event arrives and the streams
 * drain. CPU time is counted until they have drained.
 */
export async function takeTurn(contender: Contender, load: Load): Promise<Turn> {
  const { relay, loadTarget } = contender;
  const before = { relay: cpuUs(relay.pids), nats: cpuUs(relay.natsPids), load: ownCpuUs() };
  const outcome = await load(contender);
  const deadLetters = await awaitDrained(relay, loadTarget.timeoutMs);
  if (deadLetters > 0) throw new Error(`${deadLetters} deliveries became dead letters`);

  const { events, seconds } = outcome;
  return {
    ...outcome,
    rate: events / seconds,
    relayCpuUs: (cpuUs(relay.pids) - before.relay) / events,
    natsCpuUs: (cpuUs(relay.natsPids) - before.nats) / events,
    loadCpuUs: (ownCpuUs() - before.load) / events,
    relayPeakMb: peakMb(relay.pids),
    natsPeakMb: peakMb(relay.natsPids),
  };
}
