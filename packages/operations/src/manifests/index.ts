export { endpointFor, type Override, withOverrides } from "./endpoint-overrides.ts";
export { manifestPaths, type ManifestSource, readManifestFiles } from "./manifest-files.ts";
export { problemsIn, type Storable } from "./storable.ts";
