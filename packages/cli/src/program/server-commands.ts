import { DEFAULT_SETTINGS } from "@millrace/model";
import { Argument, type Command, Option } from "commander";
import {
  SERVICE_NAMES,
  type ServerFlags,
  type ServiceName,
  type UpFlags,
} from "../server/flags.ts";
import { endpoints } from "./address-values.ts";
import { expressionTimeoutFlag, filesFlag, outputFlag, recursiveFlag, setting } from "./flags.ts";
import { limitFlags } from "./limit-flags.ts";
import { prefixFlag } from "./prefix-flag.ts";
import { serviceUrlFlag } from "./service-url-flag.ts";
import { addTokenCommand } from "./token-command.ts";
import {
  duration,
  httpUrl,
  port,
  proxyUrl,
  subjectToken,
  syncInterval,
  wholeNumber,
} from "./values.ts";

export function addServerCommands(program: Command): void {
  program.commandsGroup("Run:");

  const up = program.command("up").description("run all four services, and NATS, in one process");
  addManifestFlags(up);
  addServerFlags(up);
  addOwnNatsFlags(up);
  // It has no variable, since one that stayed set would stop every later start.
  addGroup(up, "Backups:", [
    new Option("--restore <file>", "start an empty mesh from a backup, with deliveries held"),
  ]);
  up.showHelpAfterError("Manifests are given with -f. Add --help to see how it is used.");
  up.action(async (flags: UpFlags) => (await import("../server/up.ts")).up(flags));

  const serve = program
    .command("serve")
    .description("run one service, on an existing NATS")
    .addArgument(new Argument("<service>", "which one").choices(SERVICE_NAMES));
  addManifestFlags(serve);
  addServerFlags(serve);
  serve.action(async (service: ServiceName, flags: ServerFlags) =>
    (await import("../server/serve.ts")).serve(service, flags),
  );

  addTokenCommand(program);

  program
    .command("demo")
    .description("take a three-step flow through an outage, dead letters and a replay")
    .option("--once", "exit at the end, with status 1 if anything was lost")
    .action(async (flags: { once?: boolean }) => (await import("../demo/demo.ts")).demo(flags));
}

function addGroup(command: Command, title: string, options: readonly Option[]): void {
  for (const option of options) command.addOption(option.helpGroup(title));
}

function addManifestFlags(command: Command): void {
  addGroup(command, "Manifests:", [
    filesFlag(),
    recursiveFlag(),
    setting("--watch", "apply them again whenever they change"),
    setting(
      "--endpoint <name=url>",
      "where a service is, whatever the files say; can be repeated",
    ).argParser(endpoints),
    outputFlag(["json"]),
  ]);
}

function addServerFlags(command: Command): void {
  addGroup(command, "Listening:", [
    setting(
      "--host <address>",
      "beyond loopback, the gateway needs --tokens or MILLRACE_ADMIN_TOKEN",
    ).default("127.0.0.1"),
    setting("--port <number>", "0 picks a free one").argParser(port).default(7070),
    setting("--ingress-port <number>", "a second port, which only takes events").argParser(port),
    setting("--public-url <url>", "the gateway's address, as clients see it").argParser(httpUrl),
    setting("--tls-cert <file>", "serve HTTPS with this certificate"),
    setting("--tls-key <file>", "its private key"),
    setting("--tokens <file>", "who may call the gateway, and in which role"),
    setting("--allow-anonymous", "listen beyond loopback with no token"),
  ]);
  addNatsFlags(command);
  addGroup(command, "Running:", [
    serviceUrlFlag(),
    setting("--secrets <folder>", "the secrets that manifests name, one in each file"),
    setting(
      "--proxy <url>",
      "call services through this HTTP proxy, except those in NO_PROXY",
    ).argParser(proxyUrl),
    setting("--dedupe-window <duration>", "how long a resent Nats-Msg-Id is dropped")
      .argParser(duration)
      .default(DEFAULT_SETTINGS.dedupeWindowMs, "2m"),
    setting(
      "--group-commit",
      "store events in groups, with one sync for each; on unless --sync is lazy",
    ),
    new Option("--no-group-commit", "one write for each event, for a NATS that syncs lazily"),
    setting("--drain-timeout <duration>", "how long a stop waits for calls under way")
      .argParser(duration)
      .default(8_000, "8s"),
    expressionTimeoutFlag(),
    setting("--log-level <level>", "the least that is logged")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
    setting("--log-deliveries", "log every attempt; on by default in a terminal"),
    new Option("--no-log-deliveries", "do not log attempts"),
  ]);
  addGroup(command, "Limits, which the gateway sets for the whole mesh:", limitFlags());
}

export function addNatsFlags(command: Command): void {
  addGroup(command, "An existing NATS:", [
    setting(
      "--nats <urls>",
      "its addresses, with any user:password@ or token@, separated by commas",
    ),
    setting("--nats-creds <file>", "a credentials file"),
    setting("--nats-nkey <file>", "a file with an nkey's seed"),
    setting("--nats-ca <file>", "the authority that signed its certificate"),
    setting("--nats-cert <file>", "a client certificate"),
    setting("--nats-key <file>", "its private key"),
    setting("--nats-domain <name>", "a JetStream domain").argParser(subjectToken),
    setting("--stream-replicas <number>", "the nodes of a cluster that hold each stream")
      .argParser(wholeNumber(1, 5))
      .default(DEFAULT_SETTINGS.streamReplicas),
    prefixFlag(),
  ]);
}

function addOwnNatsFlags(command: Command): void {
  addGroup(command, "Its own NATS, without --nats:", [
    setting("--data <folder>", "where events and resources are kept").default(".millrace"),
    setting("--ephemeral", "keep nothing after it stops").conflicts("data"),
    setting("--nats-host <address>", "beyond loopback, it needs --allow-anonymous").default(
      "127.0.0.1",
    ),
    setting("--nats-port <number>", "0 picks a free one").argParser(port).default(4222),
    setting("--sync <when>", 'write to disk "always", or at an interval such as 2m')
      .argParser(syncInterval)
      .default("always"),
  ]);
}
