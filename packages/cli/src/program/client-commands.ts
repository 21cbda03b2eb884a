import { listAddressableKinds } from "@millrace/model";
import { type Command, Option } from "commander";
import type { ApplyFlags } from "../client/commands/apply.ts";
import type { DeleteFlags } from "../client/commands/delete.ts";
import type { EvalFlags } from "../client/commands/eval.ts";
import type { FindFlags } from "../client/commands/find.ts";
import type { GetFlags } from "../client/commands/get.ts";
import type { ListenFlags } from "../client/commands/listen.ts";
import type { PauseFlags, ResumeFlags } from "../client/commands/pause.ts";
import type { SendFlags } from "../client/commands/send.ts";
import type { TailFlags } from "../client/commands/tail.ts";
import type { ValidateFlags } from "../client/commands/validate.ts";
import type { WaitFlags } from "../client/commands/wait.ts";
import type { StepFlags } from "../client/flags.ts";
import {
  allNamespacesFlag,
  filesFlag,
  namespaceFlag,
  outputFlag,
  recursiveFlag,
  serverFlag,
  setting,
  stepFlag,
  timeoutFlag,
  whereFlag,
  expressionTimeoutFlag,
} from "./flags.ts";
import { manifestBytesFlag, stepsFlag } from "./limit-flags.ts";
import { prefixFlag } from "./prefix-flag.ts";
import { serviceUrlFlag } from "./service-url-flag.ts";
import { port, repeated, selector, wholeNumber } from "./values.ts";

/** A command that talks to a gateway. `KIND NAME` is read like `KIND/NAME`. */
export function clientCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .addOption(serverFlag())
    .addOption(namespaceFlag());
}

export const TARGET_HELP = "such as sequence/orders";

export function addClientCommands(program: Command): void {
  addResourceCommands(program.commandsGroup("Resources:"));
  addEventCommands(program.commandsGroup("Events:"));
}

function addResourceCommands(program: Command): void {
  program
    .command("validate")
    .description("check manifests, with no server")
    .addOption(filesFlag().makeOptionMandatory())
    .addOption(recursiveFlag())
    .addOption(manifestBytesFlag())
    .addOption(stepsFlag())
    .addOption(prefixFlag())
    .option(
      "--strict",
      "fail on warnings, skipped kinds and references to what is not in the files",
    )
    .addOption(serviceUrlFlag())
    .addOption(namespaceFlag())
    .addOption(outputFlag())
    .action(async (flags: ValidateFlags) =>
      (await import("../client/commands/validate.ts")).validate(flags),
    );

  clientCommand(program, "apply", "create or change resources")
    .addOption(filesFlag().makeOptionMandatory())
    .addOption(recursiveFlag())
    .addOption(manifestBytesFlag())
    .option("--wait", "return once the change is in effect")
    .option("--dry-run", "show what would change, and change nothing")
    .option(
      "--strict",
      "apply nothing if there are warnings, skipped kinds or unresolved references",
    )
    .option("--prune", "delete what matches -l and is not in the files")
    .option("-l, --selector <labels>", "for --prune, such as app=shop", selector)
    .option("--force", "let --prune discard events that are not yet delivered")
    .addOption(timeoutFlag())
    .action(async (flags: ApplyFlags) =>
      (await import("../client/commands/apply.ts")).apply(flags),
    );

  clientCommand(program, "get", "list resources, with readiness, backlog and dead letters")
    .argument("[kind/name...]", "a kind, such as sequences, or one resource")
    .addOption(allNamespacesFlag())
    .addOption(outputFlag())
    .addOption(stepFlag())
    .action(async (words: string[], flags: GetFlags) =>
      (await import("../client/commands/get.ts")).get(words, flags),
    );

  clientCommand(program, "describe", "show each step's policy, and what is holding it")
    .argument("<kind/name...>", TARGET_HELP)
    .addOption(stepFlag())
    .action(async (words: string[], flags: StepFlags) =>
      (await import("../client/commands/describe.ts")).describe(words, flags),
    );

  clientCommand(program, "wait", "wait until a resource is Ready, or has no events left")
    .argument("<kind/name...>", TARGET_HELP)
    .addOption(
      new Option("--for <state>", "what to wait for")
        .choices(["ready", "drained"])
        .default("ready"),
    )
    .addOption(timeoutFlag())
    .action(async (words: string[], flags: WaitFlags) =>
      (await import("../client/commands/wait.ts")).wait(words, flags),
    );

  clientCommand(program, "delete", "delete resources; their dead letters stay")
    .argument("[kind/name...]", TARGET_HELP)
    .addOption(filesFlag())
    .addOption(recursiveFlag())
    .addOption(manifestBytesFlag())
    .option("--force", "discard events that are not yet delivered")
    .addOption(timeoutFlag())
    .action(async (words: string[], flags: DeleteFlags) =>
      (await import("../client/commands/delete.ts")).remove(words, flags),
    );

  clientCommand(program, "pause", "hold deliveries; events are still accepted, and wait")
    .argument("<kind/name...>", TARGET_HELP)
    .addOption(stepFlag())
    .action(async (words: string[], flags: PauseFlags) =>
      (await import("../client/commands/pause.ts")).setPaused(true, words, flags),
    );

  const all = new Option("--all", "end the whole mesh's hold after a restore; other pauses stay");
  clientCommand(program, "resume", "go on delivering")
    .argument("[kind/name...]", TARGET_HELP)
    .addOption(stepFlag())
    .addOption(all.conflicts("step"))
    .action(async (words: string[], flags: ResumeFlags) =>
      (await import("../client/commands/pause.ts")).resume(words, flags),
    );
}

