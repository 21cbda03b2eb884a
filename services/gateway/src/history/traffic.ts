import type { Traffic } from "@millrace/api";
import { historyOfStream, type ResourceName, whyHistoryIsOff } from "@millrace/model";
import { addTo, emptyTally, type Store } from "@millrace/store";
import { mustGet } from "../resources/read/lookup.ts";
import { readersOf } from "../resources/read/readers.ts";
import { Views } from "./views.ts";

const INTERVAL_MS = 15_000;
const INTERVALS = 60;

/** The recent attempts of a Subscription or a Trigger, from the tallies in history's log. */
export async function trafficOf(store: Store, name: ResourceName): Promise<Traffic> {
  const { resources, historyReader } = store;
  const [reader] = readersOf(store, mustGet(resources, name));
  if (reader && historyOfStream(reader.channelUid, resources).keepMs === 0) {
    const home = (await new Views(store).of(reader.channelUid))?.home ?? reader.resource;
    return { intervalMs: INTERVAL_MS, points: [], off: whyHistoryIsOff(home, resources) };
  }

  const startMs = (Math.floor(Date.now() / INTERVAL_MS) - INTERVALS + 1) * INTERVAL_MS;
  const sums = Array.from({ length: INTERVALS }, emptyTally);
  for await (const [timeMs, tally] of reader ? historyReader.tallies(reader.uid, startMs) : []) {
    const sum = sums[Math.min(Math.floor((timeMs - startMs) / INTERVAL_MS), INTERVALS - 1)];
    if (sum) addTo(sum, tally);
  }
  const points = sums.map(({ attempts, failures, totalMs, longestMs }, index) => ({
    time: new Date(startMs + index * INTERVAL_MS).toISOString(),
    attempts,
    failures,
    meanMs: attempts > 0 ? Math.round(totalMs / attempts) : 0,
    longestMs,
  }));
  return { intervalMs: INTERVAL_MS, points };
}
