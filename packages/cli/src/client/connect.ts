import { Client } from "@millrace/api";
import { readClientTokens } from "@millrace/operations";
import type { ClientFlags } from "./flags.ts";
import { sendByNode } from "./node-send.ts";

export function clientOf({ server }: Pick<ClientFlags, "server">): Client {
  return new Client({ server, send: sendByNode, ...readClientTokens() });
}
