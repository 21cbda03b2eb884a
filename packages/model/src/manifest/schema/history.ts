import { isDataPath } from "@millrace/events";
import { z } from "zod";
import { quote } from "../diagnostics/wording.ts";
import { duration } from "./delivery.ts";
import { mapping, report } from "./mapping.ts";

const INDEX_PATHS_MAX = 8;
const PATH_LENGTH_MAX = 256;

function pathProblem(path: string): string | undefined {
  if (path === "id" || path === "subject") return `is always indexed; leave ${quote(path)} out`;
  if (isDataPath(path) && !/\s|\{%/.test(path)) return undefined;
  return `must be a path in the data, such as data.order.id, not ${quote(path)}`;
}

const path = z
  .string()
  .max(PATH_LENGTH_MAX)
  .superRefine((text, context) => report(context, [], pathProblem(text)));

/** Zero needs no unit, as for `--history`. */
const keep = z.preprocess((value) => (value === 0 || value === "0" ? "0s" : value), duration);

export const history = mapping({
  keep: keep.optional().describe("How long delivered events are kept. It overrides --history."),
  index: z
    .array(path)
    .max(INDEX_PATHS_MAX)
    .optional()
    .describe("Paths that can be looked up quickly, such as data.order."),
})
  .optional()
  .describe("What is kept of delivered events.");
