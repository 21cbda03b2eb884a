export { type Conversion, convertManifest } from "./convert.ts";
export { idleBrokers, type LocatedManifest } from "./cross-check.ts";
export { endpointsUsedBy, ownSubjectErrors } from "./destination/usage.ts";
export { type Diagnostic, formatDiagnostic, type Place } from "./diagnostics/diagnostic.ts";
export { type FieldPath, type Finding, fieldName } from "./diagnostics/finding.ts";
export { isFields } from "./fields.ts";
export * from "./json-schema.ts";
export { type ManifestFile, readManifests } from "./read.ts";
export { oversizeErrors } from "../kinds/ping-source/event-size.ts";
