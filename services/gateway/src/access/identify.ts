import { ApiError, type Caller } from "@millrace/api";
import { sha256Of } from "./tokens/secret.ts";
import type { TokenFile } from "./tokens/token-file.ts";

export interface Identified {
  readonly caller: Caller;
  readonly sha256: string;
}

/** Throws 401 unless `token` is one of the gateway's. */
export function identify(tokens: TokenFile, token: string | undefined): Identified {
  if (token === undefined) throw new ApiError(401, "this needs a bearer token; set MILLRACE_TOKEN");
  const sha256 = sha256Of(token);
  const caller = tokens.callerWith(sha256);
  if (caller !== undefined) return { caller, sha256 };
  throw new ApiError(401, "the server does not know this bearer token; check MILLRACE_TOKEN");
}
