import { type FieldTest, isExtension } from "@millrace/events";
import { tellWrapped } from "../../terminal/wrap.ts";

/** For a search that found nothing: a field of the data is easily written without its `data.`. */
export function hintAtData(tests: readonly FieldTest[] = []): void {
  for (const field of new Set(tests.map((test) => test.field))) {
    if (/^data\b/.test(field) || !isExtension(field.toLowerCase())) continue;
    tellWrapped(
      `"${field}" was taken as an attribute; for a field of the data, write data.${field}.`,
    );
  }
}
