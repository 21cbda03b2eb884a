import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@millrace/api";
import { expect } from "vitest";
import { COMMAND, type Defer, millrace, Process, type RunOptions } from "./command.ts";
import { API_VERSIONS, type Kind, type Manifest } from "./manifests.ts";

export const eventHeaders = (id: string) => ({
  "ce-specversion": "1.0",
  "ce-id": id,
  "ce-source": "test",
  "ce-type": "test.event",
  "content-type": "application/json",
});

export const ids = (amount: number, prefix = "e") =>
  Array.from({ length: amount }, (_, index) => `${prefix}${index}`);

export const readyOf = (resource) =>
  resource.status?.conditions?.find(({ type }) => type === "Ready");

export const LIBRARY = pathToFileURL(join(dirname(COMMAND), "library/client.js")).href;
const WAIT = { timeoutMs: 45_000 };

/**
 * Someone who works in one namespace of a mesh, through its command, its library and its routes.
 * The steps that nearly every test takes use the built library, which spares starting a process.
 */
export class User {
  url: string;
  readonly namespace: string;

  constructor(url: string, namespace = "default") {
    this.url = url;
    this.namespace = namespace;
  }

  cli(args: string[], options?: RunOptions) {
    return millrace([...args, "--server", this.url, "-n", this.namespace], options);
  }

  /** Starts a command that goes on running. */
  start(defer: Defer, args: string[]) {
    const run = new Process([...args, "--server", this.url, "-n", this.namespace]);
    defer(() => run.stop());
    return run;
  }

  /** Runs a command that must succeed, and returns its output. */
  async must(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await this.cli(args, options);
    if (code !== 0) throw new Error(`millrace ${args.join(" ")} ended with ${code}:\n${stderr}`);
    return stdout;
  }

  async library() {
    const { createClient } = await import(LIBRARY);
    return createClient({ server: this.url, namespace: this.namespace });
  }

  /** Applies, and waits until it is all in effect. */
  async apply(...objects: Manifest[]) {
    return (await this.library()).apply({ objects }, WAIT);
  }

  /** Applies, and does not wait. */
  async store(...objects: Manifest[]) {
    return (await this.library()).apply({ objects }, { wait: false });
  }

  resourceUrl(kind: Kind, name = "") {
    const path = `${API_VERSIONS[kind]}/namespaces/${this.namespace}/${kind.toLowerCase()}s`;
    return `${this.url}/apis/${path}${name && `/${name}`}`;
  }

  async get(kind: Kind, name: string) {
    return (await fetch(this.resourceUrl(kind, name))).json();
  }

  /** The name of a Channel's stream. */
  async streamOf(channel: string) {
    return `millrace_channel_${(await this.get("Channel", channel)).metadata.uid}`;
  }

  async ready(kind: Kind, name: string) {
    return readyOf(await this.get(kind, name));
  }

  async delivering(kind: Kind, name: string) {
    const { status } = await this.get(kind, name);
    return status.conditions.find(({ type }) => type === "Delivering");
  }

  /** `target` is spelled as on the command line: `sequence/orders`. */
  addressOf(target: string) {
    const [kind, name] = target.split("/");
    return `${this.url}/${kind}s/${this.namespace}/${name}`;
  }

  subjectOf(target: string) {
    const [kind, name] = target.split("/");
    return `millrace.${kind}s.${this.namespace}.${name.replaceAll(".", "_")}`;
  }

  async post(target: string, headers: Record<string, string>, body?: string | Uint8Array) {
    const response = await fetch(this.addressOf(target), { method: "POST", headers, body });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  /** Sends an event for each id, one after the other. Each must be accepted. */
  async send(target: string, ...eventIds: string[]) {
    for (const id of eventIds) {
      const { status, text } = await this.post(target, eventHeaders(id), JSON.stringify({ id }));
      expect({ id, status, text }).toEqual({ id, status: 202, text: "" });
    }
  }

  /** Once this returns, no more calls are to come, so a test can assert that one never came. */
  async drained(target: string) {
    await (await this.library()).wait(target, "drained", WAIT);
  }

  /** As `dead list -o json` prints them. The whole namespace's are read without the command. */
  async deadLetters(...args: string[]) {
    if (args.length > 0) return this.listedLetters(...args);
    const letters = [];
    await new Client({ server: this.url }).listDeadLetters(
      { namespace: this.namespace },
      ({ eventJson, ...letter }) => letters.push({ ...letter, event: JSON.parse(eventJson) }),
    );
    return letters.toSorted((a, b) => a.id - b.id);
  }

  async listedLetters(...args: string[]) {
    return JSON.parse(await this.must(["dead", "list", "--all", "-o", "json", ...args]));
  }
}
