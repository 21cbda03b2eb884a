const IDS_SHOWN = 5;

/** Which of one turn's events have reached the subscriber. Ids are consecutive numbers. */
export class ArrivalCounter {
  readonly firstId: number;
  sent = 0;
  arrived = 0;
  repeated = 0;
  #seen = new Uint8Array(1024);

  constructor(firstId: number) {
    this.firstId = firstId;
  }

  get inFlight(): number {
    return this.sent - this.arrived;
  }

  /** The id of the next event to send. */
  issue(): number {
    if (this.sent === this.#seen.length) {
      const larger = new Uint8Array(this.sent * 2);
      larger.set(this.#seen);
      this.#seen = larger;
    }
    return this.firstId + this.sent++;
  }

  /** Records an arrival, and returns whether it is new. An id from an earlier turn is a repeat. */
  record(id: number): boolean {
    const index = id - this.firstId;
    if (!(index < this.sent)) throw new Error(`event ${id} arrived, but was never sent`);
    if (index < 0 || this.#seen[index] === 1) {
      this.repeated++;
      return false;
    }
    this.#seen[index] = 1;
    this.arrived++;
    return true;
  }

  describeMissing(): string {
    const ids: number[] = [];
    for (let index = 0; index < this.sent && ids.length < IDS_SHOWN; index++) {
      if (this.#seen[index] === 0) ids.push(this.firstId + index);
    }
    const more = this.inFlight > ids.length ? ", …" : "";
    return `${this.inFlight} of ${this.sent} events never arrived (id ${ids.join(", ")}${more})`;
  }
}
