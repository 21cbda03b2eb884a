import { printable } from "./text.ts";

/** A status message as lines. A manifest that it suggests is set out so that it can be pasted. */
export function explanation(message: string): string[] {
  const [, lead, manifest] = /^(.*; apply) \{(apiVersion: .*)\}$/.exec(message) ?? [];
  if (lead === undefined || manifest === undefined) return [printable(message)];
  const fields = manifest.split(/, (?=kind:|metadata:|spec:)/);
  return [`${lead}:`, ...fields.map((field) => `  ${field}`)].map(printable);
}

/** What mends a `MissingSecret`, whose message alone tells its causes apart. */
export function secretAdvice(message: string): string {
  if (message.endsWith("--secrets is not set")) {
    return "restart the server with --secrets DIR, a folder with one file for each secret";
  }
  return message.endsWith("is not in --secrets")
    ? "put the secret's file in the --secrets folder; it needs no restart"
    : "mend the secret's file in the --secrets folder; it needs no restart";
}
