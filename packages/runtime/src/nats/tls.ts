/** Connects to NATS in whichever way its TLS is set up, and checks each server's own name. */

import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import { connect, type NatsConnection, type NodeConnectionOptions } from "@nats-io/transport-node";

export interface NatsTls {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** The client hands all of these to Node, though its types do not list the check. */
type CheckedTls = NatsTls &
  Pick<ConnectionOptions, "checkServerIdentity"> & { readonly handshakeFirst: boolean };

type Options = NodeConnectionOptions & { readonly servers: string[] };

/** What OpenSSL makes of a greeting in plain text, which differs between its versions. */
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
 * The client does not tell Node which address it has dialled, so Node would check the name
 * "localhost". The hook that may choose the next server is the one place where that can be seen.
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
      // This leaves the choice to the client, whose own is the first in the list.
      return null;
    },
  });
}

/**
 * Most servers greet in plain text and then start TLS. One with `handshake_first` says nothing until
 * the handshake is done, so it cannot tell us that, and is found by trying.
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
    // The server has asked for TLS, and the client may have checked the wrong name.
    if (codeOf(error) !== "ERR_TLS_CERT_ALTNAME_INVALID") throw error;
    return connectChecked(options, {}, false);
  }
}