function addEventCommands(program: Command): void {
  const fromFile = new Option("-f, --filename <path>", "a file of events in JSON format, or -");
  clientCommand(program, "send", "publish one event, a file of them, or a signed webhook")
    .argument(
      "<kind/name...>",
      `a ${listAddressableKinds((kind) => kind.toLowerCase())}; or a webhooksource`,
    )
    .option("--type <type>", "the event's type; for a webhook, GitHub's event or Shopify's topic")
    .option("--data <data>", "JSON or text, or @FILE to read it from a file")
    .option(
      "--attr <name=value>",
      "another attribute, such as id or subject; can be repeated",
      repeated,
    )
    .addOption(setting("--secrets <folder>", "holds the secret that signs a webhook"))
    .addOption(fromFile.conflicts(["type", "data", "attr"]))
    .action(async (words: string[], flags: SendFlags) =>
      (await import("../client/commands/send.ts")).send(words, flags),
    );

  program
    .command("eval")
    .description("print the value of a JSONata expression for an event, with no server")
    .argument("<expression>", "such as data.order.id, or a template with {% … %} parts")
    .option("--data <data>", "the event's data: JSON or text, or @FILE to read it from a file")
    .option("--type <type>", "the event's type")
    .option("--attr <name=value>", "another attribute; can be repeated", repeated)
    .addOption(fromFile)
    .addOption(expressionTimeoutFlag())
    .action(async (source: string, flags: EvalFlags) =>
      (await import("../client/commands/eval.ts")).evaluate(source, flags),
    );

  program
    .command("listen")
    .description("be a subscriber that prints the events it gets")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <number>", "0 picks a free one", port, 9000)
    .option("--count <number>", "exit after this many events", wholeNumber(1))
    .addOption(outputFlag(["json"]))
    .action(async (flags: ListenFlags) =>
      (await import("../client/commands/listen.ts")).listen(flags),
    );

  clientCommand(program, "tail", "watch events as they are stored, and consume none")
    .argument("<kind/name...>", TARGET_HELP)
    .addOption(stepFlag())
    .addOption(whereFlag())
    .option("--count <number>", "exit after this many lines", wholeNumber(1))
    .addOption(outputFlag(["json"]))
    .action(async (words: string[], flags: TailFlags) =>
      (await import("../client/commands/tail.ts")).tail(words, flags),
    );

  clientCommand(program, "find", "show the step at which an event waits or is dead")
    .argument("<kind/name...>", TARGET_HELP)
    .addOption(whereFlag().makeOptionMandatory())
    .addOption(stepFlag())
    .addOption(outputFlag())
    .action(async (words: string[], flags: FindFlags) =>
      (await import("../client/commands/find.ts")).find(words, flags),
    );
}
