import { isNamed } from "@millrace/events";
import type { Target } from "@millrace/model";
import type { Dispatcher } from "undici";
import { type AgentPair, Agents } from "./agents.ts";
import { type Call, type CallResult, withPathAndQuery } from "./call.ts";
import { Exchange } from "./exchange.ts";

type HttpTarget = Target & { kind: "http" };

export interface HttpOptions {
  readonly userAgent: string;
  /** A URL, perhaps with a password. Hosts in `NO_PROXY` are called directly. */
  readonly proxy?: string;
}

/** What a target's URL comes to, worked out once for each policy. */
interface Origin extends AgentPair {
  readonly origin: string;
  readonly path: string;
}

const USER_AGENT = "user-agent";

/** Sends requests over kept-alive connections, and never follows a redirect. */
export class HttpCaller {
  readonly #userAgent: string;
  readonly #agents: Agents;
  readonly #origins = new WeakMap<HttpTarget, Origin>();

  constructor({ userAgent, proxy }: HttpOptions) {
    this.#userAgent = userAgent;
    this.#agents = new Agents(proxy);
  }

  /** Uses `dispatch` because `fetch` would cost four fifths of the throughput. */
  send(target: HttpTarget, call: Call): Promise<CallResult> {
    return new Promise((resolve) => {
      const {
        pooled,
        fresh,
        origin,
        path: ownPath,
      } = this.#origins.get(target) ?? this.#resolve(target, call.timeoutMs);
      const method = call.plain?.method ?? "POST";
      const path = call.plain ? withPathAndQuery(ownPath, call.plain) : ownPath;
      const send = (agent: Dispatcher): void => {
        const headers = this.#headersOf(call);
        agent.dispatch({ origin, path, method, headers, body: call.message.body }, exchange);
      };
      // The pool's other idle connections may be just as stale, so a repeat takes none of them.
      const exchange = new Exchange(call, resolve, () => send(fresh));
      send(pooled);
    });
  }

  /** Breaks off any call that is still under way. */
  close(): Promise<void> {
    return this.#agents.destroy();
  }

  /** undici takes names and values in one flat list. */
  #headersOf({ message }: Call): string[] {
    const headers: string[] = [];
    let hasUserAgent = false;
    for (const header of message.headers) {
      headers.push(header[0], header[1]);
      hasUserAgent ||= isNamed(header, USER_AGENT);
    }
    if (!hasUserAgent) headers.push(USER_AGENT, this.#userAgent);
    return headers;
  }

  #resolve(target: HttpTarget, timeoutMs: number): Origin {
    const { origin, pathname, search } = new URL(target.url);
    const agents = this.#agents.get(target.caCerts, timeoutMs);
    const resolved = { ...agents, origin, path: pathname + search };
    this.#origins.set(target, resolved);
    return resolved;
  }
}
