import { splitTemplate } from "@millrace/expressions/syntax";
import { quote } from "../diagnostics/wording.ts";
import { at, type Site, warn } from "./warnings.ts";

/** `{{ data.sku }}`, `${data.sku}` and `${{ data.sku }}`, as other template languages write a value. */
const FOREIGN_PLACEHOLDER = /(?:\$?\{\{|\$\{)\s*\.?(?<inside>[$a-z_][^{}]{0,80})\}\}?/i;

/** Looks at each string in `templates`. It is no error, since some APIs fill in placeholders themselves. */
export function warnOfForeignPlaceholders(templates: unknown, site: Site): void {
  if (typeof templates === "string") return warnOfFirstIn(templates, site);
  if (typeof templates !== "object" || templates === null) return;
  const children = Array.isArray(templates) ? templates.entries() : Object.entries(templates);
  for (const [key, child] of children) warnOfForeignPlaceholders(child, at(site, key));
}

function warnOfFirstIn(template: string, site: Site): void {
  for (const { kind, text, offset } of splitTemplate(template)) {
    const match = kind === "text" ? FOREIGN_PLACEHOLDER.exec(text) : null;
    if (match === null) continue;
    const meant = quote(`{% ${match.groups?.inside?.trim()} %}`);
    const problem = `holds ${quote(match[0])}, which stays as it is; for a value, write ${meant}`;
    return warn(site, problem, offset + match.index);
  }
}
