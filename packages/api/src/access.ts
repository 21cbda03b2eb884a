export const ROLES = ["publish", "read", "operate", "admin"] as const;

export type Role = (typeof ROLES)[number];

/** What a route can ask of its caller. Each right is named after the least role that has it. */
export type Right = Role;

export const RIGHTS_OF: Readonly<Record<Role, readonly Right[]>> = {
  publish: ["publish"],
  read: ["read"],
  operate: ["read", "operate"],
  admin: ["publish", "read", "operate", "admin"],
};

/** Who made a request. It never holds the token itself. */
export interface Caller {
  /** The token's name, or `anonymous` where the gateway asks for no token. */
  readonly name: string;
  readonly role: Role;
  /** Without this, the role holds in every namespace. */
  readonly namespaces?: readonly string[];
  /** The addresses that a `publish` token is limited to, each as `NAMESPACE/KIND/NAME`. */
  readonly to?: readonly string[];
}

/** What the gateway tells a caller about itself. */
export interface Identity extends Caller {
  readonly rights: readonly Right[];
}

/** The name of a caller that showed no token, because none was needed. No token can have it. */
export const ANONYMOUS_NAME = "anonymous";

export function mayUseNamespace({ namespaces }: Pick<Caller, "namespaces">, name: string): boolean {
  return namespaces?.includes(name) ?? true;
}
