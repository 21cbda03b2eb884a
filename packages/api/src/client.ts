import { type Addressable, ingressPath, type ResourceName, webhookPath } from "@millrace/model";
import type { Identity } from "./access.ts";
import type { AuditPage, AuditQuery } from "./audit.ts";
import type { BackupContents, BackupPart, ResumeAllResult } from "./backup.ts";
import type {
  Graph,
  LetterGroups,
  LetterNews,
  LetterNewsRequest,
  LetterPage,
  LetterPageRequest,
  Overview,
} from "./console.ts";
import { ApiError } from "./errors.ts";
import type {
  EraseCommand,
  EraseResult,
  ResendCommand,
  ResendResult,
  ResendStart,
  RunListResult,
  RunQuery,
  RunSummary,
  Timeline,
  Traffic,
  RetryCommand,
  WaitingCommand,
  WaitingResult,
} from "./history.ts";
import { ROUTES, resourcePath } from "./routes.ts";
import {
  type Answer,
  type Connection,
  type HttpMessage,
  type OnProgress,
  type Request,
  Transport,
} from "./transport.ts";
import type {
  Applied,
  ApplyRequest,
  DeadLetter,
  Description,
  EventQuery,
  Finding,
  LetterCommand,
  LetterSelection,
  LetterCommandResult,
  PauseRequest,
  PauseResult,
  Pending,
  ReplayCommand,
  RunLink,
  Scope,
  Served,
  Summary,
  TailNews,
  Target,
} from "./types.ts";

export interface DeleteOptions {
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

function post(path: string, body: object): Request {
  const headers = [["content-type", "application/json"]] as const;
  return { method: "POST", path, headers, body: JSON.stringify(body) };
}

function runLinkOf({ headers }: Answer): RunLink {
  return { run: headers.get("run-id") ?? undefined };
}

async function toResult<Item, Result>(
  lines: AsyncGenerator<Item, Result>,
  onItem?: (item: Item) => void,
): Promise<Result> {
  for (;;) {
    const next = await lines.next();
    if (next.done) return next.value;
    onItem?.(next.value);
  }
}

/** The control API of one gateway. */
export class Client {
  readonly #transport: Transport;

  constructor(connection: Connection) {
    this.#transport = new Transport(connection);
  }

  /** Who the gateway takes this client for, and what it may do. */
  whoami(): Promise<Identity> {
    return this.#transport.json({ method: "GET", path: ROUTES.whoami });
  }

  /** Checks all the manifests before it stores any. */
  apply(request: ApplyRequest): Promise<Applied[]> {
    return this.#transport.json(post(ROUTES.apply, request));
  }

  /**
   * Those of `names` that are not Ready, and whatever refers to them and has not caught up.
   * Answers as soon as there are none, or after `waitMs`.
   */
  pending(
    names: readonly ResourceName[],
    waitMs: number,
    signal?: AbortSignal,
  ): Promise<Pending[]> {
    return this.#transport.json({ ...post(ROUTES.pending, { names, waitMs }), signal });
  }

  async get(name: ResourceName): Promise<Served | undefined> {
    try {
      return await this.#transport.json({ method: "GET", path: resourcePath(name) });
    } catch (error) {
      if (error instanceof ApiError && error.code === 404) return undefined;
      throw error;
    }
  }

  summary(name: ResourceName): Promise<Summary> {
    return this.#transport.json(post(ROUTES.summary, name));
  }

  summaries(scope: Scope): Promise<Summary[]> {
    return this.#transport.json(post(ROUTES.summaries, scope));
  }

  describe(target: Target): Promise<Description> {
    return this.#transport.json(post(ROUTES.description, target));
  }

  audit({ namespace, since, limit, before }: AuditQuery): Promise<AuditPage> {
    const query = new URLSearchParams({
      ...(namespace !== undefined && { namespace }),
      ...(since !== undefined && { since }),
      ...(limit !== undefined && { limit: String(limit) }),
      ...(before !== undefined && { before: String(before) }),
    });
    return this.#transport.json({ method: "GET", path: `${ROUTES.audit}?${query.toString()}` });
  }

  overview(): Promise<Overview> {
    return this.#transport.json(post(ROUTES.overview, {}));
  }

  graph(name: ResourceName): Promise<Graph> {
    return this.#transport.json(post(ROUTES.graph, name));
  }

  letterGroups(): Promise<LetterGroups> {
    return this.#transport.json(post(ROUTES.letterGroups, {}));
  }

  letterPage(request: LetterPageRequest): Promise<LetterPage> {
    return this.#transport.json(post(ROUTES.letterPage, request));
  }

  letterNews(request: LetterNewsRequest): Promise<LetterNews> {
    return this.#transport.json(post(ROUTES.letterNews, request));
  }

  /** Resolves to whether it is gone. If it is not, it goes once its last events are delivered. */
  async delete(name: ResourceName, { force, dryRun }: DeleteOptions = {}): Promise<boolean> {
    const query = new URLSearchParams({
      ...(force && { force: "true" }),
      ...(dryRun && { dryRun: "All" }),
    });
    const path = `${resourcePath(name)}?${query.toString()}`;
    const answer = await this.#transport.json<{ kind: string }>({ method: "DELETE", path });
    return answer.kind === "Status";
  }

