import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import {
  type AddressInfo,
  createServer as createTcpServer,
  type Server as TcpServer,
} from "node:net";

/** A certificate and its key, as PEM. */
export interface TlsIdentity {
  readonly cert: string;
  readonly key: string;
}

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  readonly tls: TlsIdentity | undefined;
}

/** Room for the largest attributes, so that too many get our 413 rather than Node's 431. */
export const MAX_HEADER_BYTES = 128 * 1024;

/**
 * The options that the gateway needs. They are set before the gateway starts, because a connection
 * keeps the options that it was opened with.
 */
const SERVER_OPTIONS = {
  maxHeaderSize: MAX_HEADER_BYTES,
  headersTimeout: 10_000,
  connectionsCheckingInterval: 1_000,
  /** Puts an end to the upload of a refused body, which is read only to be discarded. */
  requestTimeout: 300_000,
  /** Longer than the minute for which load balancers commonly keep an idle connection. */
  keepAliveTimeout: 72_000,
};

const IDLE_CHECK_MS = 50;

/**
 * An HTTP port whose request handler can be replaced without closing the port or its connections.
 */
export class Listener {
  readonly server: Server;
  readonly port: number;
  /** Servers that accept on the host's other addresses, and pass each connection to `server`. */
  readonly #others: TcpServer[] = [];
  #closed: Promise<void> | undefined;

  private constructor(server: Server) {
    this.server = server;
    this.port = (server.address() as AddressInfo).port;
  }

  static async open(
    { host, port, tls }: ListenOptions,
    answer: RequestListener,
  ): Promise<Listener> {
    const server = tls
      ? createTlsServer({ ...SERVER_OPTIONS, ...tls }, answer)
      : createServer(SERVER_OPTIONS, answer);
    // By default, Node silently drops headers past a certain count, which would lose attributes.
    server.maxHeadersCount = 0;
    await once(server.listen(port, host), "listening");
    const listener = new Listener(server);
    if (host === "localhost") await listener.#addOtherAddresses(host, tls !== undefined);
    return listener;
  }

  /** Every request from now on goes to `answer`, also on the connections that are open. */
  answerWith(answer: RequestListener): void {
    this.server.removeAllListeners("request").on("request", answer);
  }

  /**
   * Closes the port, and gives open requests `drainTimeoutMs` to finish. It is safe to call again.
   */
  close(drainTimeoutMs: number): Promise<void> {
    return (this.#closed ??= this.#drain(drainTimeoutMs));
  }

  async #drain(timeoutMs: number): Promise<void> {
    const { server } = this;
    // A connection that is busy when the server closes would be kept alive after its answer.
    const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
    const deadline = setTimeout(() => server.closeAllConnections(), timeoutMs);
    await Promise.all([server, ...this.#others].map((each) => once(each.close(), "close")));
    clearInterval(idle);
    clearTimeout(deadline);
  }

  /** Clients disagree on whether `localhost` is IPv4 or IPv6, and Node listens on only one. */
  async #addOtherAddresses(host: string, isTls: boolean): Promise<void> {
    const { address: first } = this.server.address() as AddressInfo;
    for (const { address } of await lookup(host, { all: true }).catch(() => [])) {
      if (address === first) continue;
      // These are the options that Node's own HTTP and HTTPS servers accept with.
      const other = createTcpServer({ allowHalfOpen: !isTls, noDelay: true }, (socket) =>
        this.server.emit("connection", socket),
      );
      // Ignore a failure: `localhost` can resolve to `::1` on a machine without IPv6.
      await once(other.listen(this.port, address), "listening").then(
        () => this.#others.push(other),
        () => undefined,
      );
    }
  }
}
