import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "vitest";
import type { Disk } from "./disk.ts";
import type { Victim } from "./victim.ts";

const STOP_TIMEOUT_MS = 20_000;
const LISTENING = /(?:for (client|route) connections|http (monitor)) on 127\.0\.0\.1:(\d+)/;

/** One nats-server. It takes free ports at each start, so runs side by side never compete for one. */
export class NatsNode implements Victim {
  readonly name: string;
  readonly disk: Disk | undefined;
  readonly streamsFolder: string;
  ports: { client?: number; route?: number; monitor?: number } = {};
  /** How many lines of its log have said that the disk is full. */
  noSpaceErrors = 0;
  /** Each time that it ended without being told to. */
  readonly crashes: string[] = [];
  readonly #binary: string;
  readonly #path: string;
  readonly #storeFolder: string;
  #child: ChildProcess | undefined;
  #isStopping = false;
  #exited: Promise<unknown> = Promise.resolve();

  constructor(binary: string, folder: string, name: string, disk?: Disk) {
    this.name = name;
    this.disk = disk;
    this.#binary = binary;
    this.#path = join(folder, name);
    this.#storeFolder = disk?.path ?? this.#path;
    this.streamsFolder = join(this.#storeFolder, "jetstream/$G/streams");
  }

  configure(cluster: object | undefined) {
    const config = {
      server_name: this.name,
      listen: "127.0.0.1:-1",
      http: "127.0.0.1:-1",
      max_payload: 8 * 1024 * 1024,
      jetstream: { store_dir: this.#storeFolder, sync_interval: "always" },
      cluster,
    };
    writeFileSync(`${this.#path}.conf`, JSON.stringify(config, undefined, 2));
  }

  start() {
    const args = ["-c", `${this.#path}.conf`];
    const child = spawn(this.#binary, args, { stdio: ["ignore", "ignore", "pipe"] });
    createInterface({ input: child.stderr }).on("line", (line) => this.#read(line));
    this.#child = child;
    this.#isStopping = false;
    this.#exited = once(child, "close").then(([code, signal]) => {
      this.ports = {};
      if (!this.#isStopping) this.crashes.push(`${this.name}: ended with ${code ?? signal}`);
    });
    return this.caughtUp();
  }

  signal(signal: NodeJS.Signals) {
    this.#child?.kill(signal);
  }

  /** nats-server can hang in its shutdown after a full disk, so it is killed as a supervisor would. */
  async stop(signal: NodeJS.Signals) {
    this.#isStopping = true;
    this.signal(signal);
    const deadline = setTimeout(() => this.signal("SIGKILL"), STOP_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(deadline);
  }

  async caughtUp() {
    const health = () => this.monitor("healthz").catch(String);
    const patience = { timeout: 180_000, interval: 250, message: `the health of ${this.name}` };
    await expect.poll(health, patience).toContain('"ok"');
  }

  async monitor(page: string) {
    if (this.ports.monitor === undefined) throw new Error(`${this.name} is not running`);
    return (await fetch(`http://127.0.0.1:${this.ports.monitor}/${page}`)).text();
  }

  #read(line: string) {
    appendFileSync(`${this.#path}.log`, `${line}\n`);
    if (line.includes("no space left on device")) this.noSpaceErrors++;
    const listening = LISTENING.exec(line);
    if (listening) this.ports[listening[1] ?? listening[2]] = Number(listening[3]);
  }
}
