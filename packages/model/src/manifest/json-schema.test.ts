import { expect, test } from "vitest";
import { z } from "zod";
import { editorSchema, namedSchemas } from "./json-schema.ts";

const tree = z.object({
  get children() {
    return z.array(tree);
  },
});

test.each(["draft-7", "openapi-3.0"] as const)("in %s, recursion stays resolvable", (target) => {
  for (const schema of [tree, z.object({ tree })]) {
    const schemas = namedSchemas("Kind", schema, { target, home: "#/home/" });
    const refs = [...JSON.stringify(schemas).matchAll(/"\$ref":"(.*?)"/g)].map(([, ref]) => ref);
    const recursive = Object.keys(schemas).filter((name) => schemas[name]?.properties?.children);

    expect([...new Set(refs)]).toEqual(recursive.map((name) => `#/home/${name}`));
    expect(recursive).toEqual([expect.stringMatching(/^Kind/)]);
  }
});

test("a Trigger's filter has a name of its own, which kubectl explain shows", () => {
  const definitions = editorSchema().definitions as object;

  expect(Object.keys(definitions).filter((name) => name.includes("."))).toEqual([
    "Sequence.Filter",
    "Trigger.Filter",
  ]);
  expect(definitions["Trigger.Filter"]).toMatchObject({ additionalProperties: false });
  expect(definitions["Trigger.Filter"]).not.toHaveProperty("id");
});
