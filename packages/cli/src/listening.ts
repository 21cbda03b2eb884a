import { isIPv6 } from "node:net";
import { UserError } from "@millrace/operations";

/** An address at which this machine reaches a server that listens on `host`. */
export function urlOf(host: string, port: number, tls?: object): string {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `${tls ? "https" : "http"}://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

interface ListeningFlags {
  readonly host: string;
  readonly port: number;
  readonly ingressPort?: number;
}

export function listenFailure(flags: ListeningFlags): (error: unknown) => never {
  return (error) => {
    const failure = error as NodeJS.ErrnoException & { port?: number };
    const { code = "", syscall, message, port = flags.port } = failure;
    if (syscall === undefined) throw error;
    const flag = port === flags.ingressPort ? "--ingress-port" : "--port";
    const causes: Record<string, string> = {
      EADDRINUSE: `the port is taken; stop what uses it, or choose another with ${flag}`,
      EACCES: `this user may not use that port; choose another with ${flag}`,
      EADDRNOTAVAIL: "this machine has no such address; check --host",
      ENOTFOUND: "there is no such host; check --host",
    };
    throw new UserError(`cannot listen on ${flags.host}:${port}: ${causes[code] ?? message}`);
  };
}
