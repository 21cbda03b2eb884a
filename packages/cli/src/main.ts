import { ApiError, UnreachableError } from "@millrace/api";
import { printableLines } from "@millrace/model/text";
import { UsageError, UserError } from "@millrace/operations";
import { CommanderError } from "commander";
import { createProgram } from "./program/program.ts";
import { tellWrapped } from "./terminal/wrap.ts";

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(0);
});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

/** Tells the user what went wrong, and returns the exit status. Only a bug shows a stack. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isExpected =
    error instanceof UserError || error instanceof ApiError || error instanceof UnreachableError;
  if (!isExpected) throw error;

  tellWrapped(`error: ${printableLines(error.message)}`);
  if (error instanceof UnreachableError) {
    tellWrapped(
      isCertificateFailure(error)
        ? "To trust a private authority, set NODE_EXTRA_CA_CERTS to the file of its certificate."
        : "Start one with `millrace up`, or name another with --server or MILLRACE_SERVER.",
    );
  }
  return error instanceof UsageError ? 2 : 1;
}

/** Node gives the code of OpenSSL's check, and most of those have CERT in their name. */
function isCertificateFailure({ cause }: UnreachableError): boolean {
  const code = (cause as NodeJS.ErrnoException | undefined)?.code ?? "";
  return /CERT|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$|^INVALID_(CA|PURPOSE)$/.test(code);
}
