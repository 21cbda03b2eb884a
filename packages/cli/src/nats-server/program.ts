import { execFile } from "node:child_process";
import { basename } from "node:path";

interface ProgramOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutMs: number;
  readonly cwd?: string;
}

/** Resolves with the program's output. A rejection's message is one line, fit to show a user. */
export function runProgram(
  program: string,
  args: readonly string[],
  { env, timeoutMs, cwd }: ProgramOptions,
): Promise<string> {
  const name = basename(program);
  return new Promise((resolve, reject) => {
    execFile(
      program,
      args,
      { env, cwd, timeout: timeoutMs, killSignal: "SIGKILL", windowsHide: true },
      (error, stdout, stderr) => {
        if (error === null) {
          resolve(stdout);
          return;
        }
        const complaint = stderr.trim().replaceAll(/\s*\n\s*/g, " ");
        let reason = `${name} failed: ${complaint || (error.signal ?? error.code)}`;
        if (error.code === "ENOENT") reason = `${name} was not found`;
        if (error.code === "EACCES") reason = `${name} is not an executable file`;
        if (error.killed) reason = `${name} did not finish in ${timeoutMs / 1000} s`;
        reject(new Error(reason, { cause: error }));
      },
    );
  });
}
