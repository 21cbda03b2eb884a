import { ApiError, type Scope } from "@millrace/api";
import {
  ALL_KINDS,
  type Catalog,
  displayName,
  nameOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";

const NAMESPACES_SHOWN = 3;

/**
 * With `catalog`, the error also names other namespaces that have such a resource. Pass it only for
 * callers who may list resources.
 */
export function notFound(name: ResourceName, catalog?: Catalog): ApiError {
  const absence = `${displayName(name)} does not exist in namespace ${name.namespace}`;
  const sameNamed = catalog ? inScope(catalog, { kind: name.kind, name: name.name }) : [];
  const others = sameNamed.map(({ metadata }) => metadata.namespace);
  if (others.length === 0) return new ApiError(404, absence);
  const more =
    others.length > NAMESPACES_SHOWN ? ` and ${others.length - NAMESPACES_SHOWN} more` : "";
  const shown = others.slice(0, NAMESPACES_SHOWN).join(", ") + more;
  return new ApiError(
    404,
    `${absence}; it exists in namespace${others.length > 1 ? "s" : ""} ${shown}`,
  );
}

export function mustGet(catalog: Catalog, name: ResourceName): Resource {
  const resource = catalog.get(name);
  if (resource === undefined) throw notFound(name, catalog);
  return resource;
}

export function isWithin(scope: Scope, name: ResourceName): boolean {
  const fields = ["kind", "namespace", "name"] as const;
  return fields.every((field) => scope[field] === undefined || scope[field] === name[field]);
}

/** The resources in a scope, sorted by kind, then by namespace and name. */
export function inScope(catalog: Catalog, scope: Scope): Resource[] {
  const sortKey = ({ metadata }: Resource): string => `${metadata.namespace} ${metadata.name}`;
  const kinds = scope.kind ? [scope.kind] : ALL_KINDS;
  return kinds.flatMap((each) =>
    catalog
      .list(each)
      .filter((resource) => isWithin(scope, nameOf(resource)))
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1)),
  );
}
