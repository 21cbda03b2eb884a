export { type Conversion, convertManifest } from "./convert.ts";
export type { LocatedManifest } from "./cross-check.ts";
export { endpointsUsedBy, ownSubjectErrors } from "./destinations.ts";
export { type Diagnostic, formatDiagnostic, type Place } from "./diagnostic.ts";
export type { FieldPath, Finding } from "./finding.ts";
export { type ManifestFile, readManifests } from "./read.ts";
