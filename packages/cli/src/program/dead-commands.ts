import { DEAD_REASONS } from "@millrace/model";
import type { Command } from "commander";
import type { DeadFlags } from "../client/commands/dead.ts";
import { clientCommand } from "./client-commands.ts";
import { allNamespacesFlag, outputFlag, stepFlag, whereFlag } from "./flags.ts";
import { deadReasons, letterIds, moment, repeated, statusCodes, wholeNumber } from "./values.ts";

const VERBS = {
  list: "list the newest dead letters",
  show: "show the newest dead letter, or others, with the event and the response",
  replay: "send dead letters back to the step that failed them",
  undo: "undo the finished calls of dead letters' runs, the last first",
  purge: "remove dead letters for good",
} as const;

export function addDeadCommands(program: Command): void {
  const dead = program
    .command("dead")
    .description("list, show, replay, undo or purge dead letters");

  for (const verb of ["list", "show", "replay", "undo", "purge"] as const) {
    const command = clientCommand(dead, verb, VERBS[verb])
      .argument("[kind/name...]", "only those of this flow, channel or subscription")
      .addOption(allNamespacesFlag())
      .option("--id <id>", "only this dead letter; can be repeated", letterIds)
      .addOption(stepFlag())
      .option("--unroutable", "only what a broker could not route, and none of its triggers'")
      .addOption(whereFlag())
      .option("--reason <reason>", `only these: ${DEAD_REASONS.join(", ")}`, deadReasons)
      .option("--code <status>", "only these status codes, such as 500,503", statusCodes)
      .option("--cause <response>", "only this response, ids and numbers apart", repeated)
      .option("--since <duration|time>", "only since then, such as 2h or 2026-03-01T14:30", moment)
      .option("--limit <number>", "only the newest this many of those that match", wholeNumber(1))
      .option("--all", "all that match")
      .action(async (words: string[], flags: DeadFlags) =>
        (await import("../client/commands/dead.ts"))[verb](words, flags),
      );
    command.addOption(outputFlag());
    if (verb !== "list" && verb !== "show") {
      command.option("--dry-run", "count them, and change nothing");
    }
    if (verb === "replay") {
      command.option("--data <data>", "new data for the one --id: JSON, text, @FILE or -");
    }
  }
}
