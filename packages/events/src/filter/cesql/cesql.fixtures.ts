import { CORE } from "../../events.fixtures.ts";
import { compileCesql } from "./cesql.ts";

/** A syntax error is reported as the conformance kit names it. */
export function evaluate(source: string, attributes: object = CORE) {
  const compiled = compileCesql(source);
  if (compiled.kind === "refused") return { value: false, error: "parse" };
  return compiled.evaluate(new Map(Object.entries(attributes)));
}
