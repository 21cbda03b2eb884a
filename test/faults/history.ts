/** One send of an event. One that was not accepted may be stored all the same, at any later time. */
export interface Send {
  atMs: number;
  acceptedAtMs?: number;
}

export interface Call {
  url: string;
  /** Its `Idempotency-Key`. */
  key: string;
  status: number;
  atMs: number;
}

/** All that was seen of one event. Times are the wall clock's, as in the servers' logs. */
export interface History {
  sends: Send[];
  calls: Call[];
  /** The ends that took it, once for each time. */
  arrivals: string[];
}
