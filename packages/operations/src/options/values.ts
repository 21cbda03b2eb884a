import { UsageError } from "../user-error.ts";

/** Its message says what the value must be. The caller adds the name of the flag or option. */
export class InvalidValueError extends Error {}

export function readDnsLabel(text: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidValueError("It must be up to 63 lower-case letters, digits and dashes.");
}

export function readHttpUrl(text: string): string {
  // This is no InvalidValueError, since the command would print the value, and so the password.
  if (text.includes("@")) {
    throw new UsageError("an address cannot hold a password; set MILLRACE_ADMIN_TOKEN");
  }
  const url = text.includes("://") ? text : `http://${text}`;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol)) return url.replace(/\/+$/, "");
  throw new InvalidValueError("It must be an address such as http://127.0.0.1:7070.");
}
