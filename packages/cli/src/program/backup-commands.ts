import type { Command } from "commander";
import type { BackupFlags } from "../client/commands/backup.ts";
import type { RestoreFlags } from "../server/restore.ts";
import { clientCommand } from "./client-commands.ts";
import { outputFlag } from "./flags.ts";
import { addNatsFlags } from "./server-commands.ts";

export function addBackupCommands(program: Command): void {
  program.commandsGroup("Backups:");

  clientCommand(program, "backup", "copy the whole running mesh; deliveries are held meanwhile")
    .argument("<file>", "the file to write, or - for standard output")
    .addOption(outputFlag())
    .action(async (path: string, flags: BackupFlags) =>
      (await import("../client/commands/backup.ts")).backUp(path, flags),
    );

  const restore = program
    .command("restore")
    .description("fill an empty mesh in an existing NATS, before its services start")
    .argument("<file>", "a file from `millrace backup`")
    .option("--dry-run", "only check the file");
  addNatsFlags(restore);
  restore.action(async (path: string, flags: RestoreFlags) =>
    (await import("../server/restore.ts")).restore(path, flags),
  );
}
