import { ROLES } from "@millrace/api";
import { type Command, Option } from "commander";
import type { TokenFlags } from "../server/token.ts";
import { outputFlag } from "./flags.ts";

function listed(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}

export function addTokenCommand(program: Command): void {
  program
    .command("token")
    .description("make a token, and print it with its entry for the --tokens file")
    .argument("<name>", "who will use it")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .option("-n, --namespace <name>", "limit it to this namespace; can be repeated", listed)
    .option(
      "--to <namespace/kind/name>",
      "limit a publish token to this address; can be repeated",
      listed,
    )
    .addOption(outputFlag())
    .action(async (name: string, flags: TokenFlags) =>
      (await import("../server/token.ts")).token(name, flags),
    );
}
