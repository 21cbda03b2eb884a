import { type Msg, nanos, type Subscription } from "@nats-io/transport-node";
import { type Delivered, isStatus, readDelivered } from "../nats/delivered.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { ACK_WAIT_MS, type ConsumerAddress } from "../streams/consumers.ts";
import { OpenPulls } from "./open-pulls.ts";
import { type BodyHold, type PullBudget, PullShare } from "./pull-budget.ts";

/**
 * A waiting pull expires after one to two of these steps. That must be shorter than the ack wait,
 * or the open pull of a frozen replica would take the same event again and again. All pulls expire
 * on a multiple of the step, so that a thousand idle consumers wake the process only once.
 */
const EXPIRY_STEP_MS = ACK_WAIT_MS * 0.4;
const GRACE_MS = 1_000;
/** A granted pull ties up part of the budget, so it takes what is there and expires quickly. */
const GRANTED_PULL_MS = 100;
const MOST_OPEN_PULLS = 3;
/** One consumer's events are mostly of similar size. This margin allows for small differences. */
const SIZE_MARGIN = 1.1;

const NO_MESSAGES = 404;
const EXPIRED = 408;
/** These three statuses share the code 409 with refusals, so only their text tells them apart. */
const OUT_OF_BYTES = "Message Size Exceeds MaxBytes";
const COMPLETED = "Batch Completed";
const BATCH_LIMIT = /^Exceeded MaxRequestBatch of (\d+)/;

interface Inbox {
  readonly name: string;
  readonly subscription: Subscription;
}

export interface PullListener {
  onMessage(message: Delivered, body: BodyHold): void;
  /** A pull has ended, or the budget has room again, so another can be made. */
  onRoom(): void;
}

/**
 * Sends the pull requests for one consumer. It asks only for as many messages as the caller has
 * room for, because the ack wait of a prefetched message would run out while it sat in a buffer.
 * All pulls share one lasting inbox, so an idle consumer costs almost nothing.
 *
 * Every pull has a limit in bytes, and there are two sorts:
 *
 * - A waiting pull stays open until events come, and has a small allowance.
 * - A granted pull first reserves bytes in the process's {@link PullBudget}, and does not wait.
 *   These are used from the moment that an event does not fit in the allowance.
 */
export class Puller {
  readonly #jetStream: JetStream;
  readonly #subject: string;
  readonly #share: PullShare;
  readonly #listener: PullListener;
  readonly #open = new OpenPulls();
  readonly #wake = (): void => this.#listener.onRoom();
  #inbox: Inbox;
  #count = 0;
  #largestBatch = Number.POSITIVE_INFINITY;
  #needsGrant = false;
  #grantedBytes = 0;
  /** The estimated size of the next message. */
  #messageBytes = 0;
  #hasLeft = false;

  constructor(
    jetStream: JetStream,
    { stream, name }: ConsumerAddress,
    budget: PullBudget,
    listener: PullListener,
  ) {
    this.#jetStream = jetStream;
    this.#subject = `${jetStream.apiPrefix}.CONSUMER.MSG.NEXT.${stream}.${name}`;
    this.#share = new PullShare(budget);
    this.#listener = listener;
    this.#inbox = this.#listen();
    budget.join(1);
  }

  /** The number of messages that were asked for and may still come. */
  get expected(): number {
    return this.#open.messages;
  }

