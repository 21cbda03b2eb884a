import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Defer, scratchFolder } from "./command.ts";

export const KUBECTL = process.env.MILLRACE_TEST_KUBECTL;

interface Options {
  stdin?: string;
  env?: NodeJS.ProcessEnv;
}

/** The real kubectl. It knows one kubeconfig, and nothing of the developer's settings. */
export async function kubectlWith(defer: Defer, kubeconfig: string) {
  const home = await scratchFolder(defer);
  await writeFile(join(home, "config"), kubeconfig);
  const own = ["--kubeconfig", join(home, "config"), "--cache-dir", join(home, "cache")];

  function start(args: string[], { stdin, env }: Options = {}) {
    const child = spawn(KUBECTL!, [...args, ...own], {
      env: { PATH: process.env.PATH, HOME: home, ...env },
    });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.stdin.on("error", () => {}).end(stdin);
    defer(() => child.kill());
    return { output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
  }

  const run = (args: string[], options?: Options) => start(args, options).ended;

  /** Runs a command that must succeed, and returns its output. */
  async function must(args: string[], options?: Options) {
    const { code, stdout, stderr } = await run(args, options);
    if (code !== 0) throw new Error(`kubectl ${args.join(" ")} ended with ${code}:\n${stderr}`);
    return stdout;
  }
  return { start, run, must };
}
