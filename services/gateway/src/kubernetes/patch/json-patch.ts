import { ApiError } from "@millrace/api";
import { equalJson, isObject, MIB } from "@millrace/model";
import { applyPatch, type Operation, Pointer } from "rfc6902";
import { z } from "zod";

const OPERATIONS_MAX = 1_000;
/** Each copy can double the document. */
const COPIED_BYTES_MAX = MIB;

const pointer = z.string().startsWith("/");
const patchSchema = z
  .array(
    z.discriminatedUnion("op", [
      z.object({ op: z.enum(["add", "replace", "test"]), path: pointer, value: z.unknown() }),
      z.object({ op: z.enum(["move", "copy"]), path: pointer, from: pointer }),
      z.object({ op: z.literal("remove"), path: pointer }),
    ]),
  )
  .max(OPERATIONS_MAX);

/** RFC 6902: a list of operations, of which all apply or none. */
export function jsonPatch(target: object, patch: unknown): unknown {
  const document: unknown = JSON.parse(JSON.stringify(target));
  let copiedBytes = 0;
  for (const [index, operation] of operationsIn(patch).entries()) {
    const refusal = (problem: string): ApiError =>
      new ApiError(422, `operation ${index} (${operation.op} ${operation.path}) ${problem}`);

    const problem = problemOf(document, operation);
    if (problem !== undefined) throw refusal(problem);
    if (operation.op === "copy") {
      copiedBytes += JSON.stringify(valueAt(document, operation.from)).length;
      if (copiedBytes > COPIED_BYTES_MAX) throw refusal("takes the patch's copies over 1 MiB");
    }
    const [error] = applyPatch(document, [operation]);
    if (error) throw refusal("names a place that cannot hold a value");
  }
  return document;
}

function operationsIn(patch: unknown): Operation[] {
  const { data, error } = patchSchema.safeParse(patch);
  if (data) return data as Operation[];
  const { path = [], message } = error.issues[0] ?? {};
  const place = path.length > 0 ? ` at ${path.join(".")}` : "";
  throw new ApiError(400, `a JSON patch must be a list of {op, path, ...}${place}: ${message}`);
}

/** The library would also follow inherited names, such as `toString`, out of the document. */
function problemOf(document: unknown, operation: Operation): string | undefined {
  const { op, path } = operation;
  const parent = path.slice(0, path.lastIndexOf("/"));
  const needed = op === "add" || op === "move" || op === "copy" ? parent : path;
  const missing = [needed, ...("from" in operation ? [operation.from] : [])].find(
    (each) => valueAt(document, each) === undefined,
  );
  if (missing !== undefined) return `finds nothing at ${missing}`;
  if (!isObject(valueAt(document, parent))) return `finds no mapping or list at ${parent}`;
  const differs = operation.op === "test" && !equalJson(valueAt(document, path), operation.value);
  return differs ? "finds another value" : undefined;
}

function valueAt(document: unknown, path: string): unknown {
  let value = document;
  for (const name of Pointer.fromJSON(path).tokens.slice(1)) {
    if (!isObject(value) || !Object.prototype.propertyIsEnumerable.call(value, name)) return;
    value = value[name];
  }
  return value;
}
