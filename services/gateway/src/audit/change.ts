import { ApiError } from "@millrace/api";
import { flowOfChildName, type ResourceName } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import { type AuditRecord, targetOfResources } from "./record.ts";
import { filterText, isName, requestText, type Subject, targetText } from "./wording.ts";

const RESOURCES_KEPT = 100;

type Recorder = (record: AuditRecord) => Promise<void>;

/** Collects what one request changes while it runs, and makes at most one entry of that. */
export class Change {
  readonly #token: string;
  readonly #record: Recorder;
  readonly #namespaces = new Map<string, number>();
  readonly #resources: string[] = [];
  readonly #letterPlaces = new Set<string>();
  #verb: string;
  #subject: Subject = {};
  #count = 0;
  #hasEffect = false;
  #hasEnded = false;

  constructor(token: string, verb: string, record: Recorder) {
    this.#token = token;
    this.#verb = verb;
    this.#record = record;
  }

  /**
   * Takes the command as the route has parsed it. The raw request would not do: a caller could add
   * a `dryRun` that its route ignores, and so keep a real change out of the trail.
   */
  describe(subject: Subject, verb = this.#verb): void {
    this.#subject = subject;
    this.#verb = verb;
    this.add(0);
  }

  /** For work that can take long. If the gateway is killed meanwhile, this line is all that is left. */
  logStart(log: Log): void {
    if (!this.#subject.dryRun) log.info(`begun: ${requestText(this.#request())}`);
  }

  /** Counts what has been changed. Call it as the work goes on, since that can be cut short. */
  add(count: number, namespace = this.#subject.namespace): void {
    this.#count += count;
    if (!isName(namespace)) return;
    this.#namespaces.set(namespace, (this.#namespaces.get(namespace) ?? 0) + count);
  }

  /** For work that matters before it has anything to count. Whatever follows, it gets an entry. */
  noteEffect(): void {
    this.#hasEffect = true;
  }

  addResource(name: ResourceName): void {
    this.add(1, name.namespace);
    if (this.#resources.length < RESOURCES_KEPT) this.#resources.push(targetText(name));
  }

  /** Counts a dead letter of this Subscription or Trigger. */
  addLetter(failedAt: ResourceName): void {
    this.add(1, failedAt.namespace);
    if (this.#subject.ids)
      this.#letterPlaces.add(targetText(flowOfChildName(failedAt) ?? failedAt));
  }

  /** Never rejects. Only the first call counts. */
  async end(failure?: { readonly error: unknown }): Promise<void> {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (!this.#isWorthRecording(failure)) return;
    await this.#record({
      time: new Date().toISOString(),
      ...this.#request(),
      count: this.#count,
      allowed: true,
      ...(failure && { interrupted: true }),
      ...(this.#resources.length > 0 && targetOfResources(this.#resources, this.#count)),
      namespaces: [...this.#namespaces],
    });
  }

  #request(): Pick<AuditRecord, "token" | "verb" | "target" | "filter"> {
    return {
      token: this.#token,
      verb: this.#verb,
      target: this.#target(),
      filter: filterText(this.#subject),
    };
  }

  /** An id says nothing once its dead letter is gone, so the entry names where that failed. */
  #target(): string {
    const [place, another] = this.#letterPlaces;
    return place !== undefined && another === undefined ? place : targetText(this.#subject);
  }

  #isWorthRecording(failure: { readonly error: unknown } | undefined): boolean {
    if (this.#subject.dryRun) return false;
    if (this.#count > 0 || this.#hasEffect) return true;
    // Mistakes in a request are found before anything is written. Any other failure leaves it open.
    if (failure) return !(failure.error instanceof ApiError && failure.error.code < 500);
    // The same files are applied again at every start and every deployment.
    return this.#verb !== "apply";
  }
}
