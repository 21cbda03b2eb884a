import { z } from "zod";
import { rulesOf } from "../../kinds/manifest-table.ts";
import { isChildKind } from "../../kinds/roles.ts";
import type { KindSpelling } from "../../kinds/spellings.ts";
import { mapping } from "./mapping.ts";
import { childlikeMetadata, metadata, type WrittenMetadata } from "./metadata.ts";

/** A valid manifest, still in whichever form the user chose. Its kind's rules know the spec's type. */
export interface WrittenManifest {
  readonly metadata: WrittenMetadata;
  readonly spec: unknown;
}

function schemaFor({ kind, spelling }: KindSpelling): z.ZodType<WrittenManifest> {
  return mapping({
    apiVersion: z.string().describe("The kind's group, at v1."),
    kind: z.literal(spelling),
    metadata: isChildKind(kind) ? childlikeMetadata : metadata,
    spec: rulesOf(kind).schema(spelling),
  });
}

const schemas = new Map<string, z.ZodType<WrittenManifest>>();

/** Built on first use, since most commands read one or two kinds, or none. */
export function manifestSchema(spelling: KindSpelling): z.ZodType<WrittenManifest> {
  const schema = schemas.get(spelling.spelling) ?? schemaFor(spelling);
  schemas.set(spelling.spelling, schema);
  return schema;
}
