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
async function printJsonAs(format: OutputFormat, json: string): Promise<void> {
  if (format === "json") return print(printableJson(json));
  print((await import("./yaml.ts")).printableYaml(json));
}

/** An array, printed an item at a time, since as YAML a long one would take much memory. */
export async function printListAs<Item>(
  format: OutputFormat,
  items: readonly Item[],
  jsonOf: (item: Item) => string,
): Promise<void> {
  if (items.length === 0) return print("[]");
  if (format === "yaml") {
    const { printableYaml } = await import("./yaml.ts");
    for (const item of items) print(printableYaml(`[${jsonOf(item)}]`));
    return;
  }
  print("[");
  for (const [index, item] of items.entries()) {
    print(`  ${printableJson(jsonOf(item))}${index < items.length - 1 ? "," : ""}`);
  }
  print("]");
}

export function printAs(format: OutputFormat, value: unknown): Promise<void> {
  return printJsonAs(format, JSON.stringify(value, undefined, 2));
}
