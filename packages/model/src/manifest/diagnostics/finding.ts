import { quote } from "./wording.ts";

export type FieldPath = readonly (string | number)[];

export interface Finding {
  readonly path: FieldPath;
  /** Whole on its own: it names the field. */
  readonly message: string;
  /** Where in the field's text the problem is, if it is not the whole field. */
  readonly offset?: number;
}

/** As in `spec.steps[1].uri` or `metadata.labels["example.com/team"]`. */
export function fieldName(path: FieldPath): string {
  let name = "";
  for (const segment of path) {
    if (typeof segment === "number") name += `[${segment}]`;
    else if (/^[\w-]{1,60}$/.test(segment)) name += name === "" ? segment : `.${segment}`;
    else name += name === "" ? quote(segment) : `[${quote(segment)}]`;
  }
  return name === "" ? "the manifest" : name;
}

/** `problem` completes a sentence whose subject is the field, such as "is required". */
export function finding(path: FieldPath, problem: string): Finding {
  return { path, message: `${fieldName(path)} ${problem}` };
}
