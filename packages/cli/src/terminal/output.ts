import { once } from "node:events";
import { printableJson } from "@millrace/model/text";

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
async function printJsonAs(format: OutputFormat, json: string): Promise<void> {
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
  // In JSON each waits for the next, which decides on its comma.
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
