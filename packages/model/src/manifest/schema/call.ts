import { isTemplate, splitTemplate } from "@millrace/expressions/syntax";
import { z } from "zod";
import { isMeshKind } from "../../kinds/roles.ts";
import type { Kind } from "../../kinds/table.ts";
import {
  type CallSpec,
  callOf,
  METHODS,
  type RequestSpec,
  type ResultSpec,
} from "../../policy/call.ts";
import { natsSubjectOf } from "../../policy/destination.ts";
import { KIB } from "../../settings.ts";
import { spellingOf } from "../api-version.ts";
import { quote } from "../diagnostics/wording.ts";
import { CALL_BYTES } from "../limits.ts";
import type { WrittenDestination } from "./destination.ts";
import {
  expression,
  fixedName,
  jsonTemplateWith,
  RESULT_VARIABLES,
  templateWith,
} from "./expressions.ts";
import { headerNameProblem, headerTextProblem, repeatedHeaders } from "./header-name.ts";
import { mapping, type Refusals, refuseAll, report } from "./mapping.ts";

const BODIES = ["json", "form", "text"] as const;

/** The template with one letter in the place of each expression, for checks of the text around them. */
function outlineOf(written: string): string {
  return splitTemplate(written)
    .map(({ kind, text }) => (kind === "text" ? text : "x"))
    .join("");
}

