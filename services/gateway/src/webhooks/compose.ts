/** Webhooks, stage 3: from a verified request to the message that is stored. */

import { randomUUID } from "node:crypto";
import { ApiError } from "@millrace/api";
import {
  carriedHeaders,
  checkAttributes,
  checkSize,
  type CloudEvent,
  type EventLimits,
  type Message,
  withAttributes,
} from "@millrace/events";
import {
  compile,
  type Evaluation,
  type Evaluator,
  eventInput,
  jsonInput,
  type Program,
} from "@millrace/expressions";
import { type WebhookSource, webhookPath } from "@millrace/model";
import { pack, withInstruction } from "@millrace/store";
import {
  type CleanHead,
  type Delivery,
  eventOf,
  safeEventOf,
  variablesOf,
} from "@millrace/webhooks";
import { WebhookRefusal } from "./refusal.ts";

export interface Composed {
  readonly message: Message;
  /** A later request with the same one is a duplicate. */
  readonly deliveryId: string | undefined;
}

type Templates = Readonly<Record<string, string>>;

interface Rendered {
  /** The attributes whose templates gave a value. */
  readonly attributes: Templates;
  readonly failure?: string;
}

interface Programs {
  readonly all: Program<Templates>;
  readonly id: Program<Templates> | undefined;
}

/** Most providers give up on a request after about this long. */
const PATIENCE_MS = 10_000;
/** The cause travels in a header of the stored message. */
const CAUSE_LENGTH_MAX = 1_000;

const programsByTemplates = new WeakMap<Templates, Programs>();

/**
 * A verified request is never refused for its attributes, since the provider could only send the
 * same again, and some never do. It is stored with safe attributes, to become a dead letter.
 */
export async function compose(
  source: WebhookSource,
  delivery: Delivery,
  head: CleanHead,
  limits: EventLimits,
  evaluator: Evaluator,
): Promise<Composed> {
  const time = new Date().toISOString();
  const receipt = { source: webhookPath(source.metadata), time, newId: randomUUID };
  const meta = { carried: carriedHeaders(head.headers), hops: 0 };
  const plain = eventOf(delivery, receipt);
  const rendered =
    source.spec.event && (await render(source, source.spec.event, plain, head, evaluator));
  const event = rendered ? withAttributes(plain, rendered.attributes) : plain;
  const deliveryId = rendered?.attributes.id || delivery.id;

  const problem =
    rendered?.failure ?? (checkAttributes(event.attributes) ?? checkSize(event, limits))?.message;
  if (problem === undefined) return { message: pack(event, meta), deliveryId };

  const safe = safeEventOf(delivery, receipt, limits);
  // A form can grow past the limit as it becomes JSON, and then not even a dead letter can hold it.
  const excess = checkSize(safe, limits);
  if (excess) throw new ApiError(413, excess.message);
  const cause = problem.slice(0, CAUSE_LENGTH_MAX);
  return { message: withInstruction(pack(safe, meta), { kind: "fail", cause }), deliveryId };
}

async function render(
  source: WebhookSource,
  templates: Templates,
  event: CloudEvent,
  head: CleanHead,
  evaluator: Evaluator,
): Promise<Rendered> {
  const { headers, query } = variablesOf(head);
  const variables = { headers: jsonInput(headers), query: jsonInput(query) };
  const scope = { root: eventInput(event), variables };
  const deadlineMs = performance.now() + PATIENCE_MS;

  async function evaluate(
    program: Program<Templates>,
  ): Promise<Exclude<Evaluation<Templates>, { kind: "interrupted" }>> {
    const patienceMs = Math.max(deadlineMs - performance.now(), 1);
    const owner = source.metadata.uid;
    const evaluation = await evaluator.evaluate(program, { owner, scope, patienceMs });
    if (evaluation.kind === "interrupted") throw new WebhookRefusal(503, "expression");
    return evaluation;
  }

  const programs = programsOf(templates);
  const all = await evaluate(programs.all);
  if (all.kind === "evaluated") return { attributes: all.result };
  // If the id's own template works, a resend of this request need not make a second dead letter.
  const id = programs.id && (await evaluate(programs.id));
  return { attributes: id?.kind === "evaluated" ? id.result : {}, failure: all.message };
}

function programsOf(templates: Templates): Programs {
  let programs = programsByTemplates.get(templates);
  if (programs === undefined) {
    const { id, ...others } = templates;
    const hasBoth = id !== undefined && Object.keys(others).length > 0;
    programs = { all: programOf(templates), id: hasBoth ? programOf({ id }) : undefined };
    programsByTemplates.set(templates, programs);
  }
  return programs;
}

function programOf(templates: Templates): Program<Templates> {
  return compile((compiler) => {
    const renders = Object.entries(templates).map(
      ([name, template]) => [name, compiler.text(`event.${name}`, template)] as const,
    );
    return (values) => Object.fromEntries(renders.map(([name, text]) => [name, text(values)]));
  });
}
