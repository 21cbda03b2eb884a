import { type Command, Option } from "commander";
import type { AuditFlags } from "../client/commands/audit.ts";
import { outputFlag, serverFlag } from "./flags.ts";
import { dnsLabel, moment, wholeNumber } from "./values.ts";

export function addAuditCommand(program: Command): void {
  program
    .command("audit")
    .description("list who changed what, and who was refused")
    .addOption(serverFlag())
    .addOption(
      new Option("-n, --namespace <name>", "only the entries of this namespace").argParser(
        dnsLabel,
      ),
    )
    .option("--since <duration|time>", "only since then, such as 2h or 2026-03-01T14:30", moment)
    .option("--limit <number>", "only the newest this many", wholeNumber(1))
    .addOption(outputFlag())
    .action(async (flags: AuditFlags) =>
      (await import("../client/commands/audit.ts")).audit(flags),
    );
}
