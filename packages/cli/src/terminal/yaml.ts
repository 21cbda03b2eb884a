import { printableJson } from "@millrace/model/text";
import { Document, parse, visit } from "yaml";

/** The same value as YAML, safe to print. */
export function printableYaml(json: string): string {
  const value: unknown = parse(json, { intAsBigInt: true, uniqueKeys: false });
  // Kubernetes' tools read YAML 1.1, where a bare `on` or `no` is not text.
  const document = new Document(value, { compat: "yaml-1.1" });
  visit(document, {
    Scalar(_key, scalar) {
      // Only between double quotes does an escape read back as its character.
      const { value: text } = scalar;
      if (typeof text === "string" && printableJson(text) !== text) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return printableJson(document.toString({ lineWidth: 0 })).replace(/\n$/, "");
}