function pathProblem(written: string): string | undefined {
  const outline = outlineOf(written);
  if (/^(?:https?:)?\/\//i.test(outline)) {
    return `must be only a path, like "/orders"; the host comes from "uri" or from the Endpoint`;
  }
  if (outline.includes("?")) return 'must not hold "?"; put parameters under "query"';
  if (/%(?![\da-f]{2})/i.test(outline)) return 'holds a "%" that starts no escape; write "%25"';
  if (/(?:^|\/)(?:\.|%2e){1,2}(?:\/|$)/i.test(outline))
    return 'must not have "." or ".." as a segment';
  const stray = /[#\\{}\p{C}]/u.exec(outline)?.[0];
  if (stray === "{" || stray === "}")
    return `holds ${quote(stray)}; write a value as {% data.id %}`;
  return stray && `holds the character ${quote(stray)}; remove it or percent-encode it`;
}

function checkHeaders(written: Record<string, string>, context: z.core.ParsePayload): void {
  for (const [name, value] of Object.entries(written)) {
    // Many APIs need a type of their own, such as text/xml or application/merge-patch+json.
    const nameProblem = /^content-type$/i.test(name) ? undefined : headerNameProblem(name);
    report(context, [name], nameProblem ?? headerTextProblem(outlineOf(value)));
  }
  for (const [name, problem] of repeatedHeaders(Object.keys(written))) {
    report(context, [name], problem);
  }
}

const method = z
  .preprocess(
    (written) => (typeof written === "string" ? written.toUpperCase() : written),
    z.enum(METHODS),
  )
  .meta({ enum: [...METHODS, ...METHODS.map((each) => each.toLowerCase())] });

/** `variables` are those that its templates may use, such as `$item`. */
export function requestWith(variables: readonly string[]): z.ZodType<RequestSpec> {
  const template = templateWith(variables);
  const path = template.superRefine((written, context) =>
    report(context, [], pathProblem(written)),
  );
  const parameters = z.record(fixedName, template);
  const headers = z.record(z.string(), template).superRefine(checkHeaders);
  const jsonTemplate = jsonTemplateWith(variables);
  return mapping(
    {
      method: method.optional().describe("POST by default."),
      path: path.optional().describe("A template, appended to the destination's path."),
      query: parameters.optional().describe("A template for each parameter."),
      headers: headers.optional().describe("A template for each header."),
      json: jsonTemplate.optional().describe("A JSON body. Each string in it is a template."),
      form: parameters.optional().describe("A form body, with a template for each field."),
      text: template.optional().describe("A text body, as a template."),
    },
    {
      body: 'is not a field; write "json", "form" or "text"',
      ...refuseAll(["url", "uri"], 'is not a field here; write "path", or "uri" beside "request"'),
      ...refuseAll(["result", "when", "undo"], 'belongs beside "request", and not inside it'),
    },
  ).superRefine(checkBody);
}

function checkBody(written: RequestSpec, context: z.core.ParsePayload): void {
  const [first, second] = BODIES.filter((body) => written[body] !== undefined);
  if (second) report(context, [second], `cannot stand beside "${first}"; a request has one body`);
  if (first && written.method === "GET") {
    report(context, [first], 'cannot be sent with GET; put parameters under "query"');
  }
  const typeHeader = Object.keys(written.headers ?? {}).find((name) =>
    /^content-type$/i.test(name),
  );
  if (typeHeader && !first) {
    report(context, ["headers", typeHeader], 'can be set only beside "json", "form" or "text"');
  }
}

function resultNameProblem(name: string): string | undefined {
  if (isTemplate(name)) return 'must be a name; to pick parts, write { NAME: "{% … %}" }';
  if (name === "") return "must not be empty";
  if (!name.includes(".")) return undefined;
  return 'must be one name, with no "."; "result: charge" puts the response at data.charge';
}

const resultName = z
  .string()
  .superRefine((name, context) => report(context, [], resultNameProblem(name)));

interface CallFields {
  readonly when: z.ZodOptional<z.ZodType<string>>;
  readonly request: z.ZodOptional<z.ZodType<RequestSpec>>;
  readonly result: z.ZodOptional<z.ZodType<ResultSpec>>;
}

export function callFieldsWith(variables: readonly string[]): CallFields {
  const resultParts = z
    .record(resultName, jsonTemplateWith([...RESULT_VARIABLES, ...variables]))
    .refine((parts) => Object.keys(parts).length > 0, "must name at least one part");
  return {
    when: expression.optional().describe("An expression. If it is false, no call is made."),
    request: requestWith(variables)
      .optional()
      .describe("Makes the call a plain HTTP request, with no CloudEvent."),
    result: z
      .union([resultName, resultParts])
      .optional()
      .describe("Keeps the response in the event's data: a name, or a template for each name."),
  };
}

export const callFields = callFieldsWith([]);

/** For the mappings that hold a `request`, where its fields land when they lose an indent. */
export const STRAY_REQUEST_FIELDS: Refusals = refuseAll(
  ["method", "path", "query", ...BODIES],
  'is not a field here; put it under "request"',
);

/** Checks the fields against each other, and against the destination that they are for. */
export function checkCall(
  written: CallSpec,
  destination: WrittenDestination,
  context: z.core.ParsePayload,
): void {
  if (new TextEncoder().encode(JSON.stringify(callOf(written))).length > CALL_BYTES) {
    const limit = `the limit of ${CALL_BYTES / KIB} KiB`;
    report(context, [], `has a "when", "request" and "result" that are together over ${limit}`);
  }
  const kind = kindOf(destination);
  if (written.result !== undefined && isMeshKind(kind)) {
    report(context, ["result"], `needs a response, and a ${kind} gives none`);
  }
  const other = written.request && describeIfNotHttp(destination);
  if (other)
    report(context, ["request"], `is for a service that speaks HTTP, and not for ${other}`);
}

function kindOf({ ref }: WrittenDestination): Kind | undefined {
  return typeof ref === "object" ? spellingOf(ref.kind)?.kind : undefined;
}

/** Words for a destination that no `request` can be sent to. */
export function describeIfNotHttp(destination: WrittenDestination): string | undefined {
  const { ref, uri = "" } = destination;
  const kind = kindOf(destination);
  if (kind !== undefined && kind !== "Endpoint") return `a ref to this ${kind}`;
  return ref === undefined && natsSubjectOf(uri) !== undefined ? 'a "nats:" uri' : undefined;
}
