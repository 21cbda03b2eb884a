/** Connects to NATS in whichever way its TLS is set up, and checks each server's own name. */

import { checkServerIdentity, type ConnectionOptions } from "node:tls";
import { connect, type NatsConnection, type NodeConnectionOptions } from "@nats-io/transport-node";

export interface NatsTls {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** nats.js passes all of these on to Node, although its types do not list `checkServerIdentity`. */
type CheckedTls = NatsTls &
  Pick<ConnectionOptions, "checkServerIdentity"> & { readonly handshakeFirst: boolean };

type Options = NodeConnectionOptions & { readonly servers: string[] };

/** OpenSSL's errors for a server that answers in plain text. They differ between its versions. */
const NOT_TLS: readonly unknown[] = [
  "ERR_SSL_WRONG_VERSION_NUMBER",
  "ERR_SSL_PACKET_LENGTH_TOO_LONG",
];

function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

function hostOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, "");
}

/**
 * Connects, and checks the certificate against the name that was dialled. nats.js does not tell
 * Node that name, so Node would check for "localhost". The `reconnectToServer` hook is the only
 * place that shows which server is dialled next.
 */
function connectChecked(
  options: Options,
  tls: NatsTls,
  handshakeFirst: boolean,
): Promise<NatsConnection> {
  let names: readonly string[] = [];
  const checked: CheckedTls = {
    ...tls,
    handshakeFirst,
    checkServerIdentity(_assumed, certificate) {
      const mismatches = names.map((name) => checkServerIdentity(name, certificate));
      if (mismatches.includes(undefined)) return undefined;
      return mismatches[0] ?? new Error("it is not known which NATS server was dialled");
    },
  };
  return connect({
    ...options,
    tls: checked,
    reconnectToServer([next]) {
      // A cluster announces its nodes by address, while their certificates often hold only the
      // name under which the cluster was given.
      const given = next?.gossiped ? options.servers.map(hostOf) : [];
      names = next === undefined ? [] : [next.hostname, ...given];
      // `null` leaves the choice of server to nats.js, which takes the first in the list.
      return null;
    },
  });
}

/**
 * Most servers send their `INFO` in plain text and then start TLS. A server with `handshake_first`
 * sends nothing before the handshake, so the only way to recognize one is to try both orders.
 */
async function connectInEitherOrder(options: Options, tls: NatsTls): Promise<NatsConnection> {
  try {
    return await connectChecked(options, tls, false);
  } catch (greetingFirst) {
    return connectChecked(options, tls, true).catch((handshakeFirst: unknown) => {
      throw NOT_TLS.includes(codeOf(handshakeFirst)) ? greetingFirst : handshakeFirst;
    });
  }
}

/** With `tls`, a server that does not offer it is refused. Without, the server decides. */
export async function connectWithTls(
  options: Options,
  tls: NatsTls | undefined,
): Promise<NatsConnection> {
  if (tls !== undefined) return connectInEitherOrder(options, tls);
  try {
    return await connect(options);
  } catch (error) {
    // The server has asked for TLS, and nats.js may have checked the certificate for the wrong
    // name.
    if (codeOf(error) !== "ERR_TLS_CERT_ALTNAME_INVALID") throw error;
    return connectChecked(options, {}, false);
  }
}
