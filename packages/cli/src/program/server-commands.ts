import { DEFAULT_SETTINGS } from "@millrace/model";
import { Argument, type Command, Option } from "commander";
import {
  SERVICE_NAMES,
  type ServerFlags,
  type ServiceName,
  type UpFlags,
} from "../server/flags.ts";
import { filesFlag, outputFlag, recursiveFlag, setting } from "./flags.ts";
import { dnsLabel, duration, port, syncInterval } from "./values.ts";

export function addServerCommands(program: Command): void {
  program.commandsGroup("Run:");

  const up = program.command("up").description("run all four services, and NATS, in one process");
  addManifestFlags(up);
  addServerFlags(up);
  addOwnNatsFlags(up);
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
    outputFlag(["json"]),
  ]);
}

function addServerFlags(command: Command): void {
  addGroup(command, "Listening:", [
    setting("--host <address>", "a loopback address to listen on").default("127.0.0.1"),
    setting("--port <number>", "0 picks a free one").argParser(port).default(7070),
  ]);
  addGroup(command, "An existing NATS:", [
    setting("--nats <urls>", "its addresses, separated by commas"),
    setting("--prefix <name>", "starts the name of every subject and stream")
      .argParser(dnsLabel)
      .default("millrace"),
  ]);
  addGroup(command, "Running:", [
    setting("--dedupe-window <duration>", "how long a resent Nats-Msg-Id is dropped")
      .argParser(duration)
      .default(DEFAULT_SETTINGS.dedupeWindowMs, "2m"),
    setting("--drain-timeout <duration>", "how long a stop waits for calls under way")
      .argParser(duration)
      .default(8_000, "8s"),
    setting("--log-level <level>", "the least that is logged")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
    setting("--log-deliveries", "log every attempt; on by default in a terminal"),
    new Option("--no-log-deliveries", "do not log attempts"),
  ]);
}

function addOwnNatsFlags(command: Command): void {
  addGroup(command, "Its own NATS, without --nats:", [
    setting("--data <folder>", "where events and resources are kept").default(".millrace"),
    setting("--ephemeral", "keep nothing after it stops").conflicts("data"),
    setting("--nats-host <address>", "a loopback address for NATS").default("127.0.0.1"),
    setting("--nats-port <number>", "0 picks a free one").argParser(port).default(4222),
    setting("--sync <when>", 'write to disk "always", or at an interval such as 2m')
      .argParser(syncInterval)
      .default("always"),
  ]);
}
