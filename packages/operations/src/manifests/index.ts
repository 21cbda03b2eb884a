export { endpointFor, type Override, withOverrides } from "./endpoint-overrides.ts";
export { type ManifestSource, manifestPaths, readManifestFiles } from "./manifest-files.ts";
export { problemsIn, type Storable } from "./storable.ts";
export {
  idleBrokersInFiles,
  idleBrokersInMesh,
  type Preview,
  previewApply,
  strictFailure,
  unresolvedInFiles,
} from "./warnings.ts";
