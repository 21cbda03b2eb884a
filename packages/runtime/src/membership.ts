import { createHash, randomUUID } from "node:crypto";
import type { Post } from "./post.ts";

interface Beat {
  readonly kind: "alive" | "leaving";
  readonly member: string;
  /** A member that the sender has only now heard of, and whose actors it has stopped running. */
  readonly yieldsTo?: string;
}

const BEAT_MS = 1_000;
const SILENCE_MS = 3_500;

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
  readonly #post: Post;
  readonly #subject: string;
  readonly #onChange: () => void;
  readonly #self = randomUUID();
  /** For each other member, our beats since its last. Counted, so our own freeze expires nobody. */
  readonly #silences = new Map<string, number>();
  readonly #stopListening: () => void;
  readonly #beating: NodeJS.Timeout;

  constructor(post: Post, subject: string, onChange: () => void) {
    this.#post = post;
    this.#subject = subject;
    this.#onChange = onChange;
    this.#stopListening = post.listen<Beat>(subject, (beat) => this.#hear(beat));
    this.#beating = setInterval(() => this.#beat(), BEAT_MS);
    this.#announce("alive");
  }

  owns(address: string): boolean {
    if (this.#silences.size === 0) return true;
    return ownerAmong([this.#self, ...this.#silences.keys()], address) === this.#self;
  }

  /** The others take over at once, rather than after a silence. */
  leave(): void {
    clearInterval(this.#beating);
    this.#stopListening();
    this.#announce("leaving");
  }

  #announce(kind: Beat["kind"], yieldsTo?: string): void {
    this.#post.send(this.#subject, { kind, member: this.#self, yieldsTo } satisfies Beat);
  }

  #hear({ kind, member, yieldsTo }: Beat): void {
    if (member === this.#self) return;
    if (kind === "leaving") {
      if (this.#silences.delete(member)) this.#onChange();
      return;
    }
    if (!this.#silences.has(member)) this.#announce("alive", member);
    this.#silences.set(member, 0);
    if (yieldsTo === this.#self) this.#onChange();
  }

  #beat(): void {
    this.#announce("alive");
    const before = this.#silences.size;
    for (const [member, beats] of this.#silences) {
      if ((beats + 1) * BEAT_MS > SILENCE_MS) this.#silences.delete(member);
      else this.#silences.set(member, beats + 1);
    }
    if (this.#silences.size < before) this.#onChange();
  }
}
