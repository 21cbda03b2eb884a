import type { Evaluator } from "@millrace/expressions";
import type { DispatcherMessage, Binding } from "@millrace/model";
import { SecretFolder } from "@millrace/runtime";
import {
  bindingKey,
  type DispatcherAnswer,
  type DispatcherQuestion,
  type Mesh,
  PullBudget,
  Acker,
  type Service,
} from "@millrace/store";
import { Sender } from "./transport/sender.ts";
import { HttpCaller, type HttpOptions } from "./transport/http.ts";
import { TokenCache } from "./transport/oauth2.ts";
import { answerQuestion } from "./answer-question.ts";
import type { DispatchContext } from "./context.ts";
import { DeadLetterLog } from "./observe/dead-letter-log.ts";
import { attemptLogger } from "./observe/attempt-logger.ts";
import { combine, type Observer } from "./observe/observer.ts";
import { Leases } from "./guard/leases.ts";
import { SubscriptionWorker } from "./worker.ts";

export interface DispatchOptions {
  readonly logDeliveries: boolean;
  /** How long a stop waits for calls that are under way. */
  readonly drainTimeoutMs: number;
  readonly http: HttpOptions;
  readonly evaluator: Evaluator;
  readonly secretsFolder?: string;
  readonly observers?: readonly Observer[];
}

type Question = DispatcherQuestion & { readonly replyTo: string };

const TICK_MS = 1_000;

/** Keeps a worker for every Subscription that has a binding. Each replica runs one dispatcher. */
export class Dispatcher implements Service {
  readonly #context: DispatchContext;
  readonly #drainTimeoutMs: number;
  readonly #deadLetterLog: DeadLetterLog;
  readonly #stopDeadline = new AbortController();
  readonly #workers = new Map<string, SubscriptionWorker>();
  readonly #stopListening: (() => void)[];
  readonly #stopAnswering: () => void;
  readonly #ticking = setInterval(() => this.#tick(), TICK_MS);
  #stopping = false;

  constructor(mesh: Mesh, options: DispatchOptions) {
    const { logDeliveries, drainTimeoutMs, secretsFolder, evaluator, observers = [] } = options;
    const { store, bus, log } = mesh;
    this.#drainTimeoutMs = drainTimeoutMs;
    this.#deadLetterLog = new DeadLetterLog(log);
    const http = new HttpCaller(options.http);
    this.#context = {
      ...mesh,
      sender: new Sender(store, http, evaluator),
      acker: new Acker(store.jetStream.client),
      budget: new PullBudget(),
      leases: new Leases(mesh),
      secrets: new SecretFolder(secretsFolder),
      tokens: new TokenCache(http),
      evaluator,
      observe: combine([
        ...observers,
        logDeliveries ? attemptLogger(log) : this.#deadLetterLog.observe,
      ]),
      stopDeadline: this.#stopDeadline.signal,
    };
    this.#stopListening = [
      store.bindings.watch(
        (key) => void this.#follow(key)?.update(),
        () => this.#updateWorkers(),
      ),
      bus.listen<DispatcherMessage>(store.layout.dispatchers, ({ binding }) => {
        // The channel actor asks again if this fails.
        this.#serve(binding).catch(() => undefined);
      }),
    ];
    // A replica that is stopping still has calls under way, so it answers until the very end.
    this.#stopAnswering = bus.listen<Question>(store.layout.questions, (question) => {
      // Whoever asked notices that an answer is missing.
      this.#answer(question).catch(() => undefined);
    });
    store.jetStream.client.on("reconnect", () => {
      this.#context.leases.noteDisconnect();
      for (const worker of this.#workers.values()) worker.reconnected();
    });
    for (const binding of store.bindings.list()) void this.#follow(bindingKey(binding))?.update();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    for (const stop of this.#stopListening) stop();

    const workers = [...this.#workers.values()];
    const deadline = setTimeout(() => {
      this.#stopDeadline.abort();
      for (const worker of workers) worker.abandon();
      void this.#context.sender.close();
      void this.#context.evaluator.close();
    }, this.#drainTimeoutMs);
    await Promise.all(workers.map((worker) => worker.drain()));

    clearTimeout(deadline);
    clearInterval(this.#ticking);
    this.#context.acker.flush();
    this.#deadLetterLog.flush();
    await this.#context.store.historyWriter.flush();
    this.#stopAnswering();
    this.#context.leases.stop();
    await this.#context.sender.close();
  }

  /** Starts the worker for a binding that has come, or ends the one for a binding that has gone. */
  #follow(key: string): SubscriptionWorker | undefined {
    const binding = this.#context.store.bindings.get(key);
    const worker = this.#workers.get(key);
    if (binding === undefined) {
      this.#workers.delete(key);
      worker?.abandon();
      void worker?.drain();
      return undefined;
    }
    if (worker || this.#stopping) return worker;
    const started = new SubscriptionWorker(this.#context, binding);
    this.#workers.set(key, started);
    return started;
  }

  async #serve(binding: Binding): Promise<void> {
    await this.#context.store.bindings.sync();
    await this.#follow(bindingKey(binding))?.confirm(binding);
  }

  async #answer(question: Question): Promise<void> {
    const { store, bus, leases } = this.#context;
    const held = await answerQuestion(
      store,
      question,
      (key) => this.#workers.get(key)?.inFlight ?? [],
    );
    bus.send(question.replyTo, { replica: leases.replica, held } satisfies DispatcherAnswer);
  }

  /** After a pause or a resume. The guard would hold calls by itself, but pulls must follow too. */
  #updateWorkers(): void {
    for (const worker of this.#workers.values()) void worker.update();
  }

  #tick(): void {
    if (!this.#context.store.connected) this.#context.leases.noteDisconnect();
    const now = performance.now();
    for (const worker of this.#workers.values()) worker.tick(now);
    this.#deadLetterLog.flush(now);
  }
}
