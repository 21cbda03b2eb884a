import { once } from "node:events";
import { printableJson } from "@millrace/model/text";

export type OutputFormat = "json" | "yaml";

/** Writes a command's result to standard output. */
export function print(text = ""): void {
  process.stdout.write(`${text}\n`);
}

/** Writes progress, warnings and errors to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Takes JSON text rather than a value, so that an event's long numbers keep their digits. */
export async function printJsonAs(format: OutputFormat, json: string): Promise<void> {
  if (format === "json") return print(printableJson(json));
  print((await import("./yaml.ts")).printableYaml(json));
}

/** Waits for a slow reader, so that what it has not read does not pile up here. */
export async function printWithBackpressure(text: string): Promise<void> {
  print(text);
  if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
}

/** An array, printed as its items come, so that a long one takes little memory. */
export async function printListAs<Item>(
  format: OutputFormat,
  items: Iterable<Item> | AsyncIterable<Item>,
  jsonOf: (item: Item) => string,
): Promise<void> {
  const yaml = format === "yaml" ? await import("./yaml.ts") : undefined;
  // In JSON, an item is printed only once the next has come, which shows that it needs a comma.
  let previous: string | undefined;
  for await (const item of items) {
    const json = jsonOf(item);
    if (yaml) await printWithBackpressure(yaml.printableYaml(`[${json}]`));
    else
      await printWithBackpressure(previous === undefined ? "[" : `  ${printableJson(previous)},`);
    previous = json;
  }
  if (previous === undefined) print("[]");
  else if (!yaml) print(`  ${printableJson(previous)}\n]`);
}

export function printAs(format: OutputFormat, value: unknown): Promise<void> {
  return printJsonAs(format, JSON.stringify(value, undefined, 2));
}
