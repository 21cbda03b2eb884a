import pLimit from "p-limit";
import { type Log, messageOf } from "../log/log.ts";
import type { ActorBus } from "./bus.ts";
import { Mailbox } from "./mailbox.ts";
import { Membership } from "./membership.ts";

export interface ActorKind<Message> {
  /** The subject on which the replicas that run these actors find each other. */
  readonly members: string;
  /** The subjects, with wildcards, on which these actors get their mail. */
  readonly subjects: readonly string[];
  /** Every actor that should exist. */
  addresses(): Iterable<string>;
  turn(address: string, mail: readonly Message[]): Promise<"idle" | "waiting">;
  /**
   * Whether the next turn will fix this failure, as after a lost compare-and-set. Such a failure is
   * not logged as a warning.
   */
  isRoutine(error: unknown): boolean;
}

const RESYNC_MS = 30_000;
/**
 * In a large mesh, thousands of actors wake together. If all took their turns at once, their
 * requests would queue in NATS until they timed out, and every such turn would be taken again.
 */
const TURNS_AT_ONCE = 64;

/** Gives each of this replica's actors a mailbox, which lasts until the actor is idle. */
export class Supervisor<Message> {
  readonly #kind: ActorKind<Message>;
  readonly #log: Log;
  readonly #membership: Membership;
  readonly #mailboxes = new Map<string, Mailbox<Message>>();
  readonly #admit = pLimit(TURNS_AT_ONCE);
  readonly #stopListening: (() => void)[];
  readonly #resync: NodeJS.Timeout;
  #stopped = false;

  constructor(kind: ActorKind<Message>, bus: ActorBus, log: Log) {
    this.#kind = kind;
    this.#log = log;
    this.#membership = new Membership(bus, kind.members, () => this.wakeAll());
    this.#stopListening = kind.subjects.map((subject) =>
      bus.listen<Message>(subject, (message, address) => this.#mailbox(address)?.deliver(message)),
    );
    this.#resync = setInterval(() => this.wakeAll(), RESYNC_MS);
    this.wakeAll();
  }

  wake(address: string): void {
    this.#mailbox(address)?.wake();
  }

  owns(address: string): boolean {
    return this.#membership.owns(address);
  }

  wakeAll(): void {
    for (const address of this.#kind.addresses()) this.wake(address);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#membership.leave();
    clearInterval(this.#resync);
    for (const stop of this.#stopListening) stop();
    await Promise.all([...this.#mailboxes.values()].map((mailbox) => mailbox.close()));
  }

  #mailbox(address: string): Mailbox<Message> | undefined {
    if (this.#stopped || !this.#membership.owns(address)) return undefined;
    let mailbox = this.#mailboxes.get(address);
    if (mailbox === undefined) {
      mailbox = new Mailbox(
        async (mail) => (this.#membership.owns(address) ? this.#kind.turn(address, mail) : "idle"),
        (error) => this.#report(address, error),
        () => this.#mailboxes.delete(address),
        this.#admit,
      );
      this.#mailboxes.set(address, mailbox);
    }
    return mailbox;
  }

  #report(actor: string, err: unknown): void {
    const level = this.#kind.isRoutine(err) ? "debug" : "warn";
    this.#log[level]({ actor, err }, `${actor} failed and will try again: ${messageOf(err)}`);
  }
}
