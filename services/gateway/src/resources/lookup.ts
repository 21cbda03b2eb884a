import { ApiError, type Scope } from "@millrace/api";
import {
  type Catalog,
  displayName,
  type Kind,
  KINDS,
  nameOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";

export function notFound(name: ResourceName): ApiError {
  return new ApiError(404, `${displayName(name)} does not exist in namespace ${name.namespace}`);
}

export function mustGet(catalog: Catalog, name: ResourceName): Resource {
  const resource = catalog.get(name);
  if (resource === undefined) throw notFound(name);
  return resource;
}

export function isWithin(scope: Scope, name: ResourceName): boolean {
  const fields = ["kind", "namespace", "name"] as const;
  return fields.every((field) => scope[field] === undefined || scope[field] === name[field]);
}

/** By kind, then by namespace and name. */
export function inScope(catalog: Catalog, scope: Scope): Resource[] {
  const sortKey = ({ metadata }: Resource): string => `${metadata.namespace} ${metadata.name}`;
  const kinds = scope.kind ? [scope.kind] : (Object.keys(KINDS) as Kind[]);
  return kinds.flatMap((each) =>
    catalog
      .list(each)
      .filter((resource) => isWithin(scope, nameOf(resource)))
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1)),
  );
}
