import { displayName, isRetiring, nameOf, type PingSource, type Resource } from "@millrace/model";
import { readSchedule, type Schedule } from "@millrace/model/schedule";
import type { Mesh, Service } from "@millrace/store";
import { Ticker } from "./ticker.ts";

/** Keeps a ticker for every PingSource. Unlike actors, they are not shared out among replicas. */
export function startTickers(mesh: Mesh): Service {
  const { resources } = mesh.store;
  const tickers = new Map<string, Ticker>();

  /** A replica on an older Node may not know a time zone that the gateway accepted. */
  function scheduleOf(source: PingSource): Schedule | undefined {
    const reading = readSchedule(source.spec);
    if (reading.kind === "valid") return reading.schedule;
    const name = nameOf(source);
    const cause = `spec.${reading.field} ${reading.problem}`;
    mesh.log.error(name, `${displayName(name)} cannot tick on this replica: ${cause}`);
    return undefined;
  }

  function follow(changed: Resource): void {
    if (changed.kind !== "PingSource") return;
    const name = nameOf(changed);
    const key = `${name.namespace}/${name.name}`;
    const source = resources.get(name);
    const schedule = source && !isRetiring(source) ? scheduleOf(source) : undefined;
    const ticker = tickers.get(key);
    if (schedule && ticker && ticker.uid === source?.metadata.uid) {
      return ticker.update(source, schedule);
    }

    void ticker?.stop();
    if (source && schedule) tickers.set(key, new Ticker(mesh, source, schedule));
    else tickers.delete(key);
  }

  resources.on("spec", follow);
  for (const source of resources.list("PingSource")) follow(source);

  return {
    async stop() {
      resources.off("spec", follow);
      await Promise.all([...tickers.values()].map((ticker) => ticker.stop()));
    },
  };
}
