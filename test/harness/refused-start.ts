import { expect } from "vitest";
import { type Defer, Process, type RunOptions } from "./command.ts";

/** Runs a server command that must not start. One that starts all the same fails the test. */
export async function refusedStart(defer: Defer, args: string[], options?: RunOptions) {
  const run = new Process([...args, "--port", "0"], options);
  defer(() => run.stop());
  await expect(run.printed(/\S/)).rejects.toThrow("it ended without printing");
  expect(run.stderr).not.toMatch(/^\s+at /m);
  return { code: await run.exited, stderr: run.stderr };
}
