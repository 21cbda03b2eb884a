import type { Command } from "commander";
import type { ClientFlags } from "../client/flags.ts";
import { clientCommand } from "./client-commands.ts";

export function addToolCommands(program: Command): void {
  program.commandsGroup("For other tools:");

  clientCommand(program, "kubeconfig", "print a kubeconfig that points kubectl at a server").action(
    async (flags: ClientFlags) =>
      (await import("../client/commands/kubeconfig.ts")).kubeconfig(flags),
  );

  program
    .command("schema")
    .description("print the manifests' JSON Schema, for editors")
    .action(async () => (await import("../client/commands/schema.ts")).schema());
}
