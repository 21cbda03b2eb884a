/** The format of the file that `--tokens` names. */

import { ANONYMOUS_NAME, type Caller, ROLES } from "@millrace/api";
import { displayName, findKind, isAddressable, type ResourceName } from "@millrace/model";
import {
  formatDiagnostic,
  type ManifestFile,
  mapping,
  namespaceName,
  readDocument,
  resourceName,
} from "@millrace/model/manifest";
import { z } from "zod";
import { hideTokens } from "./secret.ts";

export interface TokenEntry extends Caller {
  readonly sha256: string;
}

export type EntriesReading =
  | { readonly kind: "valid"; readonly entries: readonly TokenEntry[] }
  | { readonly kind: "invalid"; readonly errors: readonly string[] };

/** The name under which a server applies the manifests that it was started with. */
export const STARTUP_NAME = "startup";

const ERRORS_SHOWN = 10;
const ONLY_HASHES = "must not be here: the file holds only a token's hash, as sha256";

/** An address in the form that a caller's `to` holds. */
export function addressOf(to: ResourceName): string {
  return `${to.namespace}/${displayName(to)}`;
}

/** Takes every spelling of a kind that the command line takes. */
function readAddress(text: string): string | undefined {
  const [namespace = "", word = "", name = "", ...rest] = text.split("/");
  const kind = findKind(word)?.kind;
  if (kind === undefined || rest.length > 0) return undefined;
  const takesEvents = isAddressable({ kind }) || kind === "WebhookSource";
  const isNamed =
    namespaceName.safeParse(namespace).success && resourceName.safeParse(name).success;
  return takesEvents && isNamed ? addressOf({ kind, namespace, name }) : undefined;
}

const address = z
  .string()
  .refine(readAddress, "must be NAMESPACE/KIND/NAME of what takes events, such as prod/broker/shop")
  .transform((text) => readAddress(text) ?? text);

// The messages for a name, a hash and a whole entry never quote it, because those are the places
// where a token is likely to be pasted by mistake.
const entryFields = {
  name: z
    .string()
    .regex(/^[a-z\d][\w.@-]{0,62}$/i, 'must be up to 63 letters, digits, "-", "_", "." and "@"')
    .refine((name) => !/^millrace_[\da-f]{48}$/.test(name), "must be a name, and not the token")
    .refine(
      (name) => name !== ANONYMOUS_NAME && name !== STARTUP_NAME,
      "is reserved for Millrace's own use",
    ),
  sha256: z
    .string()
    .regex(/^[\da-f]{64}$/i, "must be the token's SHA-256 in 64 hex digits, and not the token")
    .toLowerCase(),
  role: z.enum(ROLES),
  namespaces: z.array(namespaceName).min(1).optional(),
  to: z.array(address).min(1).optional(),
};

/** A limit that has no effect is refused, since its author would rely on it. */
export const entrySchema = mapping(
  entryFields,
  { token: ONLY_HASHES, secret: ONLY_HASHES },
  { error: "must be a mapping with name, sha256 and role" },
)
  .refine(({ role, namespaces }) => role !== "admin" || namespaces === undefined, {
    path: ["namespaces"],
    error: "cannot limit the role admin, which holds in every namespace",
  })
  .refine(({ role, to }) => role === "publish" || to === undefined, {
    path: ["to"],
    error: "is only for the role publish",
  });

/** `taken` are the tokens that the variables give. */
function fileSchema(taken: readonly TokenEntry[]): z.ZodType<readonly TokenEntry[]> {
  function checkDistinct(entries: readonly TokenEntry[], context: z.RefinementCtx): void {
    for (const field of ["name", "sha256"] as const) {
      const holders = new Map(
        taken.map((each) => [each[field], `MILLRACE_${each.name.toUpperCase()}_TOKEN`]),
      );
      for (const [index, entry] of entries.entries()) {
        const holder = holders.get(entry[field]);
        const message = `is the same as that of ${holder}`;
        if (holder) context.addIssue({ code: "custom", path: [index, field], message });
        else holders.set(entry[field], `tokens[${index}]`);
      }
    }
  }
  const list = z.array(entrySchema, 'must be a list; start each entry with "- "');
  // Deleting the last entry leaves `tokens:` with no value, and must revoke that token.
  const tokens = list.superRefine(checkDistinct).nullable();
  const error = 'must start with "tokens:", followed by the list of entries';
  return mapping({ tokens }, {}, { error }).transform((file) => file.tokens ?? []);
}

/** Each error is a line with its place. None holds a token. */
export function readEntries(file: ManifestFile, taken: readonly TokenEntry[]): EntriesReading {
  const reading = readDocument(file, fileSchema(taken));
  if (reading.kind === "valid") return { kind: "valid", entries: reading.value };
  const errors = reading.errors.slice(0, ERRORS_SHOWN).map((error) => {
    const message = hideTokens(error.message).replace(/^the manifest /, "the file ");
    return formatDiagnostic({ ...error, message });
  });
  return { kind: "invalid", errors };
}
