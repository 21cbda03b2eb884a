import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isScalar, parseDocument, visit } from "yaml";
import { CORE } from "../../events.fixtures.ts";
import { evaluate } from "./cesql.fixtures.ts";

/** The folder cesql/cesql_tck of github.com/cloudevents/spec, at c2845a4. */
const KIT = process.env.MILLRACE_CESQL_TCK;

function readCases(folder: string, file: string) {
  const document = parseDocument(readFileSync(join(folder, file), "utf8"));
  // To YAML, expressions such as TRUE and -10 are not text.
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "expression" && isScalar(value)) {
        value.value = value.source;
      }
    },
  });
  return document.toJS().tests.map((row) => ({ file, ...row }));
}

const cases = KIT
  ? readdirSync(KIT)
      .filter((file) => file.endsWith(".yaml"))
      .flatMap((file) => readCases(KIT, file))
  : [];

describe.skipIf(!KIT)("the CESQL conformance kit, in the folder MILLRACE_CESQL_TCK", () => {
  test("has all of its cases", () => {
    expect(cases).toHaveLength(275);
  });

  test.for(cases)("$file: $name", ({ expression, event, eventOverrides, result, error }) => {
    const outcome = evaluate(expression, { ...(event ?? CORE), ...eventOverrides });

    expect(outcome).toEqual({ value: result ?? false, error });
  });
});
