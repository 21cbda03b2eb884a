/** Any text here may be a credential that was put in the wrong place, so no message repeats it. */

import { z } from "zod";
import { quote } from "../../manifest/diagnostics/wording.ts";
import { HEADERS_BYTES } from "../../manifest/limits.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { isSecretName, SECRET_NAME_LENGTH_MAX } from "../../resource/secret-name.ts";
import { KIB } from "../../settings.ts";
import type { HeaderSource } from "./spec.ts";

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

function nameProblem(name: string): string | undefined {
  if (!TOKEN.test(name)) return 'is not a header name; use letters, digits and "-"';
  const reason = RESERVED.find(([names]) => names.test(name))?.[1];
  return reason === undefined ? undefined : `cannot be set: ${reason}`;
}

function secretNameProblem(name: string): string | undefined {
  if (name.startsWith("whsec_")) {
    return "looks like the secret itself; put it in a file in --secrets, and give the file's name";
  }
  if (isSecretName(name)) return undefined;
  return (
    `must be the name of a file in --secrets: at most ${SECRET_NAME_LENGTH_MAX} letters, digits, ` +
    '"-", "_" and ".", not starting with a dot'
  );
}

export const secretName = z
  .string()
  .superRefine((name, context) => report(context, [], secretNameProblem(name)));

const headerName = z
  .string()
  .superRefine((name, context) => report(context, [], nameProblem(name)));

const headerText = z.string().superRefine((text, context) => {
  if (/[^\t -~]/.test(text)) report(context, [], "must be one line of printable ASCII");
});

const fromSecret = mapping({
  secret: secretName.describe("The file in --secrets that holds the value."),
  prefix: headerText.optional().describe('Put before the value, such as "Bearer ".'),
});

const headerSource = z.union([headerText, fromSecret], {
  error: "must be text in quotes, or { secret: NAME }",
});

function writtenLength(source: HeaderSource): number {
  return (typeof source === "string" ? source : source.secret + (source.prefix ?? "")).length;
}

export const headers = z
  .record(headerName, headerSource, { error: 'must be a mapping, as in { X-Shop: "north" }' })
  .superRefine((written, context) => {
    const spellings = new Map<string, string>();
    let bytes = 0;
    for (const [name, source] of Object.entries(written)) {
      bytes += name.length + writtenLength(source);
      const first = spellings.get(name.toLowerCase());
      if (first === undefined) spellings.set(name.toLowerCase(), name);
      else report(context, [name], `is the same header as ${quote(first)}; keep one`);
    }
    if (bytes > HEADERS_BYTES) {
      report(context, [], `is larger than the limit of ${HEADERS_BYTES / KIB} KiB`);
    }
  });
