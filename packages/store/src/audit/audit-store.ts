import type { StreamInfo } from "@nats-io/jetstream";
import { callApi } from "../nats/api-request.ts";
import type { Delivered } from "../nats/delivered.ts";
import { ignoreErrors, UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { causeOf, publishWithId } from "../nats/publish.ts";
import { tokenOf } from "../nats/token.ts";
import { scan } from "../streams/scan.ts";

export interface AuditWrite {
  /** A write that is repeated under the same id is stored once. */
  readonly id: string;
  readonly json: string;
  /** For a refusal: the name of the token that was refused. */
  readonly refusedToken?: string;
}

const REFUSALS_PER_TOKEN = 1_000;
/** No refusal is larger, with its subject and its headers. */
const REFUSAL_BYTES = 1_024;
/** In a stream with a size, changes are safe from refusals while they fill no more than the rest. */
const REFUSALS_SHARE = 1 / 8;
const SEQUENCES_PER_READ = 1_000;

/** The stream of the audit trail. What an entry holds is the gateway's concern. */
export class AuditStore {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Undefined while the trail is off for want of room. */
  info(): Promise<StreamInfo | undefined> {
    const subject = `STREAM.INFO.${this.#jetStream.layout.auditStream}`;
    return ignoreErrors(["streamNotFound"], callApi<StreamInfo>(this.#jetStream, subject));
  }

  /** Does nothing while the trail is off, and throws if the write fails for another reason. */
  async append({ id, json, refusedToken }: AuditWrite): Promise<void> {
    const { client, layout } = this.#jetStream;
    const subject =
      refusedToken === undefined ? layout.auditChanges : this.#refusalsOf(refusedToken);
    const message = { headers: [], body: Buffer.from(json) };
    const result = await publishWithId(client, subject, message, id);
    if (result.kind === "stored" || result.kind === "duplicate") return;
    if (await this.info()) throw new UnavailableError(causeOf(result));
  }

  /** Removes a token's oldest refusals. Each token has a subject, so none displaces another's. */
  async trimRefusals(token: string): Promise<void> {
    const info = await this.info();
    if (info === undefined) return;
    const { name, max_bytes } = info.config;
    const subjects = info.state.num_subjects ?? 1;
    const fitting = Math.floor((max_bytes * REFUSALS_SHARE) / REFUSAL_BYTES / subjects);
    // A purge that keeps zero would remove them all.
    const keep = Math.max(Math.min(max_bytes > 0 ? fitting : Infinity, REFUSALS_PER_TOKEN), 1);
    await this.#jetStream.manager.streams.purge(name, { filter: this.#refusalsOf(token), keep });
  }

  /** The entries before a sequence, the newest first. */
  async *newestFirst({ config, state }: StreamInfo, before = Infinity): AsyncGenerator<Delivered> {
    const { layout } = this.#jetStream;
    const subjects = [layout.auditChanges, layout.auditRefusals("*")];
    const first = Math.max(state.first_seq, 1);
    for (let to = Math.min(state.last_seq, before - 1); to >= first; to -= SEQUENCES_PER_READ) {
      const from = Math.max(to - SEQUENCES_PER_READ + 1, first);
      const range = { stream: config.name, subjects, from, to, headersOnly: false };
      const messages: Delivered[] = [];
      for await (const page of scan(this.#jetStream, range)) messages.push(...page);
      yield* messages.reverse();
    }
  }

  #refusalsOf(token: string): string {
    return this.#jetStream.layout.auditRefusals(tokenOf(token));
  }
}
