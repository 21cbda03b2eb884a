import type { Revision } from "./revision.ts";

/** Why calls do not get through, as a dispatcher found it. */
export interface Trouble {
  readonly message: string;
  readonly since: string;
}

/** What makes events wait with no call. */
export interface Obstacle {
  readonly reason: "MissingSecret" | "BrokerFull";
  readonly message: string;
}

/** What dispatchers have seen of one Subscription. Any of them writes it, by compare-and-set. */
export interface Activity {
  /** It says nothing of a later policy. */
  readonly failing?: Trouble & { readonly revision: Revision };
  /** Only the replica that met it can tell when it is over: each reads its own secrets. */
  readonly obstacle?: Obstacle & Trouble & { readonly replica: string };
  /** When the last trouble ended. */
  readonly recoveredAt?: string;
  /** Events that went no further, because the subscriber answered with no event. */
  readonly stopped?: Stopped;
  /** A PingSource has this alone, from the coordinators: when its last stored tick was due. */
  readonly lastTick?: string;
}

/** What the channel service has found wrong with the files of a Channel or a Broker. */
export interface Damage extends Trouble {
  /** By stream, the last lost sequence that has been reported, so that none is reported twice. */
  readonly lostUpTo?: Readonly<Record<string, number>>;
}

export interface Stopped {
  readonly count: number;
  readonly lastTime: string;
}
