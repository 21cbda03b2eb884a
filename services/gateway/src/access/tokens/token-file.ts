import { EventEmitter } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import type { Caller, Tokens } from "@millrace/api";
import { MIB } from "@millrace/model";
import { count } from "@millrace/model/text";
import type { Log } from "@millrace/runtime";
import { type EntriesReading, readEntries, STARTUP_NAME, type TokenEntry } from "./entries.ts";
import { newToken, sha256Of, shownPath } from "./secret.ts";

/** The file's bytes, or why there are none. */
type Content = Buffer | string;

const POLL_MS = 500;
const SETTLE_MS = 100;
const FILE_BYTES_MAX = 4 * MIB;

/** The file could not be used at the start. The message has a line for each mistake. */
export class TokenFileError extends Error {}

/**
 * The tokens of a gateway that has `--tokens`: those in the file, and those in the two variables.
 * The file is polled, because a watcher misses a file that is replaced through a link or a mount.
 */
export class TokenFile extends EventEmitter<{ change: [] }> {
  /** An admin's token for this process's calls to its own gateway. It never leaves the process. */
  readonly startupToken = newToken();
  readonly #path: string;
  readonly #fromVariables: readonly TokenEntry[];
  readonly #sharingKeys = new WeakSet<Caller>();
  #callers = new Map<string, Caller>();
  #content: Content = "";
  #isBroken = false;
  #isStopped = false;

  private constructor(path: string, { adminToken, publishToken }: Tokens) {
    super();
    this.#path = path;
    // If both variables hold one token, it is the admin's, which comes later.
    const variables = [
      ["publish", publishToken],
      ["admin", adminToken],
    ] as const;
    this.#fromVariables = variables.flatMap(([role, token]) =>
      token ? { name: role, role, sha256: sha256Of(token) } : [],
    );
  }

  static async open(path: string, variables: Tokens): Promise<TokenFile> {
    const file = new TokenFile(path, variables);
    const reading = file.#take(await contentOf(path));
    if (reading.kind === "invalid") throw new TokenFileError(reading.errors.join("\n"));
    return file;
  }

  /** Whether the file is now unusable, so that the tokens from an earlier version are in force. */
  get isBroken(): boolean {
    return this.#isBroken;
  }

  /** Looking up a hash takes a time that reveals nothing about any token. */
  callerWith(sha256: string): Caller | undefined {
    return this.#callers.get(sha256);
  }

  /** The variables' tokens keep the `Idempotency-Key`s that they had before the file was added. */
  keyOwnerOf(caller: Caller): string | undefined {
    return this.#sharingKeys.has(caller) ? undefined : caller.name;
  }

  /** Follows edits until `stop` is called. */
  async follow(log: Log): Promise<void> {
    while (!this.#isStopped) {
      await sleep(POLL_MS, undefined, { ref: false });
      const content = await contentOf(this.#path);
      if (isSame(content, this.#content)) continue;
      // Half of a file can be valid, and lack the line that limits a token.
      await sleep(SETTLE_MS, undefined, { ref: false });
      if (isSame(content, await contentOf(this.#path))) this.#reload(content, log);
    }
  }

  stop(): void {
    this.#isStopped = true;
  }

  #reload(content: Content, log: Log): void {
    const reading = this.#take(content);
    if (reading.kind === "valid") {
      log.info(`read ${this.#path} again: it has ${count(reading.entries.length, "token")}`);
      this.emit("change");
      return;
    }
    const errors = reading.errors.join("; ");
    log.error(`the tokens file cannot be used, so the old tokens stay in force: ${errors}`);
  }

  #take(content: Content): EntriesReading {
    const name = shownPath(this.#path);
    const reading: EntriesReading =
      typeof content === "string"
        ? { kind: "invalid", errors: [`cannot read --tokens ${name}: ${content}`] }
        : readEntries({ name, bytes: content }, this.#fromVariables);
    this.#content = content;
    this.#isBroken = reading.kind === "invalid";
    if (reading.kind === "invalid") return reading;

    this.#callers = new Map(reading.entries.map(({ sha256, ...caller }) => [sha256, caller]));
    for (const { sha256, ...caller } of this.#fromVariables) {
      this.#callers.set(sha256, caller);
      this.#sharingKeys.add(caller);
    }
    this.#callers.set(sha256Of(this.startupToken), { name: STARTUP_NAME, role: "admin" });
    return reading;
  }
}

async function contentOf(path: string): Promise<Content> {
  try {
    const stats = await stat(path);
    // A pipe could be read only once, and a second read would wait for ever.
    if (!stats.isFile()) return "it is not a regular file";
    if (stats.size > FILE_BYTES_MAX) return `it is over the limit of ${FILE_BYTES_MAX / MIB} MiB`;
    return await readFile(path);
  } catch (error) {
    const { errno = 0, code = "" } = error as NodeJS.ErrnoException;
    return getSystemErrorMap().get(errno)?.[1] ?? code;
  }
}

function isSame(one: Content, other: Content): boolean {
  return typeof one === "string" || typeof other === "string" ? one === other : one.equals(other);
}
