import { quote } from "../diagnostics/wording.ts";

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

const RESERVED: readonly (readonly [names: RegExp, reason: string])[] = [
  [
    /^(?:host|transfer-encoding|connection|keep-alive|te|trailer|upgrade|expect|proxy-connection)$/i,
    "it belongs to the connection",
  ],
  [/^(?:content|ce)-/i, "it describes the event"],
  [/^webhook-(?:id|timestamp|signature)$/i, "signingSecret sets it"],
  [/^(?:idempotency-key|prefer|kn-namespace|traceparent|tracestate)$/i, "each call has its own"],
  [/^(?:nats|millrace)-/i, "its prefix is reserved"],
];

export function headerSpellingProblem(name: string): string | undefined {
  return TOKEN.test(name) ? undefined : 'is not a header name; use letters, digits and "-"';
}

/** For a header that a manifest adds to calls. */
export function headerNameProblem(name: string): string | undefined {
  const reason = RESERVED.find(([names]) => names.test(name))?.[1];
  return headerSpellingProblem(name) ?? (reason && `cannot be set: ${reason}`);
}

export function headerTextProblem(text: string): string | undefined {
  return /[^\t -~]/.test(text) ? "must be one line of printable ASCII" : undefined;
}

/** Each name that repeats an earlier one in another case, with what is wrong with it. */
export function repeatedHeaders(names: readonly string[]): [name: string, problem: string][] {
  const spellings = new Map<string, string>();
  return names.flatMap((name) => {
    const first = spellings.get(name.toLowerCase());
    if (first !== undefined) return [[name, `is the same header as ${quote(first)}; keep one`]];
    spellings.set(name.toLowerCase(), name);
    return [];
  });
}
