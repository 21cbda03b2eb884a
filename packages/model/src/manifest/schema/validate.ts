import { z } from "zod";
import { fieldName, type FieldPath, type Finding, finding } from "../diagnostics/finding.ts";
import { anyOf, describeValue, nearest } from "../diagnostics/wording.ts";
import { fieldsOf, isFields } from "../fields.ts";

type Validation<T> =
  | { readonly kind: "valid"; readonly value: T }
  | { readonly kind: "invalid"; readonly errors: readonly Finding[] };

/** By the names of fields, such as `spec.broker`. */
type Advice = Readonly<Record<string, string>>;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
};

function wrongType(expected: string, input: unknown): string {
  const problem = `must be ${TYPE_NAMES[expected] ?? expected}, not ${describeValue(input)}`;
  if (expected === "string" && (typeof input === "number" || typeof input === "boolean")) {
    return `${problem}; put it in quotes`;
  }
  if (expected === "object" && typeof input === "string" && input.includes("://")) {
    return `${problem}; write it as { uri: "..." }`;
  }
  if (expected === "array" && isFields(input)) return `${problem}; start each item with "- "`;
  return problem;
}

/** For a bare name in the place of a step, or of any other Destination. */
function refHint({ inst, input }: z.core.$ZodRawIssue): string {
  const takesRef = inst instanceof z.ZodObject && "ref" in inst.shape;
  const isName = typeof input === "string" && /^[a-z\d][a-z\d-]{0,62}$/.test(input);
  return takesRef && isName ? `; write it as { ref: ${input} }` : "";
}

function wrongChoice(choices: readonly string[], input: unknown): string {
  const meant = typeof input === "string" ? nearest(input, choices) : undefined;
  const hint = meant === undefined ? "" : `; did you mean "${meant}"?`;
  return `must be ${anyOf(choices)}, not ${describeValue(input)}${hint}`;
}

/** Words the issues for which a schema has no message of its own. */
function problemOf(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is required";
  switch (issue.code) {
    case "invalid_type":
      return wrongType(issue.expected, issue.input) + refHint(issue);
    case "invalid_value":
      return wrongChoice(issue.values.map(String), issue.input);
    case "invalid_union":
      return `must be a name or a mapping, not ${describeValue(issue.input)}`;
    case "too_small":
      return "must not be empty";
    case "too_big":
      return issue.origin === "array"
        ? `has more than the limit of ${issue.maximum} items`
        : `is longer than the limit of ${issue.maximum} characters`;
    default:
      return "is not valid";
  }
}

interface Problem {
  readonly path: FieldPath;
  readonly text: string;
  /** The field is required, and was not written. */
  readonly isMissing?: boolean;
  /** The field that an unknown one seems to be a misspelling of. */
  readonly meant?: FieldPath;
  readonly offset?: number;
}

function isOfAnotherType(issue: z.core.$ZodIssue): boolean {
  return issue.code === "invalid_type" && issue.path.length === 0;
}

function problemsOf(issue: z.core.$ZodIssue, parent: FieldPath): Problem[] {
  const segments = issue.path.map((key) => (typeof key === "number" ? key : String(key)));
  const path = [...parent, ...segments];
  if (issue.code === "invalid_key") return issue.issues.flatMap((each) => problemsOf(each, path));
  if (issue.code === "invalid_union") {
    const chosen = issue.errors.find((option) => !option.some(isOfAnotherType));
    if (chosen !== undefined) return chosen.flatMap((each) => problemsOf(each, path));
  }
  const { meant, offset } = issue.code === "custom" ? fieldsOf(issue.params) : fieldsOf({});
  if (typeof offset === "number") return [{ path, text: issue.message, offset }];
  if (typeof meant !== "string")
    return [{ path, text: issue.message, isMissing: issue.input === undefined }];
  return [{ path, text: issue.message, meant: [...path.slice(0, -1), meant] }];
}

/** One finding for each mistake: a misspelt field is not also reported as missing. */
function findingsOf(problems: readonly Problem[], adviceIfMissing: Advice): Finding[] {
  const misspelt = new Set(problems.flatMap(({ meant }) => (meant ? [fieldName(meant)] : [])));
  const byField = new Map<string, Finding>();
  for (const { path, text, isMissing, offset } of problems) {
    const field = fieldName(path);
    if (byField.has(field) || (isMissing && misspelt.has(field))) continue;
    const advice = isMissing ? adviceIfMissing[field] : undefined;
    const found = finding(path, advice === undefined ? text : `${text}; ${advice}`);
    byField.set(field, offset === undefined ? found : { ...found, offset });
  }
  return [...byField.values()];
}

export function validate<T>(
  schema: z.ZodType<T>,
  value: unknown,
  adviceIfMissing: Advice = {},
): Validation<T> {
  const result = schema.safeParse(value, { error: problemOf, reportInput: true });
  if (result.success) return { kind: "valid", value: result.data };
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue, []));
  return { kind: "invalid", errors: findingsOf(problems, adviceIfMissing) };
}