  /** Pauses or resumes. Resolves once that is in effect on every replica. */
  setPaused(request: PauseRequest): Promise<PauseResult> {
    return this.#transport.json(post(ROUTES.pause, request));
  }

  /** Ends the hold that a restore has left on all deliveries. */
  resumeAll(): Promise<ResumeAllResult> {
    return this.#transport.json(post(ROUTES.resumeAll, {}));
  }

  /** The gateway sends no faster than `onPart` resolves, and stops if that rejects. */
  async backUp(
    onPart: (part: BackupPart) => Promise<void>,
    onProgress?: OnProgress,
  ): Promise<BackupContents> {
    const request = post(ROUTES.backup, {});
    const lines = this.#transport.lines<BackupPart, BackupContents>(request, onProgress);
    for (;;) {
      const next = await lines.next();
      if (next.done) return next.value;
      await onPart(next.value).catch((error: unknown) => lines.throw(error));
    }
  }

  /** `events` are in JSON format. Resolves once all are stored. A single event gets its run. */
  publish(to: Addressable, events: readonly string[]): Promise<RunLink> {
    return this.publishMessage(to, {
      headers: [["content-type", "application/cloudevents-batch+json"]],
      body: `[${events.join(",")}]`,
    });
  }

  /** `message` is in any of the modes of CloudEvents' HTTP binding. */
  async publishMessage(to: Addressable, message: HttpMessage): Promise<RunLink> {
    const request = { method: "POST", path: ingressPath(to), isIngress: true, ...message } as const;
    const answer = await this.#transport.send(request);
    // Reading the empty answer frees its connection.
    await answer.text();
    return runLinkOf(answer);
  }

  /** `message` is a provider's request, already signed. */
  async publishWebhook(
    to: ResourceName<"WebhookSource">,
    message: HttpMessage,
  ): Promise<RunLink & { readonly isDuplicate: boolean; readonly text: string }> {
    const request = { method: "POST", path: webhookPath(to), isIngress: true, ...message } as const;
    const answer = await this.#transport.send(request);
    const isDuplicate = answer.headers.get("millrace-duplicate") === "true";
    return { ...runLinkOf(answer), isDuplicate, text: await answer.text() };
  }

  /** Each place at which a matching event waits or is dead, front to back. */
  find(query: EventQuery, onProgress?: OnProgress): AsyncIterable<Finding> {
    return this.#transport.lines(post(ROUTES.find, query), onProgress);
  }

  /** A live view that consumes nothing. It goes on until the caller leaves the loop. */
  tail(query: EventQuery): AsyncIterable<TailNews> {
    return this.#transport.lines(post(ROUTES.tail, query));
  }

  /** `total` counts the letters in the selection's scope, before its filters and limit. */
  listDeadLetters(
    selection: LetterSelection,
    onLetter: (letter: DeadLetter) => void,
    onProgress?: OnProgress,
  ): Promise<{ readonly total: number }> {
    const request = post(ROUTES.listLetters, selection);
    const lines = this.#transport.lines<DeadLetter, { total: number }>(request, onProgress);
    return toResult(lines, onLetter);
  }

  replayDeadLetters(command: ReplayCommand, onProgress?: OnProgress): Promise<LetterCommandResult> {
    return toResult(this.#transport.lines(post(ROUTES.replayLetters, command), onProgress));
  }

  undoDeadLetters(command: LetterCommand, onProgress?: OnProgress): Promise<LetterCommandResult> {
    return toResult(this.#transport.lines(post(ROUTES.undoLetters, command), onProgress));
  }

  purgeDeadLetters(command: LetterCommand, onProgress?: OnProgress): Promise<LetterCommandResult> {
    return toResult(this.#transport.lines(post(ROUTES.purgeLetters, command), onProgress));
  }

  /** Gives `onRun` each matching run, the newest first. */
  listRuns(
    query: RunQuery,
    onRun: (run: RunSummary) => void,
    onProgress?: OnProgress,
  ): Promise<RunListResult> {
    return toResult(
      this.#transport.lines<RunSummary, RunListResult>(post(ROUTES.runs, query), onProgress),
      onRun,
    );
  }

  /** Fails with 404 if nothing of the run is kept. */
  timeline(run: string): Promise<Timeline> {
    return this.#transport.json(post(ROUTES.timeline, { run }));
  }

  /** The last quarter of an hour of one Subscription or Trigger. */
  traffic(subscription: ResourceName): Promise<Traffic> {
    return this.#transport.json(post(ROUTES.traffic, subscription));
  }

  resend(
    command: ResendCommand,
    onStart?: (start: ResendStart) => void,
    onProgress?: OnProgress,
  ): Promise<ResendResult> {
    return toResult(
      this.#transport.lines<ResendStart, ResendResult>(post(ROUTES.resend, command), onProgress),
      onStart,
    );
  }

  retry(command: RetryCommand, onProgress?: OnProgress): Promise<WaitingResult> {
    return toResult(this.#transport.lines(post(ROUTES.retry, command), onProgress));
  }

  cancel(command: WaitingCommand, onProgress?: OnProgress): Promise<WaitingResult> {
    return toResult(this.#transport.lines(post(ROUTES.cancel, command), onProgress));
  }

  erase(command: EraseCommand, onProgress?: OnProgress): Promise<EraseResult> {
    return toResult(this.#transport.lines(post(ROUTES.erase, command), onProgress));
  }
}
