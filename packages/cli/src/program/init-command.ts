import type { Command } from "commander";

export function addInitCommand(program: Command): void {
  program
    .commandsGroup("Start:")
    .command("init")
    .description("write a starter flow and a small service, and say how to run them")
    .argument("[dir]", "where to write them; no file is overwritten", ".")
    .action(async (folder: string) => (await import("../init/init.ts")).init(folder));
}
