import { type FieldPath, type Finding, finding } from "../diagnostics/finding.ts";
import { nearest } from "../diagnostics/wording.ts";

/** Where in the manifest a value is, and where warnings about it are collected. */
export interface Site {
  readonly path: FieldPath;
  readonly warnings: Finding[];
}

export function at({ path, warnings }: Site, ...segments: FieldPath): Site {
  return { path: [...path, ...segments], warnings };
}

/** `offset` is where in the field's text the problem is, if it is not the whole field. */
export function warn({ path, warnings }: Site, problem: string, offset?: number): void {
  const found = finding(path, problem);
  warnings.push(offset === undefined ? found : { ...found, offset });
}

export function warnOfIgnored(settings: object, site: Site): void {
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    const hint = nearest(name, ["delivery"]) === undefined ? "" : '; did you mean "delivery"?';
    warn(at(site, name), `has no meaning in Millrace and is ignored${hint}`);
  }
}
