import type { ActorBus } from "./bus.ts";

export interface Heartbeat {
  readonly kind: "alive" | "leaving";
  readonly member: string;
  /** The sender's {@link FORMAT_VERSION}. A replica of the first release sends none. */
  readonly format?: number;
  /** A member that the sender has only now heard of, and whose actors it has stopped running. */
  readonly yieldsTo?: string;
}

/** Rises when stored data changes in a way that an older Millrace would misread. */
export const FORMAT_VERSION = 2;

export const HEARTBEAT_MS = 1_000;
/** Silences are counted in beats of our own, so that our own freeze expires nobody. */
export const HEARTBEATS_UNTIL_GONE = 4;

/** Listens to a service's replicas without being one, to tell when there are none. */
export class PresenceWatcher {
  readonly #stopListening: () => void;
  readonly #counting: NodeJS.Timeout;
  #silentBeats = 0;
  #lastHeard = new Date();

  constructor(bus: ActorBus, subject: string) {
    this.#stopListening = bus.listen<Heartbeat>(subject, () => {
      this.#silentBeats = 0;
      this.#lastHeard = new Date();
    });
    this.#counting = setInterval(() => this.#silentBeats++, HEARTBEAT_MS);
  }

  get emptySince(): Date | undefined {
    return this.#silentBeats >= HEARTBEATS_UNTIL_GONE ? this.#lastHeard : undefined;
  }

  stop(): void {
    this.#stopListening();
    clearInterval(this.#counting);
  }
}
