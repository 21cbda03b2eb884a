import { Client, type Scope, type Tokens } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import {
  awaitEffect,
  DEFAULT_SERVER,
  readDnsLabel,
  readHttpUrl,
  readScope,
  readTarget,
  readToken,
} from "@millrace/operations";
import type { ClientOptions } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { checkKeys, readOption } from "./arguments.ts";
import { publicError } from "./failure.ts";

/** The gateway that a client talks to, and the namespace in which it looks up names. */
export class Gateway {
  readonly server: string;
  readonly namespace: string;
  readonly api: Client;
  readonly #tokens: Tokens;

  constructor(options: ClientOptions) {
    checkKeys(options, ["server", "namespace", "token", "adminToken", "publishToken"]);
    const { server = process.env.MILLRACE_SERVER || DEFAULT_SERVER } = options;
    this.server = readOption("server", server, readHttpUrl);
    this.namespace = readOption("namespace", options.namespace ?? "default", readDnsLabel);
    this.#tokens = {
      adminToken: tokenOf(options, "adminToken", ["MILLRACE_TOKEN", "MILLRACE_ADMIN_TOKEN"]),
      publishToken: tokenOf(options, "publishToken", ["MILLRACE_PUBLISH_TOKEN"]),
    };
    this.api = new Client({ server: this.server, ...this.#tokens });
  }

  /** The same API, with requests that `signal` cuts short. */
  apiUntil(signal: AbortSignal | undefined): Client {
    return new Client({
      server: this.server,
      ...this.#tokens,
      send: (url, request) => fetch(url, { ...request, signal }),
    });
  }

  awaitEffect(names: readonly ResourceName[], timeoutMs: number, sinceMs?: number): Promise<void> {
    return awaitEffect(this.api, names, timeoutMs, { sinceMs });
  }

  nameOf(target: string): ResourceName {
    return readTarget(wordsOf(target), this);
  }

  scopeOf(target: string | undefined): Scope {
    return readScope(target === undefined ? [] : wordsOf(target), this);
  }
}

function wordsOf(target: unknown): string[] {
  if (typeof target === "string") return [target];
  throw new ArgumentError('a target is a string, such as "sequence/orders"');
}

function tokenOf(
  options: ClientOptions,
  name: keyof Tokens,
  variables: readonly string[],
): string | undefined {
  try {
    const given = [name, "token" as const].find((each) => options[each] !== undefined);
    if (given !== undefined) return readToken(given, options[given]);
    return variables.map((variable) => readToken(variable)).find(Boolean);
  } catch (error) {
    throw publicError(error);
  }
}
