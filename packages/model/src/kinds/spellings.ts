/** The names by which manifests, URLs and the command line refer to kinds. */

import { ALL_KINDS, type Kind, traitsOf } from "./table.ts";

export interface KindSpelling {
  /** The kind that it is stored as. */
  readonly kind: Kind;
  /** The kind as manifests spell it. */
  readonly spelling: string;
  readonly group: string;
  readonly version: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
}

function spelled(kind: Kind, spelling: string, shortNames: readonly string[]): KindSpelling {
  const { group, version = "v1" } = traitsOf(kind);
  return { kind, spelling, group, version, plural: `${spelling.toLowerCase()}s`, shortNames };
}

/** Each kind under its own name. */
export const KINDS = Object.fromEntries(
  ALL_KINDS.map((kind) => [kind, spelled(kind, kind, traitsOf(kind).shortNames)]),
) as Readonly<Record<Kind, KindSpelling>>;

/** Each kind under its own name, and then the aliases, such as InMemoryChannel. */
export const KIND_SPELLINGS: readonly KindSpelling[] = [
  ...Object.values(KINDS),
  ...ALL_KINDS.flatMap((kind) =>
    Object.entries(traitsOf(kind).aliases ?? {}).map(([alias, shortNames]) =>
      spelled(kind, alias, shortNames),
    ),
  ),
];

export function apiVersionOf(kind: Kind): string {
  const { group, version } = KINDS[kind];
  return `${group}/${version}`;
}

/** Finds a kind by any word that a person may type for it. */
export function findKind(word: string): KindSpelling | undefined {
  const lower = word.toLowerCase();
  return KIND_SPELLINGS.find(({ spelling, plural, shortNames }) =>
    [spelling.toLowerCase(), plural, ...shortNames].includes(lower),
  );
}
