import type { ServerResponse } from "node:http";
import { ApiError } from "@millrace/api";
import { interrupt } from "../http/lines.ts";
import type { Identified } from "./identify.ts";
import { covers } from "./rights.ts";
import type { TokenFile } from "./tokens/token-file.ts";

/** A watch or a tail is checked only when it starts, so an edit of the tokens must end it. */
export class OpenRequests {
  readonly #tokens: TokenFile;
  readonly #open = new Map<ServerResponse, Identified>();

  constructor(tokens: TokenFile) {
    this.#tokens = tokens;
    tokens.on("change", () => this.#endRevoked());
  }

  add(response: ServerResponse, identified: Identified): void {
    if (response.destroyed) return;
    this.#open.set(response, identified);
    response.once("close", () => this.#open.delete(response));
  }

  #endRevoked(): void {
    for (const [response, { caller, sha256 }] of this.#open) {
      const now = this.#tokens.callerWith(sha256);
      if (now !== undefined && covers(now, caller)) continue;
      const failure = now
        ? new ApiError(403, `the token ${caller.name} has lost some of its rights; try again`)
        : new ApiError(401, `the token ${caller.name} was removed`);
      this.#open.delete(response);
      interrupt(response, failure);
    }
  }
}
