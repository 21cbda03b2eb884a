import type { DispatcherMessage, Floor } from "@millrace/model";
import {
  floorKey,
  type InFlightAnswer,
  type InFlightQuestion,
  keyOfFloor,
  type Mesh,
  PullBudget,
  Receipts,
  type Service,
} from "@millrace/store";
import { Courier } from "./calling/courier.ts";
import type { HttpOptions } from "./calling/http.ts";
import type { Depot } from "./depot.ts";
import { DeadLetterLog } from "./watching/dead-letter-log.ts";
import { journal } from "./watching/journal.ts";
import { combine, type Observer } from "./watching/observer.ts";
import { Leads } from "./pacing/leads.ts";
import { Run } from "./run.ts";
import { SecretFolder } from "./secrets/folder.ts";

export interface DispatchOptions {
  readonly logDeliveries: boolean;
  /** How long a stop waits for calls that are under way. */
  readonly drainTimeoutMs: number;
  readonly http: HttpOptions;
  readonly secretsFolder?: string;
  readonly observers?: readonly Observer[];
}

const TEND_MS = 1_000;

/** Delivers for every Subscription that has a floor. Each replica runs one, and all share the load. */
export class Dispatcher implements Service {
  readonly #depot: Depot;
  readonly #drainTimeoutMs: number;
  readonly #deadLetterLog: DeadLetterLog;
  readonly #cutOff = new AbortController();
  readonly #runs = new Map<string, Run>();
  readonly #stopListening: (() => void)[];
  readonly #tending = setInterval(() => this.#tend(), TEND_MS);
  #stopping = false;

  constructor(mesh: Mesh, options: DispatchOptions) {
    const { logDeliveries, drainTimeoutMs, secretsFolder, observers = [] } = options;
    const { store, post, log } = mesh;
    this.#drainTimeoutMs = drainTimeoutMs;
    this.#deadLetterLog = new DeadLetterLog(log);
    this.#depot = {
      ...mesh,
      courier: new Courier(store, options.http),
      receipts: new Receipts(store.jetStream.link),
      budget: new PullBudget(),
      leads: new Leads(mesh),
      secrets: new SecretFolder(secretsFolder),
      observe: combine([...observers, logDeliveries ? journal(log) : this.#deadLetterLog.observe]),
      cutOff: this.#cutOff.signal,
    };
    this.#stopListening = [
      store.floors.watch(
        (key) => void this.#follow(key)?.update(),
        () => this.#takeNotice(),
      ),
      post.listen<DispatcherMessage>(store.layout.dispatchers, ({ floor }) => {
        // The channel actor asks again if this fails.
        this.#serve(floor).catch(() => undefined);
      }),
      post.listen<InFlightQuestion>(store.layout.inFlight, (question) => this.#answer(question)),
    ];
    store.jetStream.link.on("reconnect", () => {
      this.#depot.leads.cutOff();
      for (const run of this.#runs.values()) run.reconnected();
    });
    for (const floor of store.floors.list()) void this.#follow(floorKey(floor))?.update();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    for (const stop of this.#stopListening) stop();

    const runs = [...this.#runs.values()];
    const deadline = setTimeout(() => {
      this.#cutOff.abort();
      for (const run of runs) run.abandon();
      void this.#depot.courier.close();
    }, this.#drainTimeoutMs);
    await Promise.all(runs.map((run) => run.drain()));

    clearTimeout(deadline);
    clearInterval(this.#tending);
    this.#depot.receipts.flush();
    this.#deadLetterLog.flush();
    this.#depot.leads.stop();
    await this.#depot.courier.close();
  }

  /** Starts or ends the run for this key, as its floor has come or gone. */
  #follow(key: string): Run | undefined {
    const floor = this.#depot.store.floors.get(key);
    const run = this.#runs.get(key);
    if (floor === undefined) {
      this.#runs.delete(key);
      run?.abandon();
      void run?.drain();
      return undefined;
    }
    if (run || this.#stopping) return run;
    const started = new Run(this.#depot, floor);
    this.#runs.set(key, started);
    return started;
  }

  async #serve(floor: Floor): Promise<void> {
    await this.#depot.store.floors.sync();
    await this.#follow(floorKey(floor))?.confirm(floor);
  }

  #answer({ stream, name, replyTo }: InFlightQuestion): void {
    const { store, post } = this.#depot;
    const run = this.#runs.get(keyOfFloor(store.layout.channelUidOf(stream) ?? "", name));
    const sequences = run?.inFlight ?? [];
    if (sequences.length > 0) post.send(replyTo, { sequences } satisfies InFlightAnswer);
  }

  /** A call would find out by itself. This is so that pulls stop and start with a pause. */
  #takeNotice(): void {
    for (const run of this.#runs.values()) void run.update();
  }

  #tend(): void {
    if (!this.#depot.store.connected) this.#depot.leads.cutOff();
    const now = performance.now();
    for (const run of this.#runs.values()) run.tend(now);
    this.#deadLetterLog.flush(now);
  }
}
