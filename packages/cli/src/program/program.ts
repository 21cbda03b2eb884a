import { printableLines } from "@millrace/model/text";
import { Command } from "commander";
import { VERSION } from "../version.ts";
import { addAuditCommand } from "./audit-command.ts";
import { addBackupCommands } from "./backup-commands.ts";
import { addClientCommands } from "./client-commands.ts";
import { addDeadCommands } from "./dead-commands.ts";
import { addHistoryCommands } from "./history-commands.ts";
import { addInitCommand } from "./init-command.ts";
import { addServerCommands } from "./server-commands.ts";
import { addToolCommands } from "./tool-commands.ts";

const FIRST_STEPS = `
First steps:
  millrace demo                  see a flow survive an outage
  millrace init                  write a flow and a service to start from
  millrace up -f flow.yaml       run your own
  millrace send sequence/orders --type order.placed --data '{"id": 1}'
  millrace describe sequence/orders`;

/** Each command loads its code only when it runs, so that none pays for the others. */
export function createProgram(): Command {
  const program = new Command("millrace")
    .description("Durable CloudEvents pipelines between ordinary services.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .showHelpAfterError("Add --help to see how it is used.")
    .addHelpText("after", FIRST_STEPS);

  addInitCommand(program);
  addServerCommands(program);
  addClientCommands(program);
  addDeadCommands(program);
  addHistoryCommands(program);
  addAuditCommand(program);
  addBackupCommands(program);
  addToolCommands(program);
  return program;
}
