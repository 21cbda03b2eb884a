export type Selector = (labels: Readonly<Record<string, string>> | undefined) => boolean;

const KEY = String.raw`(?<key>[\w./-]+)`;
const PRESENCE = new RegExp(String.raw`^(?<not>!)?\s*${KEY}$`);
const EQUALITY = new RegExp(String.raw`^${KEY}\s*(?:(?<not>!)=|==?)\s*(?<values>[\w.-]*)$`);
const MEMBERSHIP = new RegExp(String.raw`^${KEY}\s+(?<not>not)?in\s*\((?<values>[\w.,\s-]+)\)$`);

/** Reads one of Kubernetes' label selectors, such as `app=shop,tier in (a,b),!old`. */
export function parseSelector(text: string): Selector | undefined {
  // A comma inside parentheses separates values, not requirements.
  const requirements = text.split(/,(?![^(]*\))/).map((each) => parseRequirement(each.trim()));
  if (!requirements.every((each) => each !== undefined)) return undefined;
  return (labels) => requirements.every((requirement) => requirement(labels));
}

function parseRequirement(text: string): Selector | undefined {
  const match = PRESENCE.exec(text) ?? EQUALITY.exec(text) ?? MEMBERSHIP.exec(text);
  const { key, not, values } = match?.groups ?? {};
  if (key === undefined) return undefined;

  const allowed = values?.split(",").map((value) => value.trim());
  return (labels = {}) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    const holds = value !== undefined && (allowed?.includes(value) ?? true);
    return holds === (not === undefined);
  };
}
