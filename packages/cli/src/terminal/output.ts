import { printableJson } from "./text.ts";

export type OutputFormat = "json" | "yaml";

/** A result. */
export function print(text = ""): void {
  process.stdout.write(`${text}\n`);
}

/** Anything that is not the result: progress, warnings and errors. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Takes JSON text rather than a value, so that an event's long numbers keep their digits. */
export async function printJsonAs(format: OutputFormat, json: string): Promise<void> {
  if (format === "json") return print(printableJson(json));
  print((await import("./yaml.ts")).printableYaml(json));
}

export function printAs(format: OutputFormat, value: unknown): Promise<void> {
  return printJsonAs(format, JSON.stringify(value, undefined, 2));
}
