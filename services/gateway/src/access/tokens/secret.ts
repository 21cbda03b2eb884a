import { hash, randomBytes } from "node:crypto";

/** The prefix lets people, and scanners for leaked secrets, tell a token from its hash. */
const PREFIX = "millrace_";

export function newToken(): string {
  return PREFIX + randomBytes(24).toString("hex");
}

/** A token is random and long, so a fast hash with no salt is enough. */
export function sha256Of(token: string): string {
  return hash("sha256", token, "hex");
}

/** For a message that quotes a file, in which someone may have pasted a token anywhere. */
export function hideTokens(message: string): string {
  return message.replaceAll(/[\w+/=-]{24,}|millrace_\w+/g, "***");
}

/** MILLRACE_TOKENS names the file, and is one letter away from MILLRACE_TOKEN. */
export function shownPath(path: string): string {
  return path.replace(new RegExp(`${PREFIX}[\\da-f]{48}`), `${PREFIX}***`);
}
