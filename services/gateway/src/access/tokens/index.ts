export { entrySchema, type TokenEntry } from "./entries.ts";
export { newToken, sha256Of } from "./secret.ts";
export { TokenFile, TokenFileError } from "./token-file.ts";
