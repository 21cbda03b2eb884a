/** Any text here may be a credential that was put in the wrong place, so no message repeats it. */

import { z } from "zod";
import { HEADERS_BYTES } from "../../manifest/limits.ts";
import {
  headerNameProblem,
  headerTextProblem,
  repeatedHeaders,
} from "../../manifest/schema/header-name.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { secretName } from "../../manifest/schema/secret.ts";
import { KIB } from "../../settings.ts";
import type { HeaderSource } from "./spec.ts";

const headerName = z
  .string()
  .superRefine((name, context) => report(context, [], headerNameProblem(name)));

const headerText = z
  .string()
  .superRefine((text, context) => report(context, [], headerTextProblem(text)));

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
    for (const [name, problem] of repeatedHeaders(Object.keys(written))) {
      report(context, [name], problem);
    }
    const bytes = Object.entries(written).reduce(
      (sum, [name, source]) => sum + name.length + writtenLength(source),
      0,
    );
    if (bytes > HEADERS_BYTES) {
      report(context, [], `is larger than the limit of ${HEADERS_BYTES / KIB} KiB`);
    }
  });
