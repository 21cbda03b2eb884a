import type { ResendCommand } from "@millrace/api";
import { displayName } from "@millrace/model";
import { printable, shellWord } from "@millrace/model/text";
import { DEFAULT_SERVER } from "@millrace/operations";
import { type OutputFormat, tell } from "../../../terminal/output.ts";
import { tellAboveProgress } from "../../../terminal/progress.ts";

interface Invocation {
  readonly server: string;
  readonly output?: OutputFormat;
}

/** Tells how to go on with a resend. It says nothing until the gateway has given the token. */
export class ResumeAdvice {
  readonly #command: ResendCommand;
  readonly #invocation: Invocation;
  #line: string | undefined;
  #isToldInAdvance = false;

  constructor(command: ResendCommand, invocation: Invocation) {
    this.#command = command;
    this.#invocation = invocation;
  }

  start(token: string): void {
    if (this.#command.dryRun) return;
    this.#line = resendLine({ ...this.#command, resume: token }, this.#invocation);
  }

  tellInAdvance(): void {
    if (this.#line === undefined || this.#isToldInAdvance) return;
    this.#isToldInAdvance = true;
    tellAboveProgress(`If this is interrupted, go on without repeats:\n  ${this.#line}`);
  }

  tellStopped(): void {
    if (this.#line) tell(`The resend is not complete. To go on without repeats:\n  ${this.#line}`);
  }
}

/** `since` and `until` are absolute by now, so the line selects the same events at any later time. */
export function resendLine(command: ResendCommand, { server, output }: Invocation): string {
  const { namespace, step, run, where = [], since, until, rate, resume } = command;
  const isServerImplied = server === DEFAULT_SERVER && !process.env.MILLRACE_SERVER;
  const flags = [
    ["-n", namespace === "default" ? undefined : namespace],
    ["--step", step],
    ["--run", run],
    ...where.map(({ field, value }) => ["--where", `${field}=${value}`]),
    ["--since", since],
    ["--until", until],
    ["--rate", rate?.toString()],
    ["--server", isServerImplied ? undefined : server],
    ["-o", output],
    ["--resume", resume],
  ].filter((pair): pair is string[] => pair[1] !== undefined);
  return ["millrace", "resend", displayName(command), ...flags.flat()].map(pastable).join(" ");
}

/** A control character must not reach the terminal, yet the shell has to get it back. */
function pastable(word: string): string {
  if (printable(word) === word) return shellWord(word);
  const escaped = word.replace(/[^\w=. -]/gu, (character) =>
    Buffer.from(character).toString("hex").replace(/../g, String.raw`\x$&`),
  );
  return `$'${escaped}'`;
}
