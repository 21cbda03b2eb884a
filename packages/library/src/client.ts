/* Files in this folder are public: what they export must keep working in every later release. */

import type { Client, ClientOptions } from "./client-types.ts";
import { clientOver } from "./remote/client.ts";
import { Gateway } from "./remote/gateway.ts";
import { checkNodeVersion } from "./remote/node-version.ts";

export type * from "./client-types.ts";
export * from "./errors.ts";

/** A client of one gateway, in one namespace. It holds nothing open, so it needs no closing. */
export function createClient(options: ClientOptions = {}): Client {
  checkNodeVersion();
  return clientOver(new Gateway(options));
}
