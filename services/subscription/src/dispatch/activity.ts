import { type Activity, type Revision, sameRevision } from "@millrace/model";

/** What one replica has to add to a Subscription's stored activity. */
export interface Sighting {
  readonly replica: string;
  /** Unset if it has made no call that tells. */
  readonly calls?: "succeeding" | NonNullable<Activity["failing"]>;
  readonly missingSecret?: string;
  readonly stopped: number;
}

export function withSighting(
  stored: Activity,
  sighting: Sighting,
  isGone: (replica: string) => boolean,
  now: string,
): Activity {
  const failing = failingAfter(stored, sighting);
  const missingSecret = missingSecretAfter(stored, sighting, isGone, now);
  const hasRecovered = (stored.failing && !failing) || (stored.missingSecret && !missingSecret);
  const count = (stored.stopped?.count ?? 0) + sighting.stopped;
  return {
    failing,
    missingSecret,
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
function missingSecretAfter(
  { missingSecret: stored }: Activity,
  { replica, missingSecret: message }: Sighting,
  isGone: (replica: string) => boolean,
  now: string,
): Activity["missingSecret"] {
  if (stored && stored.replica !== replica && !isGone(stored.replica)) return stored;
  return message === undefined ? undefined : { message, replica, since: stored?.since ?? now };
}
