import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { connect } from "@nats-io/transport-node";
import { DockerComposeEnvironment, Wait } from "testcontainers";
import { expect } from "vitest";
import { channel, type Defer, eventHeaders, ROOT, subscription, User } from "../harness/index.ts";

export const run = promisify(execFile);
export const docker = async (...args: string[]) => (await run("docker", args)).stdout.trim();

export const PLAIN = "deploy/compose.yaml";
export const CLUSTER = "deploy/compose.cluster.yaml";
export const RECEIVER = "test/docker/receiver.yaml";
export const INBOX = "channel/inbox";

/** For what takes a redelivery or an election. */
export const PATIENTLY = { timeout: 90_000, interval: 200 };

interface Call {
  id: string;
  from: string;
  /** Whether the caller was still there for the answer. */
  answered: boolean;
}

/** One compose project, on free ports, which is removed at the end of the test. */
export class Stack {
  readonly env: Record<string, string>;
  readonly #defer;
  readonly #environment;
  #started;

  constructor(defer: Defer, files: string[], env: Record<string, string> = {}) {
    const project = `millrace-test-${randomUUID().slice(0, 8)}`;
    this.env = {
      COMPOSE_PROJECT_NAME: project,
      COMPOSE_FILE: files.map((file) => join(ROOT, file)).join(delimiter),
      TEST_FOLDER: import.meta.dirname,
      GATEWAY_PORT: "0",
      NATS_PORT: "0",
      MILLRACE_ADMIN_TOKEN: "",
      MILLRACE_PUBLISH_TOKEN: "",
      MILLRACE_PUBLIC_URL: "",
      ...env,
    };
    this.#defer = defer;
    this.#environment = new DockerComposeEnvironment(ROOT, files)
      .withProjectName(project)
      .withEnvironment(this.env)
      // Compose's own `--wait` does the waiting.
      .withDefaultWaitStrategy(Wait.forAll([]));
    defer(() => this.compose("down", "--volumes", "--timeout", "0"));
  }

  /** Resolves once every container is healthy. */
  async up(...flags: string[]) {
    const commandOptions = ["--wait", "--wait-timeout", "120", ...flags];
    this.#started = await this.#environment.withClientOptions({ commandOptions }).up();
    return this;
  }

  /** Keeps the volumes. */
  async down() {
    await this.#started.down({ removeVolumes: false });
  }

  async compose(...args: string[]) {
    const env = { ...process.env, ...this.env };
    return (await run("docker", ["compose", ...args], { env })).stdout.trim();
  }

  /** Runs the first block of commands under a heading of the manual. */
  async followManual(heading: string, cwd = ROOT) {
    const manual = await readFile(join(ROOT, "docs/deploying.md"), "utf8");
    const [, commands] = new RegExp(`# ${heading}\n.*?\`\`\`sh\n(.*?)\`\`\``, "s").exec(manual)!;
    await run("sh", ["-ec", commands], {
      cwd,
      env: { ...process.env, ...this.env },
      timeout: 180_000,
    });
  }

  /** What `docker inspect` says of each container of these services, or of all. */
  async inspect(...services: string[]) {
    const containers = await this.compose("ps", "--all", "--quiet", ...services);
    return JSON.parse(await docker("inspect", ...containers.split("\n")));
  }

  /** A container gets another port whenever it starts, so ask again after a restart. */
  address(service: string, port: number) {
    return this.compose("port", service, String(port));
  }

  async user() {
    return new User(`http://${await this.address("gateway", 7070)}`);
  }

  async nats() {
    const connection = await connect({ servers: await this.address("nats", 4222) });
    this.#defer(() => connection.close());
    return connection;
  }

  async receiver() {
    const url = `http://${await this.address("receiver", 8080)}`;
    const calls = async (): Promise<Call[]> => (await fetch(`${url}/calls`)).json();
    return {
      calls,
      hold: () => fetch(`${url}/hold`),
      release: () => fetch(`${url}/release`),
      async expectAll(eventIds: string[]) {
        const missing = async () => {
          const arrived = new Set(
            (await calls()).flatMap((call) => (call.answered ? call.id : [])),
          );
          return eventIds.filter((id) => !arrived.has(id));
        };
        await expect.poll(missing, PATIENTLY).toEqual([]);
      },
    };
  }
}

/** A Channel that the receiver subscribes to. */
export const inbox = (name = "inbox") => [
  channel(name),
  subscription(name, name, { uri: "http://receiver:8080/" }),
];

export const offer = (user: User, id: string, data = "{}") =>
  user.post(INBOX, eventHeaders(id), data);

/** Sends each event until it is accepted, as a producer does that is told 503. */
export async function insist(user: User, eventIds: string[]) {
  for (const id of eventIds) {
    await expect.poll(() => offer(user, id), PATIENTLY).toMatchObject({ status: 202 });
  }
}

export const serviceOf = (container): string =>
  container.Config.Labels["com.docker.compose.service"];
