import { type Activity, type Obstacle, type Revision, sameRevision } from "@millrace/model";

/** What one replica has to add to a Subscription's stored activity. */
export interface Sighting {
  readonly replica: string;
  /** Unset if it has made no call that tells. */
  readonly calls?: "succeeding" | NonNullable<Activity["failing"]>;
  readonly obstacle?: Obstacle;
  readonly stopped: number;
}

export function withSighting(
  stored: Activity,
  sighting: Sighting,
  isGone: (replica: string) => boolean,
  now: string,
): Activity {
  const failing = failingAfter(stored, sighting);
  const obstacle = obstacleAfter(stored, sighting, isGone, now);
  const hasRecovered = (stored.failing && !failing) || (stored.obstacle && !obstacle);
  const count = (stored.stopped?.count ?? 0) + sighting.stopped;
  return {
    failing,
    obstacle,
    recoveredAt: hasRecovered ? now : stored.recoveredAt,
    stopped: sighting.stopped > 0 ? { count, lastTime: now } : stored.stopped,
  };
}

function failingAfter({ failing }: Activity, { calls }: Sighting): Activity["failing"] {
  if (calls === undefined) return failing;
  if (calls === "succeeding") return undefined;
  return isAt(failing, calls.revision) ? { ...calls, since: failing.since } : calls;
}

function isAt<T extends { revision: Revision }>(
  value: T | undefined,
  revision: Revision,
): value is T {
  return sameRevision(value?.revision, revision);
}

/** One replica's word stands until it takes that back, or is gone. */
function obstacleAfter(
  { obstacle: stored }: Activity,
  { replica, obstacle }: Sighting,
  isGone: (replica: string) => boolean,
  now: string,
): Activity["obstacle"] {
  if (stored && stored.replica !== replica && !isGone(stored.replica)) return stored;
  return obstacle && { ...obstacle, replica, since: stored?.since ?? now };
}
