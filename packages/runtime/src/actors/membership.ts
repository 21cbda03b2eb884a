import { createHash, randomUUID } from "node:crypto";
import type { ActorBus } from "./bus.ts";
import { FORMAT_VERSION, type Heartbeat, HEARTBEAT_MS, HEARTBEATS_UNTIL_GONE } from "./presence.ts";

/** Rendezvous hashing: when a member comes or goes, only its own share of addresses moves. */
export function ownerAmong(members: Iterable<string>, address: string): string | undefined {
  let best: { member: string; score: string } | undefined;
  for (const member of members) {
    const score = createHash("sha256").update(`${member} ${address}`).digest("hex");
    if (best === undefined || score > best.score) best = { member, score };
  }
  return best?.member;
}

/**
 * The live replicas of one service, and which of them runs each actor. Replicas may disagree for a
 * moment. That only repeats or delays work, since every write is a compare-and-set.
 */
export class Membership {
  readonly self = randomUUID();
  readonly #bus: ActorBus;
  readonly #subject: string;
  readonly #onChange: () => void;
  /** For each other member, how many heartbeats we have sent since we last heard one from it. */
  readonly #missedHeartbeats = new Map<string, number>();
  readonly #stopListening: () => void;
  readonly #beating: NodeJS.Timeout;
  #beatsListened = 0;

  constructor(bus: ActorBus, subject: string, onChange: () => void) {
    this.#bus = bus;
    this.#subject = subject;
    this.#onChange = onChange;
    this.#stopListening = bus.listen<Heartbeat>(subject, (beat) => this.#hear(beat));
    this.#beating = setInterval(() => this.#beat(), HEARTBEAT_MS);
    this.#announce("alive");
  }

  owns(address: string): boolean {
    if (this.#missedHeartbeats.size === 0) return true;
    return ownerAmong([this.self, ...this.#missedHeartbeats.keys()], address) === this.self;
  }

  /** Whether a member has left or died. False until we have listened for long enough to tell. */
  isGone(member: string): boolean {
    const isHeard = member === this.self || this.#missedHeartbeats.has(member);
    return !isHeard && this.#beatsListened >= HEARTBEATS_UNTIL_GONE;
  }

  /** Call this while we are cut off from NATS, when the others' silence says nothing about them. */
  listenAfresh(): void {
    this.#beatsListened = 0;
  }

  /** Announces that this replica stops, so that the others take over its actors at once. */
  leave(): void {
    clearInterval(this.#beating);
    this.#stopListening();
    this.#announce("leaving");
  }

  #announce(kind: Heartbeat["kind"], yieldsTo?: string): void {
    const beat: Heartbeat = { kind, member: this.self, format: FORMAT_VERSION, yieldsTo };
    this.#bus.send(this.#subject, beat);
  }

  #hear({ kind, member, yieldsTo }: Heartbeat): void {
    if (member === this.self) return;
    if (kind === "leaving") {
      if (this.#missedHeartbeats.delete(member)) this.#onChange();
      return;
    }
    if (!this.#missedHeartbeats.has(member)) this.#announce("alive", member);
    this.#missedHeartbeats.set(member, 0);
    if (yieldsTo === this.self) this.#onChange();
  }

  #beat(): void {
    this.#announce("alive");
    this.#beatsListened++;
    const before = this.#missedHeartbeats.size;
    for (const [member, beats] of this.#missedHeartbeats) {
      if (beats + 1 >= HEARTBEATS_UNTIL_GONE) this.#missedHeartbeats.delete(member);
      else this.#missedHeartbeats.set(member, beats + 1);
    }
    if (this.#missedHeartbeats.size < before) this.#onChange();
  }
}
