import type { ActorBus } from "./bus.ts";

/** What each replica of a service publishes once a second, and when it stops. */
export interface Heartbeat {
  readonly kind: "alive" | "leaving";
  readonly member: string;
  /** The sender's {@link FORMAT_VERSION}. A replica of the first release sends none. */
  readonly format?: number;
  /**
   * Names a member that the sender has just discovered. The sender has stopped running that
   * member's share of the actors, so the member should wake them.
   */
  readonly yieldsTo?: string;
}

/** Rises when stored data changes in a way that an older Millrace would misread. */
export const FORMAT_VERSION = 2;

export const HEARTBEAT_MS = 1_000;
/**
 * A member is gone after this many missed heartbeats. They are counted by our own timer rather than
 * by the clock, so a process that was frozen does not wake up and declare the others gone.
 */
export const HEARTBEATS_UNTIL_GONE = 4;

/** Listens to a service's heartbeats from outside the service, to tell when it has no replica. */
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
