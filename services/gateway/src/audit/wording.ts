/*
 * Turns a request into the text of an entry. The trail outlasts an erasure, and more people read it
 * than sent the request. So only the fields named here get in, and only if they have the right shape.
 */

import type { AuditEntry, Scope } from "@millrace/api";
import type { FieldTest } from "@millrace/events";
import { shorten } from "@millrace/model/text";

/** What a request is about. Every control command fits this. */
export interface Subject extends Scope {
  readonly step?: string;
  readonly ids?: readonly string[];
  readonly run?: string;
  readonly where?: readonly Pick<FieldTest, "field">[];
  readonly reasons?: readonly string[];
  readonly codes?: readonly number[];
  readonly causes?: readonly unknown[];
  readonly since?: string;
  readonly until?: string;
  readonly limit?: number;
  readonly unroutable?: boolean;
  readonly resume?: string;
  readonly data?: unknown;
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

const LEFT_OUT = "…";
const MALFORMED = "?";
const NAME = /^[a-z0-9][a-z0-9.-]{0,252}$/;
const ITEMS_SHOWN = 20;
/** An entry that was too large to store would keep its request out of the trail. */
const VALUE_LENGTH = 100;

export function isName(text: string | undefined): text is string {
  return text !== undefined && NAME.test(text);
}

function nameText(text: string | undefined): string {
  if (text === undefined) return "*";
  return isName(text) ? text : MALFORMED;
}

/** Such as `prod/sequence/orders`, `prod/sequence/*`, `prod/*` or `*`. */
export function targetText({ namespace, kind, name }: Scope): string {
  if (kind !== undefined) return `${nameText(namespace)}/${kind.toLowerCase()}/${nameText(name)}`;
  return namespace === undefined ? "*" : `${nameText(namespace)}/*`;
}

/** Such as `ann replay prod/sequence/orders --code 503`. */
export function requestText({
  token,
  verb,
  target,
  filter,
}: Pick<AuditEntry, "token" | "verb" | "target" | "filter">): string {
  return [token, verb, target, filter].filter(Boolean).join(" ");
}

/** The flags that would say the same on the command line. */
export function filterText(subject: Subject): string | undefined {
  const { step, where = [], causes = [], since, until, data } = subject;
  const flags: Record<string, string | number | boolean | undefined> = {
    step: step === undefined ? undefined : nameText(step),
    id: listText(subject.ids),
    run: subject.run,
    where: listText(where.map(({ field }) => `${shorten(field, VALUE_LENGTH)}=${LEFT_OUT}`)),
    reason: listText(subject.reasons),
    code: listText(subject.codes),
    // A cause is a subscriber's response, which can quote the event.
    cause: causes.length > 0 && LEFT_OUT,
    since: since && shorten(since, VALUE_LENGTH),
    until: until && shorten(until, VALUE_LENGTH),
    limit: subject.limit,
    unroutable: subject.unroutable,
    resume: subject.resume,
    data: data !== undefined && LEFT_OUT,
    force: subject.force,
    "dry-run": subject.dryRun,
  };
  const words = Object.entries(flags)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([flag, value]) => (value === true ? `--${flag}` : `--${flag} ${String(value)}`));
  return words.length > 0 ? words.join(" ") : undefined;
}

function listText(items: readonly (string | number)[] = []): string | undefined {
  if (items.length === 0) return undefined;
  const more = items.length > ITEMS_SHOWN ? ` and ${items.length - ITEMS_SHOWN} more` : "";
  return items.slice(0, ITEMS_SHOWN).join(",") + more;
}
