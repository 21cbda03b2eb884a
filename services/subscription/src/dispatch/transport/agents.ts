import { readFileSync } from "node:fs";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { LONGEST_TIMER_MS } from "@millrace/model";
import { Agent, type Dispatcher, EnvHttpProxyAgent, Pool } from "undici";

/** The two ways to reach a service under one trust and one timeout. */
export interface AgentPair {
  /** Keeps connections open, and uses them again. */
  readonly pooled: Dispatcher;
  /** Opens a new connection for each request. */
  readonly fresh: Dispatcher;
}

const POOL_OPTIONS = {
  // One timer of our own covers the whole attempt.
  headersTimeout: 0,
  bodyTimeout: 0,
  /** Room for the largest attributes, which Node's default of 16 KiB is not. */
  maxHeaderSize: 128 * 1024,
};

/** undici's timer is coarse, and must not end a slow connect before the policy's timeout does. */
const CONNECT_GRACE_MS = 1_000;

/** Makes and keeps undici's agents, which own the connections. */
export class Agents {
  readonly #proxy: string | undefined;
  /** By `CACerts` too, so that a connection made under one trust is never used under another. */
  readonly #pairs = new Map<string, AgentPair>();

  constructor(proxy: string | undefined) {
    this.#proxy = proxy;
  }

  get(caCerts: string | undefined, timeoutMs: number): AgentPair {
    const key = `${timeoutMs} ${caCerts ?? ""}`;
    let pair = this.#pairs.get(key);
    if (pair === undefined) {
      const connect = {
        timeout: Math.min(timeoutMs + CONNECT_GRACE_MS, LONGEST_TIMER_MS),
        ...(caCerts !== undefined && { secureContext: trusting(caCerts) }),
      };
      pair = { pooled: this.#create(connect, 1), fresh: this.#create(connect, 0) };
      this.#pairs.set(key, pair);
    }
    return pair;
  }

  /** Breaks off any call that is still under way. */
  async destroy(): Promise<void> {
    const agents = [...this.#pairs.values()].flatMap(({ pooled, fresh }) => [pooled, fresh]);
    await Promise.all(agents.map((agent) => agent.destroy()));
  }

  /** A `pipelining` of 0 is how undici is told to keep no connection open. */
  #create(
    connect: { timeout: number; secureContext?: SecureContext },
    pipelining: 0 | 1,
  ): Dispatcher {
    // A proxy agent passes its own options on to only some of its pools, and a factory reaches all.
    const factory = (origin: string | URL, options: object): Pool =>
      new Pool(origin, { ...options, ...POOL_OPTIONS, pipelining });
    if (this.#proxy === undefined) return new Agent({ connect, factory });
    return new EnvHttpProxyAgent({
      connect,
      factory,
      httpProxy: this.#proxy,
      httpsProxy: this.#proxy,
      // A proxy that never answers the request for a tunnel is a connect that takes too long.
      clientFactory: (origin, options) =>
        new Pool(origin, { ...options, headersTimeout: connect.timeout }),
      proxyTls: { timeout: connect.timeout },
      // Most proxies refuse a tunnel to a port other than 443, so plain HTTP goes without one.
      proxyTunnel: false,
    });
  }
}

/** Naming any authority replaces all those that Node trusts, so they are named again. */
function trusting(caCerts: string): SecureContext {
  return createSecureContext({ ca: [...rootCertificates, ...extraAuthorities(), caCerts] });
}

function extraAuthorities(): string[] {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return file ? [readFileSync(file, "utf8")] : [];
  } catch {
    // Node has warned of this file when it started, and has gone on without it.
    return [];
  }
}
