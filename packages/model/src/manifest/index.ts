export { type Conversion, convertManifest } from "./convert.ts";
export { idleBrokers, type LocatedManifest } from "./cross-check.ts";
export { endpointsUsedBy, ownSubjectErrors } from "./destinations.ts";
export { type Diagnostic, formatDiagnostic, type Place } from "./diagnostic.ts";
export { type FieldPath, type Finding, fieldName } from "./finding.ts";
export * from "./json-schema.ts";
export { type ManifestFile, readManifests } from "./read.ts";
export { oversizeErrors } from "./ping.ts";
