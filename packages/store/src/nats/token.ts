import { hash } from "node:crypto";

/** Any text as one token of a subject. */
export function tokenOf(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
