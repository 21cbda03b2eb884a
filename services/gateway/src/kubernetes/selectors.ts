import { ApiError } from "@millrace/api";
import { parseSelector, type ResourceName, type Selector } from "@millrace/model";

type Query = Readonly<Record<string, string | undefined>>;

const FIELD_TERM = /^metadata\.(name|namespace)(==?|!=)/;

export interface Selection {
  readonly byName: (name: Pick<ResourceName, "name" | "namespace">) => boolean;
  readonly byLabel: Selector;
}

/**
 * Refuses a selector that it cannot apply. If that were ignored, a client that deletes what it
 * lists would delete everything.
 */
export function selectorsOf({ labelSelector, fieldSelector }: Query): Selection {
  const byLabel = read("labelSelector", labelSelector);
  const byField = read("fieldSelector", fieldSelector);
  if (fieldSelector && !fieldSelector.split(",").every((term) => FIELD_TERM.test(term))) {
    throw new ApiError(400, "fieldSelector can compare only metadata.name and metadata.namespace");
  }
  return {
    byLabel,
    byName: ({ name, namespace }) =>
      byField({ "metadata.name": name, "metadata.namespace": namespace }),
  };
}

function read(parameter: string, text: unknown): Selector {
  if (text === undefined || text === "") return () => true;
  const selector = typeof text === "string" ? parseSelector(text) : undefined;
  if (selector === undefined) throw new ApiError(400, `${parameter} is not a valid selector`);
  return selector;
}
