import type { Settings } from "@millrace/model";
import { DiscardPolicy } from "@nats-io/jetstream";
import { getMessage } from "../nats/api-request.ts";
import { UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { causeOf, publish } from "../nats/publish.ts";
import { tokenOf } from "../nats/token.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";

/**
 * Each decision is a subject, which costs the server about 300 bytes of memory. A decision matters
 * only while its delivery can be repeated. The limit is a count and not an age, since nothing is
 * decided during an outage, and so no outage can outlast a decision.
 */
const DECISIONS_KEPT = 250_000;

export function decisionsConfig({ layout }: JetStream, settings: Settings): WantedConfig {
  return {
    name: layout.decisionStream,
    subjects: [layout.barrier("decisions"), layout.decision("*")],
    max_msgs: DECISIONS_KEPT,
    max_bytes: settings.maxBacklogBytes,
    discard: DiscardPolicy.Old,
    num_replicas: settings.streamReplicas,
  };
}

/**
 * Settles races in which a run must go only one way, such as a timeout against an awaited event.
 * Each side proposes its outcome, and JetStream stores only the first for each id.
 */
export class Decisions {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Resolves to the outcome that won, which may be one that was proposed long before. */
  async decide(id: string, proposal: string): Promise<string> {
    const result = await publish(this.#jetStream.client, this.#subjectOf(id), {
      headers: [["Nats-Expected-Last-Subject-Sequence", "0"]],
      body: Buffer.from(proposal),
    });
    if (result.kind === "stored") return proposal;
    const winner = result.kind === "conflict" ? await this.outcomeOf(id) : undefined;
    if (winner === undefined) throw new UnavailableError(causeOf(result));
    return winner;
  }

  async outcomeOf(id: string): Promise<string | undefined> {
    const query = { last_by_subj: this.#subjectOf(id) };
    const stored = await getMessage(this.#jetStream, this.#jetStream.layout.decisionStream, query);
    return stored && Buffer.from(stored.data ?? "", "base64").toString();
  }

  #subjectOf(id: string): string {
    return this.#jetStream.layout.decision(tokenOf(id));
  }
}
