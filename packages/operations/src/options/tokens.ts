import type { Tokens } from "@millrace/api";
import { UsageError } from "../user-error.ts";

/** Tokens come only from the environment: a flag would show in the list of processes. */
export function readTokens(): Tokens {
  return {
    adminToken: readToken("MILLRACE_ADMIN_TOKEN"),
    publishToken: readToken("MILLRACE_PUBLISH_TOKEN"),
  };
}

/** A server never reads MILLRACE_TOKEN, which may hold anyone's token, and must not make an admin. */
export function readClientTokens(): Tokens {
  const tokens = readTokens();
  return { ...tokens, adminToken: readToken("MILLRACE_TOKEN") ?? tokens.adminToken };
}

/** `name` is that of the variable, or of the option that gave `text`. */
export function readToken(name: string, text = process.env[name]): string | undefined {
  const token = text?.trim();
  if (!token) return undefined;
  if (/^[ -~]+$/.test(token)) return token;
  throw new UsageError(`${name} must be printable ASCII on one line, to fit in a header`);
}
