export interface Pull {
  readonly batch: number;
  readonly bytes: number;
  readonly deadline: number;
}

/**
 * What one consumer's open pulls may still bring. A message does not say which pull it fills, so
 * only the sums are known. The status that ends a pull says what was left of it.
 */
export class OpenPulls {
  /** By reply subject. */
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

  /** With no word of what was left, the pull was refused whole. Undefined if it was not open. */
  end(reply: string, messagesLeft?: number, bytesLeft?: number): Pull | undefined {
    const pull = this.#pulls.get(reply);
    if (pull === undefined) return undefined;
    this.#pulls.delete(reply);
    this.#subtract(messagesLeft ?? pull.batch, bytesLeft ?? pull.bytes);
    return pull;
  }

  /** A pull whose bytes are used up exactly ends with no status, so the sums may be too high. */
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