  pull(slots: number): void {
    if (!this.#jetStream.client.connected || this.#grantedBytes > 0) return;
    const batch = Math.min(slots, this.#largestBatch);
    if (this.#needsGrant) this.#pullGranted(batch);
    else if (this.#open.size < MOST_OPEN_PULLS) this.#pullWaiting(batch);
  }

  /** Forgets pulls that were never answered, as when their server has died. */
  forgetOverdue(now = performance.now()): void {
    this.#open.forgetOverdue(now);
    this.#endGrantIfDone();
  }

  /** Receives the messages that are already on their way, and then stops listening. */
  async drain(): Promise<void> {
    await this.#close(this.#inbox);
    this.forgetOverdue(Number.POSITIVE_INFINITY);
    if (!this.#hasLeft) this.#share.budget.join(-1);
    this.#hasLeft = true;
  }

  /**
   * Cancels the open pulls by moving to a new inbox. JetStream has no request to cancel a pull, but
   * it drops a pull whose inbox has no subscriber.
   */
  cancel(): void {
    if (this.#open.size === 0) return;
    void this.#close(this.#inbox);
    this.forgetOverdue(Number.POSITIVE_INFINITY);
    this.#inbox = this.#listen();
  }

  #pullWaiting(batch: number): void {
    const { budget, heldBytes } = this.#share;
    if (heldBytes > 0 && budget.roomFor(heldBytes, 1) === 0) return budget.whenFreed(this.#wake);
    const lifeMs = 2 * EXPIRY_STEP_MS - Math.floor(performance.now() % EXPIRY_STEP_MS);
    this.#send(batch, budget.allowanceBytes, lifeMs, false);
  }

  #pullGranted(batch: number): void {
    // A granted pull must be the only open one, or we could not tell when to return its grant.
    if (this.#open.size > 0) return;
    const { budget, heldBytes } = this.#share;
    const leastBytes = Math.ceil(this.#messageBytes * SIZE_MARGIN);
    this.#grantedBytes = budget.grant(heldBytes, leastBytes, batch * leastBytes);
    if (this.#grantedBytes === 0) return budget.whenFreed(this.#wake);
    this.#send(batch, this.#grantedBytes, GRANTED_PULL_MS, true);
  }

  #send(batch: number, bytes: number, lifeMs: number, no_wait: boolean): void {
    const reply = `${this.#inbox.name}.${++this.#count}`;
    // A server that is busy sending a large pull's messages may send the final status late.
    const deadline = performance.now() + Math.max(lifeMs, EXPIRY_STEP_MS) + GRACE_MS;
    this.#open.add(reply, { batch, bytes, deadline });
    const request = { batch, max_bytes: bytes, expires: nanos(lifeMs), no_wait };
    this.#jetStream.client.send(this.#subject, JSON.stringify(request), reply);
  }

  #take(raw: Msg): void {
    const message = readDelivered(raw);
    const body = this.#share.hold(message.bytes);
    this.#messageBytes = message.bytes;
    this.#open.received(message.bytes);
    if (this.#open.size === 0 && this.#grantedBytes > 0) {
      // Go back to waiting pulls if the whole grant would have fitted in the allowance.
      this.#needsGrant = this.#grantedBytes > this.#share.budget.allowanceBytes;
      this.#endGrantIfDone();
    }
    this.#listener.onMessage(message, body);
  }

  #end({ subject, headers }: Msg): void {
    const { code, description = "" } = headers ?? {};
    const unfilled = (name: string): number | undefined =>
      headers?.has(name) ? Number(headers.get(name)) : undefined;
    const messages = unfilled("Nats-Pending-Messages");
    const pull = this.#open.end(subject, messages, unfilled("Nats-Pending-Bytes"));
    if (pull === undefined) return;
    this.#endGrantIfDone();

    const limit = BATCH_LIMIT.exec(description)?.[1];
    if (description === OUT_OF_BYTES) {
      this.#needsGrant = true;
      // Not even one message fitted. The server does not give its size, so double the estimate.
      if (messages === pull.batch)
        this.#messageBytes = Math.max(this.#messageBytes, 2 * pull.bytes);
    } else if (code === EXPIRED || code === NO_MESSAGES) this.#needsGrant = false;
    else if (limit !== undefined) this.#largestBatch = Number(limit);
    // Any other status is a refusal, and pulling again at once would spin.
    else if (description !== COMPLETED) return;
    this.#listener.onRoom();
  }

  #endGrantIfDone(): void {
    if (this.#grantedBytes === 0 || this.#open.size > 0) return;
    this.#share.budget.endGrant(this.#grantedBytes);
    this.#grantedBytes = 0;
  }

  #listen(): Inbox {
    const { client } = this.#jetStream;
    const name = client.newInbox();
    const callback = (error: Error | null, message: Msg): void => {
      if (error) return;
      if (isStatus(message)) this.#end(message);
      else this.#take(message);
    };
    return { name, subscription: client.nats.subscribe(`${name}.*`, { callback }) };
  }

  async #close({ subscription }: Inbox): Promise<void> {
    if (this.#jetStream.client.connected && !subscription.isClosed()) {
      await subscription.drain().catch(() => undefined);
    }
    subscription.unsubscribe();
  }
}
