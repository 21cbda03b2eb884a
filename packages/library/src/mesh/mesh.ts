import { formatDuration, nameOf, type ResourceName, sameName } from "@millrace/model";
import { count, printableLines } from "@millrace/model/text";
import { DEFAULT_TIMEOUT_MS, qualifiedName } from "@millrace/operations";
import { type Override, type Storable, withOverrides } from "@millrace/operations/manifests";
import type { Client, CloudEvent, WaitOptions } from "../client-types.ts";
import { ArgumentError, MillraceError, TimeoutError } from "../errors.ts";
import { checkKeys, timeoutOf } from "../remote/arguments.ts";
import { clientOver } from "../remote/client.ts";
import { withPublicErrors } from "../remote/failure.ts";
import { Gateway } from "../remote/gateway.ts";
import type { Handler, Mesh, MeshOptions, Service } from "../testing-types.ts";
import { startProcess } from "./process.ts";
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
      service: withPublicErrors((name, handler) => standIns.add(name, handler)),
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
  readonly #all: StandIn[] = [];
  readonly #overrides = new Map<string, Override>();
  #isStopped = false;

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  async add(text: string, handler: Handler | undefined): Promise<Service> {
    const { api } = this.#gateway;
    const name = this.#endpointCalled(text);
    const standIn = new StandIn(handler);
    this.#all.push(standIn);
    const url = await standIn.start();

    const override = { name, url, isInFiles: false };
    const endpoints = await withOverrides([], [override], PREFIX, api);
    this.#overrides.set(qualifiedName(name), override);
    await api.apply({ manifests: endpoints.map(({ manifest }) => manifest) });
    await this.#gateway.awaitEffect([name], DEFAULT_TIMEOUT_MS);

    const next = (options?: WaitOptions): Promise<CloudEvent> => this.#next(standIn, text, options);
    return { url, events: standIn.events, next };
  }

  /** An Endpoint in the files must not lead a test's events to the real service. */
  redirect(manifests: readonly Storable[]): Promise<Storable[]> {
    const overrides = [...this.#overrides.values()].filter(({ name }) =>
      manifests.some(({ manifest }) => sameName(nameOf(manifest), name)),
    );
    return withOverrides(manifests, overrides, PREFIX, this.#gateway.api);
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

  async #next(standIn: StandIn, name: string, options: WaitOptions = {}): Promise<CloudEvent> {
    checkKeys(options, ["timeoutMs"]);
    const timeoutMs = timeoutOf(options, NEXT_TIMEOUT_MS);
    const event = await standIn.take(timeoutMs);
    if (event) return event;
    if (this.#isStopped)
      throw new MillraceError(`the mesh stopped before an event reached ${name}`);

    const lead = `no event reached ${name} in ${formatDuration(timeoutMs)}`;
    const clues = await diagnose(clientOver(this.#gateway)).catch((error) => [String(error)]);
    throw new TimeoutError(printableLines([lead, ...clues].join("\n  ")));
  }
}

/**
 * Lists where events are waiting or dead, for a timeout's message. The test's mesh is gone by the
 * time that a person could inspect it.
 */
async function diagnose(client: Client): Promise<string[]> {
  const held = (await client.list()).flatMap(({ target, backlog, notes }) => {
    const waiting = backlog > 0 ? [`${count(backlog, "event")} waiting`] : [];
    return [...waiting, ...notes].map((note) => `${target}: ${note}`);
  });
  const { letters } = await client.deadLetters({ limit: LETTERS_SHOWN });
  const dead = letters.map((letter) => {
    const { flow, step, target, code, response, event } = letter;
    const place = flow ? `${flow} step ${step}` : target;
    return `${place}: event ${event.id} is a dead letter: ${code} ${response}`.trim();
  });
  return [...held, ...dead];
}
