import type { Overview, OverviewEntry, ResourceStats, StepStats } from "@millrace/api";
import {
  type Catalog,
  channelOf,
  isPassive,
  isSubscription,
  keyOf,
  nameOf,
  ownerOf,
  type Resource,
} from "@millrace/model";
import { type LetterCount, mapConcurrently, NONE_WAITING, type Store } from "@millrace/store";
import type { MeshStats } from "../metrics/mesh-stats.ts";
import { scheduledOf } from "../resources/read/backlog.ts";
import { inScope } from "../resources/read/lookup.ts";
import type { Presenter } from "../resources/read/present.ts";
import { withoutRelays } from "./relays.ts";
import { conditionsOf, homeOf, stepsOf } from "./resource-stats.ts";

const TROUBLED_SHOWN = 3;

export function overviewOf(
  catalog: Catalog,
  meshStats: MeshStats,
  counts: readonly LetterCount[],
  scheduled: ReadonlyMap<string, number | undefined>,
  present: Presenter,
): Overview {
  const statsOf = (resource: Resource): ResourceStats & { oldestMs: number } => {
    const { backlog, oldestMs } = meshStats.waiting.get(resource.metadata.uid) ?? NONE_WAITING;
    const deadLetters = meshStats.deadLetters.get(resource.metadata.uid) ?? 0;
    return { ...conditionsOf(present(resource)), backlog, oldestMs, deadLetters };
  };

  const entries = inScope(catalog, {})
    .filter((resource) => hasOwnGraph(catalog, resource))
    .map((resource): OverviewEntry => {
      const isPaused = resource.pausedSince !== undefined;
      const steps = stepsOf(catalog, resource).map(({ subscription, ...step }) => ({
        ...step,
        ...statsOf(subscription),
        subscriber: subscription.spec.subscriber,
      }));
      const troubled = withoutRelays(steps)
        // A pause of the whole is said once, and not by each step.
        .map((step) => (isPaused ? { ...step, held: undefined } : step))
        .filter(
          ({ notReady, held, stopped, filterErrors }) =>
            notReady ?? held ?? stopped ?? filterErrors,
        )
        .sort((a, b) => severityOf(b) - severityOf(a));
      return {
        ...nameOf(resource),
        ...statsOf(resource),
        scheduled: scheduled.get(resource.metadata.uid),
        isPaused,
        accepted: meshStats.stored.get(resource.metadata.uid),
        troubled: troubled.slice(0, TROUBLED_SHOWN),
        troubledCount: troubled.length,
      };
    });
  return { entries: [...entries, ...deletedWithLetters(catalog, counts)] };
}

/** By the uid of each Sequence. It costs one request for each step that waits. */
export async function readScheduled(store: Store): Promise<Map<string, number | undefined>> {
  const scheduled = new Map<string, number | undefined>();
  await mapConcurrently(store.resources.list("Sequence"), async (flow) => {
    scheduled.set(flow.metadata.uid, await scheduledOf(store, flow));
  });
  return scheduled;
}

function hasOwnGraph(catalog: Catalog, resource: Resource): boolean {
  if (isPassive(resource) || ownerOf(resource)) return false;
  return !isSubscription(resource) || !catalog.get(channelOf(resource));
}

/** A pause is deliberate, so it ranks below a failure. */
function severityOf({ notReady, held }: StepStats): number {
  if (notReady || (held && held.reason !== "Paused")) return 2;
  return held ? 1 : 0;
}

/** Entries for deleted resources that still have dead letters, which must remain visible. */
function deletedWithLetters(catalog: Catalog, counts: readonly LetterCount[]): OverviewEntry[] {
  const entries = new Map<string, OverviewEntry>();
  for (const { subscription, count } of counts) {
    const home = homeOf(catalog, subscription);
    if (catalog.get(home)) continue;
    const deadLetters = (entries.get(keyOf(home))?.deadLetters ?? 0) + count;
    const rest = { ...NONE_WAITING, isPaused: false, troubled: [], troubledCount: 0 };
    entries.set(keyOf(home), { ...home, ...rest, isGone: true, deadLetters });
  }
  return [...entries.values()];
}
