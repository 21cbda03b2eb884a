/** JSON Schemas for editors and kubectl, made from the schemas that validate manifests. */

import { z } from "zod";
import { versionsOf } from "../kinds/api-groups.ts";
import { KIND_SPELLINGS, type KindSpelling } from "../kinds/spellings.ts";
import { manifestSchema } from "./schema/manifest.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
export type NamedSchemas = Readonly<Record<string, JsonSchema>>;

export interface Dialect {
  readonly target: "draft-7" | "openapi-3.0";
  /** Where the document keeps its named schemas, such as `#/definitions/`. */
  readonly home: string;
  readonly adjust?: (schema: z.core.JSONSchema.BaseSchema) => void;
}

/** `schema` under `name`, and each recursive part under a name that starts with it. */
export function namedSchemas(name: string, schema: z.ZodType, dialect: Dialect): NamedSchemas {
  const { target, home, adjust } = dialect;
  const generated = z.toJSONSchema(schema, {
    target,
    io: "input",
    override: ({ jsonSchema }) => adjust?.(jsonSchema),
  });
  const rehome = (key: string, value: unknown): unknown =>
    key === "$ref" && typeof value === "string"
      ? home + value.replace(/^#(\/definitions\/)?/, (_all, part) => (part ? `${name}.` : name))
      : value;
  const { $schema: _dialect, definitions, ...root } = JSON.parse(JSON.stringify(generated, rehome));
  const parts = Object.entries(definitions ?? {}).map(([part, each]) => [`${name}.${part}`, each]);
  return { [name]: root, ...Object.fromEntries(parts) };
}

/** One kind's manifest, under `name`. */
export function manifestJsonSchemas(
  name: string,
  spelling: KindSpelling,
  dialect: Dialect,
): NamedSchemas {
  const schemas = namedSchemas(name, manifestSchema(spelling), dialect);
  const { properties, required = [], ...root } = schemas[name] ?? {};
  const { apiVersion, spec } = properties as NamedSchemas;
  const versions = versionsOf(spelling.group).map((version) => `${spelling.group}/${version}`);

  // These two rules are applied before validation, so its schemas do not hold them.
  const manifest = {
    ...root,
    properties: { ...properties, apiVersion: { ...apiVersion, enum: versions } },
    required: required.filter((field) => field !== "spec" || spec?.required?.length),
  };
  return { ...schemas, [name]: manifest };
}

/** Covers every kind. Other kinds pass, as `apply` skips them. */
export function editorSchema(): JsonSchema {
  const dialect: Dialect = { target: "draft-7", home: "#/definitions/", adjust: allowEmpty };
  const definitions = KIND_SPELLINGS.flatMap((each) =>
    Object.entries(manifestJsonSchemas(each.spelling, each, dialect)),
  );
  const apiVersions = new Set(KIND_SPELLINGS.map(({ group, version }) => `${group}/${version}`));
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Millrace manifest",
    type: "object",
    required: ["apiVersion", "kind"],
    properties: {
      apiVersion: { type: "string", examples: [...apiVersions] },
      kind: { type: "string", examples: KIND_SPELLINGS.map(({ spelling }) => spelling) },
    },
    // With `oneOf`, an editor would report a mistake against every kind at once.
    allOf: KIND_SPELLINGS.map(({ spelling }) => ({
      if: { properties: { kind: { const: spelling } }, required: ["kind"] },
      // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
      then: { $ref: dialect.home + spelling },
    })),
    definitions: Object.fromEntries(definitions),
  };
}

/** YAML reads a mapping with nothing under it, such as a Channel's `spec:`, as null. */
function allowEmpty(schema: z.core.JSONSchema.BaseSchema): void {
  if (schema.type !== "object" || schema.required?.length) return;
  Object.assign(schema, { type: ["object", "null"] });
}
