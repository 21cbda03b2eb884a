import {
  type Activity,
  type FailedCall,
  type Failing,
  type FilterErrors,
  type Obstacle,
  sameRevision,
} from "@millrace/model";

/** What one replica has to add to a Subscription's stored activity. */
export interface HealthUpdate {
  readonly replica: string;
  /** Unset if it has made no call that tells. */
  readonly calls?: "succeeding" | Failing;
  /** Set if the stored failures are over, because no event waits any more. */
  readonly idle?: { readonly last?: FailedCall };
  readonly obstacle?: Obstacle;
  readonly stopped: number;
  readonly filterErrors?: Omit<FilterErrors, "lastTime">;
}

/** While calls fail alike, the time of the last is stored again at most this often. */
const REFRESH_MS = 10_000;
/** Failures are current for this long. It is more than {@link REFRESH_MS}, or they would flicker. */
const CURRENT_MS = 15_000;
/**
 * One replica may be unable to reach a subscriber that the others reach. So after another's success,
 * the replica that reported the failures has this long to report one more.
 */
const DISPUTE_MS = 4_000;

export function withHealthUpdate(
  stored: Activity,
  update: HealthUpdate,
  isGone: (replica: string) => boolean,
  now: string,
): Activity {
  const { failing, lastFailure } = callsAfter(stored, update, isGone, now);
  const obstacle = obstacleAfter(stored, update, isGone, now);
  const hasRecovered = (stored.failing && !failing) || (stored.obstacle && !obstacle);
  const count = (stored.stopped?.count ?? 0) + update.stopped;
  return {
    failing,
    lastFailure,
    obstacle,
    recoveredAt: hasRecovered ? now : stored.recoveredAt,
    stopped: update.stopped > 0 ? { count, lastTime: now } : stored.stopped,
    filterErrors: filterErrorsAfter(stored, update, now),
  };
}

function filterErrorsAfter(
  { filterErrors: stored }: Activity,
  { filterErrors: added }: HealthUpdate,
  now: string,
): FilterErrors | undefined {
  if (added === undefined) return stored;
  return { ...added, count: (stored?.count ?? 0) + added.count, lastTime: now };
}

/** Whether the last failure is so long ago that only waiting events would keep the alarm up. */
export function isOld({ last, since }: Failing, nowMs: number): boolean {
  return nowMs - Date.parse(last?.time ?? since) >= CURRENT_MS;
}

function callsAfter(
  { failing, lastFailure, recoveredAt = "" }: Activity,
  { replica, calls, idle }: HealthUpdate,
  isGone: (replica: string) => boolean,
  now: string,
): Pick<Activity, "failing" | "lastFailure"> {
  const isDisputeOver = Date.parse(now) - Date.parse(failing?.disputedAt ?? "") >= DISPUTE_MS;
  if (calls === "succeeding") {
    const reporter = failing?.replica ?? replica;
    if (!failing || reporter === replica || isGone(reporter) || isDisputeOver) return {};
    return { failing: { ...failing, disputedAt: failing.disputedAt ?? now } };
  }
  if (calls && failing) {
    return { failing: isRepeat(calls, failing) ? failing : { ...calls, since: failing.since } };
  }
  if (calls) {
    // A replica's run of failures can reach back past a quiet spell, or past another's success.
    const since = calls.since < recoveredAt ? (calls.last?.time ?? recoveredAt) : calls.since;
    return { failing: { ...calls, since } };
  }
  if (isDisputeOver) return {};
  if (failing && idle) return { lastFailure: laterOf(failing.last, idle.last) };
  return { failing, lastFailure };
}

function isRepeat(calls: Failing, stored: Failing): boolean {
  const apartMs = Date.parse(calls.last?.time ?? "") - Date.parse(stored.last?.time ?? "");
  const isAlike = calls.message === stored.message && sameRevision(calls.revision, stored.revision);
  return isAlike && apartMs < REFRESH_MS && !stored.disputedAt;
}

function laterOf(one?: FailedCall, other?: FailedCall): FailedCall | undefined {
  return one && other && other.time >= one.time ? other : (one ?? other);
}

/** One replica's word stands until it takes that back, or is gone. */
function obstacleAfter(
  { obstacle: stored }: Activity,
  { replica, obstacle }: HealthUpdate,
  isGone: (replica: string) => boolean,
  now: string,
): Activity["obstacle"] {
  if (stored && stored.replica !== replica && !isGone(stored.replica)) return stored;
  return obstacle && { ...obstacle, replica, since: stored?.since ?? now };
}
