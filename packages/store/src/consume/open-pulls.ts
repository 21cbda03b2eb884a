export interface Pull {
  readonly batch: number;
  readonly bytes: number;
  readonly deadline: number;
}

/**
 * Tracks how many messages and bytes one consumer's open pull requests may still bring. A message
 * does not say which pull it belongs to, so only the totals are known. The status message that ends
 * a pull says how much of that pull was left unfilled.
 */
export class OpenPulls {
  /** The open pulls, by their reply subjects. */
  readonly #pulls = new Map<string, Pull>();
  #messages = 0;
  #bytes = 0;

  get size(): number {
    return this.#pulls.size;
  }

  get messages(): number {
    return this.#messages;
  }

  add(reply: string, pull: Pull): void {
    this.#pulls.set(reply, pull);
    this.#messages += pull.batch;
    this.#bytes += pull.bytes;
  }

  received(bytes: number): void {
    this.#subtract(1, bytes);
  }

  /**
   * Ends a pull and returns it, or returns undefined if it was not open. A status without counts of
   * what was left means that the server refused the whole pull.
   */
  end(reply: string, messagesLeft?: number, bytesLeft?: number): Pull | undefined {
    const pull = this.#pulls.get(reply);
    if (pull === undefined) return undefined;
    this.#pulls.delete(reply);
    this.#subtract(messagesLeft ?? pull.batch, bytesLeft ?? pull.bytes);
    return pull;
  }

  /**
   * Drops the pulls that are past their deadline, and corrects the totals. These can be too high,
   * because the server sends no status for a pull whose bytes are used up exactly.
   */
  forgetOverdue(nowMs: number): void {
    let [messages, bytes] = [0, 0];
    for (const [reply, pull] of this.#pulls) {
      if (pull.deadline <= nowMs) this.#pulls.delete(reply);
      else [messages, bytes] = [messages + pull.batch, bytes + pull.bytes];
    }
    this.#subtract(Math.max(this.#messages - messages, 0), Math.max(this.#bytes - bytes, 0));
  }

  #subtract(messages: number, bytes: number): void {
    this.#messages -= messages;
    this.#bytes -= bytes;
    if (this.#messages > 0 && this.#bytes > 0 && this.#pulls.size > 0) return;
    if (this.#pulls.size > 0) this.#pulls.clear();
    this.#messages = 0;
    this.#bytes = 0;
  }
}
