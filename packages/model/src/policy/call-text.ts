import { code, type Detail, onOneLine } from "../text/details.ts";
import { shorten } from "../text/text.ts";
import { type CallSpec, operationOf, type RequestSpec, type ResultSpec } from "./call.ts";
import type { Statuses } from "./spec.ts";

/** A call may be 64 KiB. Screens show its outline, and `get -o yaml` has all of it. */
const LINE_LENGTH = 200;
const PARTS_SHOWN = 8;

export function describeCall({ when, request, result }: CallSpec): Detail[] {
  return [
    ...code("when", when && brief(when)),
    ...code("request", request && requestLines(request).map(brief)),
    ...code("result", result && resultLines(result).map(brief)),
  ];
}

/** Such as `retry 401; fail 404, 410`. */
export function describeStatuses(statuses: Statuses): string {
  const lists = (["retry", "fail", "succeed"] as const).flatMap((meaning) =>
    statuses[meaning]?.length ? `${meaning} ${statuses[meaning].join(", ")}` : [],
  );
  return lists.join("; ") || "as usual";
}

function requestLines(request: RequestSpec): string[] {
  const { query, headers, json, form, text } = request;
  const parts = {
    query: pairsText(query),
    // Names only: a header's plain value may be as private as a secret.
    headers: Object.keys(headers ?? {}).join(", "),
    json: JSON.stringify(json),
    form: pairsText(form),
    text: JSON.stringify(text),
  };
  const given = Object.entries(parts).flatMap(([name, part]) => (part ? `${name}: ${part}` : []));
  return [operationOf({ request }) ?? "", ...given];
}

function pairsText(pairs: Readonly<Record<string, string>> = {}): string {
  return Object.entries(pairs)
    .map(([name, value]) => `${name}=${value}`)
    .join(", ");
}

function resultLines(result: ResultSpec): string[] {
  if (typeof result === "string") return [`data.${result}`];
  const lines = Object.entries(result).map(
    ([name, part]) => `data.${name} = ${typeof part === "string" ? part : JSON.stringify(part)}`,
  );
  const more = lines.length - PARTS_SHOWN;
  return more > 0 ? [...lines.slice(0, PARTS_SHOWN), `and ${more} more`] : lines;
}

function brief(text: string): string {
  return shorten(onOneLine(text), LINE_LENGTH);
}
