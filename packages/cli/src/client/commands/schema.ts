import { editorSchema } from "@millrace/model/manifest";
import { printAs } from "../../terminal/output.ts";

export function schema(): Promise<void> {
  return printAs("json", editorSchema());
}
