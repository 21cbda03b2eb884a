import { reasonOf } from "./failure.ts";
import { runProgram } from "./program.ts";

export const OLDEST_VERSION = "2.10.27";
export const BINARY_NAME = process.platform === "win32" ? "nats-server.exe" : "nats-server";

type Inspection =
  | { readonly kind: "usable"; readonly version: string }
  | { readonly kind: "unusable"; readonly reason: string };

/** Runs the binary, which also shows whether it suits this machine's processor and C library. */
export async function inspectBinary(path: string, env: NodeJS.ProcessEnv): Promise<Inspection> {
  let output: string;
  try {
    output = await runProgram(path, ["--version"], { env, timeoutMs: 10_000 });
  } catch (error) {
    return { kind: "unusable", reason: reasonOf(error) };
  }
  const version = /^nats-server: v(\d+\.\d+\.\d+)/m.exec(output)?.[1];
  if (version === undefined) {
    return { kind: "unusable", reason: "it does not report a nats-server version" };
  }
  if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) {
    return { kind: "unusable", reason: `version ${version} is older than ${OLDEST_VERSION}` };
  }
  return { kind: "usable", version };
}

export async function isUsable(path: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const inspection = await inspectBinary(path, env);
  return inspection.kind === "usable";
}
