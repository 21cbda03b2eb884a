import { SHARED_GROUPS } from "../kinds/api-groups.ts";
import { successorOf } from "../kinds/foreign/retired.ts";
import { apiVersionOf, KIND_SPELLINGS, type KindSpelling } from "../kinds/spellings.ts";
import { apiVersionProblem, groupOf, spellingOf } from "./api-version.ts";
import { type Finding, finding } from "./diagnostics/finding.ts";
import { describeValue, nearest, quote, suggest } from "./diagnostics/wording.ts";
import { type Fields, isAbsent } from "./fields.ts";

type Identity =
  | { readonly kind: "ours"; readonly spelling: KindSpelling }
  | { readonly kind: "foreign"; readonly spelling: string }
  | { readonly kind: "invalid"; readonly error: Finding };

export const API_VERSION = /^(?:[a-z\d.-]{1,253}\/)?[a-z\d]{1,63}$/i;
export const KIND = /^[a-z][a-z\d-]{0,62}$/i;

function invalid(field: string, problem: string): Identity {
  return { kind: "invalid", error: finding([field], problem) };
}

function malformed(document: Fields, field: string, example: string): Identity {
  const value = document[field];
  if (!isAbsent(value)) {
    return invalid(field, `must be like "${example}", not ${describeValue(value)}`);
  }
  const names = Object.keys(document);
  // A stray character or comment before a name becomes part of it.
  const misspelt = nearest(field, names) ?? names.find((name) => name.includes(field));
  if (misspelt === undefined || misspelt === field) {
    return invalid(field, `is required, as in "${field}: ${example}"`);
  }
  return invalid(misspelt, `is not a field; did you mean "${field}"?`);
}

/** A typing mistake must not pass for somebody else's kind, which would be skipped. */
function identifyUnknown(kind: string, group: string): Identity {
  const successor = successorOf(kind, group);
  if (successor !== undefined)
    return invalid("kind", `"${kind}" is retired; it is now ${successor}`);
  const choices = SHARED_GROUPS.includes(group)
    ? KIND_SPELLINGS.filter(({ spelling }) => isNearMiss(kind, spelling))
    : KIND_SPELLINGS.filter((known) => known.group === group);
  if (choices.length === 0) return { kind: "foreign", spelling: kind };
  const advice = suggest(
    kind,
    choices.map(({ spelling }) => spelling),
  );
  return invalid("kind", `${quote(kind)} is not a kind of ${group}; ${advice}`);
}

/** The first letter tells PingSorce from real kinds such as GitSource. */
export function isNearMiss(kind: string, name: string): boolean {
  return kind[0]?.toUpperCase() === name[0] && nearest(kind, [name]) !== undefined;
}

/** Other projects, such as TriggerMesh, have a WebhookSource too, and files may hold theirs. */
function isNamesake({ kind }: KindSpelling, group: string): boolean {
  const isOurGroup = KIND_SPELLINGS.some((known) => known.group === group);
  return (
    kind === "WebhookSource" && group.includes(".") && !isOurGroup && !group.startsWith("millrace.")
  );
}

/** Decides from `apiVersion` and `kind` whose document this is. */
export function identify(document: Fields): Identity {
  const { apiVersion, kind } = document;
  if (typeof kind !== "string" || !KIND.test(kind)) return malformed(document, "kind", "Sequence");

  const spelling = spellingOf(kind);
  if (typeof apiVersion !== "string" || !API_VERSION.test(apiVersion)) {
    return malformed(document, "apiVersion", apiVersionOf(spelling?.kind ?? "Sequence"));
  }
  if (spelling === undefined) return identifyUnknown(kind, groupOf(apiVersion));

  if (isNamesake(spelling, groupOf(apiVersion))) return { kind: "foreign", spelling: kind };

  const problem = apiVersionProblem(apiVersion, spelling);
  return problem === undefined ? { kind: "ours", spelling } : invalid("apiVersion", problem);
}
