import { LARGEST_RUN_LIMIT, RUN_STATES } from "@millrace/api";
import { DEFAULT_RUN_LIMIT } from "@millrace/operations";
import { type Command, Option } from "commander";
import type { EraseFlags } from "../client/commands/erase.ts";
import type { HistoryFlags } from "../client/commands/history.ts";
import type { ResendFlags } from "../client/commands/resend.ts";
import type { WaitingFlags } from "../client/commands/waiting.ts";
import { clientCommand, TARGET_HELP } from "./client-commands.ts";
import { allNamespacesFlag, outputFlag, stepFlag, whereFlag } from "./flags.ts";
import { eventRate, moment, resendToken, runId, wholeNumber } from "./values.ts";

const WAITING_VERBS = {
  retry: "make retrying or scheduled events due now",
  cancel: "turn waiting or scheduled events into dead letters",
} as const;

function runFlag(description = "only the events of this run"): Option {
  return new Option("--run <id>", description).argParser(runId);
}

function sinceFlag(): Option {
  const description = "only since then, such as 2h or 2026-03-01T14:30";
  return new Option("--since <duration|time>", description).argParser(moment);
}

function untilFlag(): Option {
  return new Option("--until <duration|time>", "only until then").argParser(moment);
}

function dryRunFlag(): Option {
  return new Option("--dry-run", "count them, and change nothing");
}

export function addHistoryCommands(program: Command): void {
  program.commandsGroup("History:");

  const searchFlags = ["where", "since", "until", "state", "limit"];
  clientCommand(program, "history", "list runs, or show all that happened in one")
    .argument("[kind/name...]", "only runs through this flow, channel, broker or source")
    .addOption(allNamespacesFlag())
    .addOption(runFlag("show this run as a timeline").conflicts(searchFlags))
    .addOption(whereFlag())
    .addOption(sinceFlag())
    .addOption(untilFlag())
    .addOption(new Option("--state <state>", "only runs in this state").choices(RUN_STATES))
    .option(
      "--limit <number>",
      "only the newest this many",
      wholeNumber(1, LARGEST_RUN_LIMIT),
      DEFAULT_RUN_LIMIT,
    )
    .addOption(outputFlag())
    .action(async (words: string[], flags: HistoryFlags) =>
      (await import("../client/commands/history.ts")).history(words, flags),
    );

  clientCommand(program, "resend", "send delivered events again, to one step or trigger")
    .argument("<kind/name...>", "a subscription, a trigger or a flow, by default its first step")
    .addOption(stepFlag())
    .addOption(runFlag())
    .addOption(whereFlag())
    .addOption(sinceFlag())
    .addOption(untilFlag())
    .option("--rate <number>", "at most this many events a second", eventRate)
    .option("--resume <token>", "go on with a resend that was interrupted", resendToken)
    .addOption(dryRunFlag())
    .addOption(outputFlag())
    .action(async (words: string[], flags: ResendFlags) =>
      (await import("../client/commands/resend.ts")).resend(words, flags),
    );

  for (const verb of ["retry", "cancel"] as const) {
    clientCommand(program, verb, WAITING_VERBS[verb])
      .argument("<kind/name...>", TARGET_HELP)
      .addOption(stepFlag())
      .addOption(runFlag())
      .addOption(whereFlag())
      .addOption(dryRunFlag())
      .addOption(outputFlag())
      .action(async (words: string[], flags: WaitingFlags) =>
        (await import("../client/commands/waiting.ts"))[verb](words, flags),
      );
  }

  clientCommand(program, "erase", "remove runs for good, whether waiting, dead or delivered")
    .addOption(allNamespacesFlag())
    .addOption(runFlag("only this run"))
    .addOption(whereFlag())
    .addOption(dryRunFlag())
    .option("--yes", "do not ask first")
    .addOption(outputFlag())
    .action(async (flags: EraseFlags) =>
      (await import("../client/commands/erase.ts")).erase(flags),
    );
}
