import { type ApiError, type Caller, mayUseNamespace, type Scope } from "@millrace/api";
import { ALL_KINDS, type Catalog, nameOf, type Resource, type ResourceName } from "@millrace/model";
import { NotFound } from "../../http/not-found.ts";

/** A scope, narrowed to the namespaces of a caller that is limited to some. */
export type CallerScope = Scope & Pick<Caller, "namespaces">;

export function limitedTo<Query extends Scope>(caller: Caller, query: Query): Query & CallerScope {
  return { ...query, namespaces: caller.namespaces };
}

/** With `catalog`, a control request is also told of other namespaces that have such a resource. */
export function notFound(name: ResourceName, catalog?: Catalog): ApiError {
  const sameNamed = catalog ? inScope(catalog, { kind: name.kind, name: name.name }) : [];
  const elsewhere = sameNamed.map(({ metadata }) => metadata.namespace);
  return new NotFound(name, elsewhere);
}

export function mustGet(catalog: Catalog, name: ResourceName): Resource {
  const resource = catalog.get(name);
  if (resource === undefined) throw notFound(name, catalog);
  return resource;
}

export function isWithin(scope: CallerScope, name: ResourceName): boolean {
  if (!mayUseNamespace(scope, name.namespace)) return false;
  const fields = ["kind", "namespace", "name"] as const;
  return fields.every((field) => scope[field] === undefined || scope[field] === name[field]);
}

/** The resources in a scope, sorted by kind, then by namespace and name. */
export function inScope(catalog: Catalog, scope: CallerScope): Resource[] {
  const sortKey = ({ metadata }: Resource): string => `${metadata.namespace} ${metadata.name}`;
  const kinds = scope.kind ? [scope.kind] : ALL_KINDS;
  return kinds.flatMap((each) =>
    catalog
      .list(each)
      .filter((resource) => isWithin(scope, nameOf(resource)))
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1)),
  );
}
