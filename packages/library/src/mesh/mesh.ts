import { formatDuration, nameOf, type ResourceName, sameName } from "@millrace/model";
import { count, printableLines } from "@millrace/model/text";
import { DEFAULT_TIMEOUT_MS, qualifiedName } from "@millrace/operations";
import { type Override, type Storable, withOverrides } from "@millrace/operations/manifests";
import type { Client, WaitOptions } from "../client-types.ts";
import { ArgumentError, MillraceError, TimeoutError } from "../errors.ts";
import { checkKeys, timeoutOf } from "../remote/arguments.ts";
import { clientOver } from "../remote/client.ts";
import { withPublicErrors } from "../remote/failure.ts";
import { Gateway } from "../remote/gateway.ts";
import type { Api, ApiHandler, Handler, Mesh, MeshOptions, Service } from "../testing-types.ts";
import { endWaits } from "./end-waits.ts";
import { startProcess } from "./process.ts";
import { eventReceiver, requestReceiver } from "./receivers.ts";
import { withoutRemoteAuth } from "./remote-auth.ts";
import { StandIn } from "./stand-in.ts";

const START_TIMEOUT_MS = 120_000;
const NEXT_TIMEOUT_MS = 10_000;
const LETTERS_SHOWN = 5;
/** The subject prefix is only used to check `nats:` URLs, and a stand-in's URL is always HTTP. */
const PREFIX = "millrace";

export async function openMesh(options: MeshOptions): Promise<Mesh> {
  checkKeys(options, ["namespace", "flags", "timeoutMs"]);
  const { namespace, flags = [] } = options;
  const running = await startProcess(flags, timeoutOf(options, START_TIMEOUT_MS));
  try {
    const gateway = new Gateway({
      server: running.url,
      namespace,
      adminToken: "",
      publishToken: "",
    });
    const standIns = new StandIns(gateway);
    const stop = (): Promise<void> => {
      standIns.stop();
      return running.stop();
    };
    const client = clientOver(gateway, (manifests) => standIns.redirect(manifests));
    const ownSecrets = secretsFolderIn(flags);
    return {
      ...client,
      sendWebhook: (target, webhook) =>
        client.sendWebhook(target, { ...webhook, secrets: webhook?.secrets ?? ownSecrets }),
      url: running.url,
      natsUrl: running.nats,
      service: withPublicErrors((name, handler) => standIns.addService(name, handler)),
      api: withPublicErrors((name, handler) => standIns.addApi(name, handler)),
      endWaits: withPublicErrors((target, choice) => endWaits(gateway, target, choice)),
      log: running.log,
      stop,
      [Symbol.asyncDispose]: stop,
    };
  } catch (error) {
    await running.stop();
    throw error;
  }
}

/** As on any command line, the last `--secrets DIR` or `--secrets=DIR` counts. */
function secretsFolderIn(flags: readonly string[]): string | undefined {
  const words = flags.flatMap((flag) => /^(--secrets)=(.*)$/s.exec(flag)?.slice(1) ?? flag);
  const index = words.lastIndexOf("--secrets");
  return index < 0 ? undefined : words[index + 1];
}

/** The services of one mesh, and the Endpoints that lead to them. */
class StandIns {
  readonly #gateway: Gateway;
  readonly #all: Pick<StandIn<unknown>, "stop">[] = [];
  readonly #overrides = new Map<string, Override>();
  #isStopped = false;

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  async addService(name: string, handler: Handler | undefined): Promise<Service> {
    const standIn = new StandIn(eventReceiver(handler));
    const url = await this.#start(name, standIn);
    const next: Service["next"] = (options) => this.#next(standIn, name, "event", options);
    return { url, events: standIn.received, next };
  }

  async addApi(name: string, handler: ApiHandler | undefined): Promise<Api> {
    const standIn = new StandIn(requestReceiver(handler));
    const url = await this.#start(name, standIn);
    const next: Api["next"] = (options) => this.#next(standIn, name, "request", options);
    return { url, requests: standIn.received, next };
  }

  /** Resolves to the stand-in's URL, once the Endpoint leads there. */
  async #start<Item>(text: string, standIn: StandIn<Item>): Promise<string> {
    const { api } = this.#gateway;
    const name = this.#endpointCalled(text);
    this.#all.push(standIn);
    const url = await standIn.start();

    const override = { name, url, isInFiles: false };
    const endpoints = await withOverrides([], [override], PREFIX, api);
    this.#overrides.set(qualifiedName(name), override);
    await api.apply({ manifests: endpoints.map((each) => withoutRemoteAuth(each).manifest) });
    await this.#gateway.awaitEffect([name], DEFAULT_TIMEOUT_MS);
    return url;
  }

  /** An Endpoint in the files must not lead a test's events to the real service. */
  async redirect(manifests: readonly Storable[]): Promise<Storable[]> {
    const overrides = [...this.#overrides.values()].filter(({ name }) =>
      manifests.some(({ manifest }) => sameName(nameOf(manifest), name)),
    );
    const redirected = await withOverrides(manifests, overrides, PREFIX, this.#gateway.api);
    return redirected.map((each) =>
      this.#overrides.has(qualifiedName(nameOf(each.manifest))) ? withoutRemoteAuth(each) : each,
    );
  }

  stop(): void {
    this.#isStopped = true;
    for (const standIn of this.#all) standIn.stop();
  }

  #endpointCalled(text: string): ResourceName<"Endpoint"> {
    const [, namespace = this.#gateway.namespace, name] =
      /^(?:([^/]+)\/)?([^/]+)$/.exec(text) ?? [];
    if (typeof text === "string" && name) return { kind: "Endpoint", namespace, name };
    throw new ArgumentError('a service needs the name of an Endpoint, such as "shop"');
  }

  async #next<Item>(
    standIn: StandIn<Item>,
    name: string,
    noun: "event" | "request",
    options: WaitOptions = {},
  ): Promise<Item> {
    checkKeys(options, ["timeoutMs"]);
    const timeoutMs = timeoutOf(options, NEXT_TIMEOUT_MS);
    const item = await standIn.take(timeoutMs);
    if (item) return item;
    if (this.#isStopped)
      throw new MillraceError(
        `the mesh stopped before ${noun === "event" ? "an" : "a"} ${noun} reached ${name}`,
      );

    const lead = `no ${noun} reached ${name} in ${formatDuration(timeoutMs)}`;
    const clues = await diagnose(clientOver(this.#gateway)).catch((error) => [String(error)]);
    throw new TimeoutError(printableLines([lead, ...clues].join("\n  ")));
  }
}

/**
 * Lists where events are waiting or dead, for a timeout's message. The test's mesh is gone by the
 * time that a person could inspect it.
 */
async function diagnose(client: Client): Promise<string[]> {
  const live = (await client.list()).flatMap(({ target, backlog, scheduled, notes }) => {
    const waiting = backlog > 0 ? [`${count(backlog, "event")} waiting`] : [];
    const held = scheduled ? [`${count(scheduled, "event")} scheduled; see endWaits`] : [];
    return [...waiting, ...held, ...notes].map((note) => `${target}: ${note}`);
  });
  const { letters } = await client.deadLetters({ limit: LETTERS_SHOWN });
  const dead = letters.map((letter) => {
    const { flow, step, target, code, response, event } = letter;
    const place = flow && step ? `${flow} step ${step}` : (flow ?? target);
    return `${place}: event ${event.id} is a dead letter: ${code} ${response}`.trim();
  });
  return [...live, ...dead];
}
