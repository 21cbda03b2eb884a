/**
 * One turn of an actor, which acts on the messages that have arrived since its last turn, if any.
 * It resolves to "waiting" if the actor expects an answer, and then gets another turn after a
 * delay.
 */
export type Turn<Message> = (mail: readonly Message[]) => Promise<"idle" | "waiting">;

/** Runs `work` when there is a place for it. */
export type Admission = <T>(work: () => Promise<T>) => Promise<T>;

const CAPACITY = 10_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 2_000;

/**
 * Runs one actor, one turn at a time. An actor keeps nothing in memory between turns, so a turn
 * that fails is simply taken again.
 */
export class Mailbox<Message> {
  readonly #turn: Turn<Message>;
  readonly #onFailure: (error: unknown) => void;
  readonly #onIdle: () => void;
  readonly #admit: Admission;
  #mail: Message[] = [];
  #due = false;
  #closed = false;
  #running: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;

  constructor(
    turn: Turn<Message>,
    onFailure: (error: unknown) => void,
    onIdle: () => void,
    admit: Admission = (work) => work(),
  ) {
    this.#turn = turn;
    this.#onFailure = onFailure;
    this.#onIdle = onIdle;
    this.#admit = admit;
  }

  /** A full mailbox drops the message. Its sender will ask again. */
  deliver(message: Message): void {
    if (this.#mail.length < CAPACITY) this.#mail.push(message);
    this.wake();
  }

  /** Asks for a turn that begins after this call. Many calls share one turn. */
  wake(): void {
    if (this.#closed) return;
    this.#due = true;
    this.#running ??= this.#run();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    await this.#running;
  }

  /** Takes the mail only now, so that all that came during the wait for a place shares this turn. */
  async #takeTurn(): Promise<"idle" | "waiting"> {
    this.#due = false;
    return this.#closed ? "idle" : this.#turn(this.#mail.splice(0));
  }

  async #run(): Promise<void> {
    clearTimeout(this.#retry);
    let outcome: "idle" | "waiting";
    do {
      outcome = await this.#admit(() => this.#takeTurn()).catch((error: unknown) => {
        this.#onFailure(error);
        return "waiting" as const;
      });
    } while (this.#due && !this.#closed);
    this.#running = undefined;

    if (this.#closed) return;
    if (outcome === "idle") return this.#onIdle();
    this.#retry = setTimeout(() => this.wake(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }
}
