import type { Revision } from "../resource/revision.ts";

/** Why calls do not get through, as a dispatcher found it. */
export interface Trouble {
  readonly message: string;
  readonly since: string;
}

/** What makes events wait with no call. */
export interface Obstacle {
  readonly reason: "MissingSecret" | "NoToken" | "BrokerFull";
  readonly message: string;
  readonly advice?: string;
}

/** Calls that keep failing, or that get no answer. An edit does not end it; a success does. */
export interface Failing extends Trouble {
  /** The policy under which the calls were made. */
  readonly revision: Revision;
  readonly isHanging?: boolean;
  /** The replica that reported it. Its own success ends the trouble at once. */
  readonly replica?: string;
  /** When another replica had a success. That ends the trouble unless the failures go on. */
  readonly disputedAt?: string;
  /** The first release did not store this. */
  readonly last?: FailedCall;
}

export interface FailedCall {
  readonly destination: string;
  /** In a word or two, such as `503` or `timeout`. */
  readonly cause: string;
  readonly time: string;
}

/** What dispatchers have seen of one Subscription. Any of them writes it, by compare-and-set. */
export interface Activity {
  readonly failing?: Failing;
  /** Takes the place of `failing` once no event waits, and stays until a call succeeds. */
  readonly lastFailure?: FailedCall;
  /** Only the replica that met it can tell when it is over: each reads its own secrets. */
  readonly obstacle?: Obstacle & Trouble & { readonly replica: string };
  /** When the last trouble ended. */
  readonly recoveredAt?: string;
  /** Events that went no further, because the subscriber answered with no event. */
  readonly stopped?: Stopped;
  /** On a Trigger: events that counted as no match, because a `jsonata` filter failed. */
  readonly filterErrors?: FilterErrors;
  /** A WebhookSource has this alone, from the gateways. */
  readonly refusals?: Refusals;
  /** A PingSource has this alone, from the coordinators: when its last stored tick was due. */
  readonly lastTick?: string;
}

/** What the channel service has found wrong with the files of a Channel or a Broker. */
export interface Damage extends Trouble {
  /** By stream, the last lost sequence that has been reported, so that none is reported twice. */
  readonly lostUpTo?: Readonly<Record<string, number>>;
}

export interface FilterErrors {
  readonly count: number;
  readonly lastTime: string;
  readonly lastMessage: string;
}

/** The requests that a WebhookSource has refused. It holds no part of any request. */
export interface Refusals {
  /** By cause, such as `signature`. */
  readonly counts: Readonly<Record<string, number>>;
  /** Newest first. */
  readonly latest: readonly Refusal[];
}

export interface Refusal {
  readonly time: string;
  readonly cause: string;
  readonly message: string;
}

export interface Stopped {
  readonly count: number;
  readonly lastTime: string;
}
