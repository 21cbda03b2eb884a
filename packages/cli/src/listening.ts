import { isIPv6 } from "node:net";
import { UserError } from "./user-error.ts";

/** An address at which this machine reaches a server that listens on `host`. */
export function urlOf(host: string, port: number): string {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

export function listenFailure(host: string, port: number, flag: string): (error: unknown) => never {
  return (error) => {
    const { code = "", syscall, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const causes: Record<string, string> = {
      EADDRINUSE: `the port is taken; stop what uses it, or choose another with ${flag}`,
      EACCES: `this user may not use that port; choose another with ${flag}`,
      EADDRNOTAVAIL: "this machine has no such address; check --host",
      ENOTFOUND: "there is no such host; check --host",
    };
    throw new UserError(`cannot listen on ${host}:${port}: ${causes[code] ?? message}`);
  };
}
