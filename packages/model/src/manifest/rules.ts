import type { EventLimits } from "@millrace/events";
import type { z } from "zod";
import type { Kind, SpecOf } from "../kinds/table.ts";
import type { Manifest } from "../resource/resource.ts";
import type { PlacedDestination } from "./destination/list-destinations.ts";
import type { FieldPath, Finding } from "./diagnostics/finding.ts";
import type { Fields } from "./fields.ts";
import type { Site } from "./normalize/warnings.ts";

/**
 * How the manifests of one kind are read. Each kind has these in the `manifest.ts` of its folder.
 * `Written` is a spec that is valid, but still in whichever form the user chose to write it.
 */
export interface ManifestRules<K extends Kind, Written = unknown> {
  /** The schema of `spec`. `spelling` is the kind as the manifest names it, perhaps an alias. */
  schema(spelling: string): z.ZodType<Written>;
  /** Converts a valid spec to the one form that is stored. It may warn, but cannot fail. */
  normalize(written: Written, site: Site): SpecOf<K>;
  /** Every destination that the spec sends events to. */
  destinations(spec: SpecOf<K>): PlacedDestination[];

  /** URLs that are called but are not part of a destination, with their paths below `spec`. */
  urls?(spec: SpecOf<K>): { readonly path: FieldPath; readonly url: string }[];
  /** The list in `spec` whose length `--max-steps` limits. */
  readonly stepList?: string;
  /** Fields of `spec` that Knative's server fills in. They are dropped from an exported manifest. */
  readonly serverFields?: readonly string[];
  /** Annotations that steer this kind in Knative. They get a warning, since they do nothing here. */
  readonly ignoredAnnotations?: readonly string[];
  /** Advice to add to the error when a required field is missing, by names such as `spec.broker`. */
  readonly adviceIfMissing?: Readonly<Record<string, string>>;
  /** Errors for fields that have no value, where treating them as absent would be a surprise. */
  blankFieldErrors?(document: Fields): Finding[];
  /** Errors for a spec that makes events larger than the mesh accepts. */
  oversizeErrors?(manifest: Manifest<K>, limits: EventLimits): Finding[];
  /** Where a field of the stored form is in the document, if `normalize` may have moved it. */
  writtenPath?(document: Fields, path: FieldPath): FieldPath;
}
