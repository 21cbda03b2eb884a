import { ROUTES } from "@millrace/api";
import { ALL_KINDS, KIND_SPELLINGS } from "@millrace/model";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { smallJsonOf } from "../http/body.ts";
import { runSchema, selectionFields } from "../http/schemas.ts";
import type { AuditRecord } from "./record.ts";
import { filterText, isName, type Subject, targetText } from "./wording.ts";

/** Keeps every refusal small, so that a limit on their number is a limit on their size too. */
const FILTER_LENGTH = 120;

/** A refused request has not been validated, so a field with the wrong shape is left out. */
function lenient<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

const scopeFields = {
  kind: lenient(z.enum(ALL_KINDS)),
  namespace: lenient(z.string()),
  name: lenient(z.string()),
};

const manifestSchema = z.object({ kind: scopeFields.kind, metadata: z.object(scopeFields) });

const bodySchema = z
  .object({
    ...scopeFields,
    step: lenient(z.string()),
    ids: lenient(z.array(z.string().regex(/^\d{1,15}$/))),
    run: lenient(runSchema),
    where: lenient(selectionFields.where),
    since: lenient(selectionFields.since),
    until: lenient(selectionFields.until),
    dryRun: lenient(z.boolean()),
    paused: lenient(z.boolean()),
    metadata: lenient(manifestSchema.shape.metadata),
    manifests: lenient(z.array(manifestSchema)),
  })
  .partial()
  .catch({});

type Body = z.infer<typeof bodySchema>;

/** The entry for a request that was refused. It says what was asked, as far as that can be told. */
export async function refusalOf(request: FastifyRequest, routeVerb: string): Promise<AuditRecord> {
  const body = bodySchema.parse(await smallJsonOf(request.raw));
  const subject = subjectOf(request, body);
  const isResume = request.routeOptions.url === ROUTES.pause && body.paused === false;
  return {
    time: new Date().toISOString(),
    token: request.caller.name,
    verb: isResume ? "resume" : routeVerb,
    target: targetText(subject),
    filter: filterText(subject)?.slice(0, FILTER_LENGTH).toWellFormed(),
    count: 0,
    allowed: false,
    namespaces: isName(subject.namespace) ? [[subject.namespace, 0]] : [],
  };
}

function subjectOf(request: FastifyRequest, body: Body): Subject {
  const params = request.params as Partial<Record<"plural" | "namespace" | "name", string>>;
  const { plural, namespace, name = body.metadata?.name } = params;
  if (plural !== undefined || namespace !== undefined) {
    const kind = KIND_SPELLINGS.find((each) => each.plural === plural)?.kind;
    return { kind, namespace, name };
  }
  const [first, ...rest] = body.manifests ?? [];
  if (first === undefined) return body;

  const { dryRun } = body;
  if (rest.length === 0) return { ...first.metadata, kind: first.kind, dryRun };
  const isOfOne = rest.every(({ metadata }) => metadata.namespace === first.metadata.namespace);
  return { namespace: isOfOne ? first.metadata.namespace : undefined, dryRun };
}
