import type { Command } from "commander";
import type { DeadFlags } from "../client/dead.ts";
import { clientCommand } from "./client-commands.ts";
import { allNamespacesFlag, outputFlag } from "./flags.ts";
import { letterIds, wholeNumber } from "./values.ts";

const VERBS = {
  list: "list the newest dead letters",
  show: "show the newest dead letter, or others, with the event and the response",
  replay: "send dead letters back to the step that failed them",
  purge: "remove dead letters for good",
} as const;

export function addDeadCommands(program: Command): void {
  const dead = program.command("dead").description("list, show, replay or purge dead letters");

  for (const verb of ["list", "show", "replay", "purge"] as const) {
    const command = clientCommand(dead, verb, VERBS[verb])
      .argument("[kind/name...]", "only those of this flow, channel or subscription")
      .addOption(allNamespacesFlag())
      .option("--id <id>", "only this dead letter; can be repeated", letterIds)
      .option("--limit <number>", "only the newest this many", wholeNumber(1))
      .option("--all", "all of them")
      .action(async (words: string[], flags: DeadFlags) =>
        (await import("../client/dead.ts"))[verb](words, flags),
      );
    if (verb === "list" || verb === "show") command.addOption(outputFlag());
    else command.option("--dry-run", "count them, and change nothing");
  }
}
