/** One send of an event. A send that was not accepted may still be stored, at any later time. */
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
  /** The final subscribers that accepted the event, with one entry for each delivery. */
  arrivals: string[];
}
