import { ApiError } from "@millrace/api";
import {
  type Catalog,
  displayName,
  isFlow,
  nameOf,
  type Resource,
  type Stage,
  stagesCalled,
  stagesOf,
} from "@millrace/model";

/**
 * Returns the stages that `--step` selects. For an unknown step, the error lists those that exist.
 */
export function mustPickStages(catalog: Catalog, resource: Resource, step: string): Stage[] {
  const name = displayName(nameOf(resource));
  if (!isFlow(resource)) throw new ApiError(400, `${name} has no steps; --step is for a flow`);
  const stages = stagesCalled(step, resource, catalog);
  if (stages.length > 0) return stages;
  const labels = new Set(stagesOf(resource).map(({ label }) => label));
  throw new ApiError(404, `${name} has no step "${step}"; it has ${[...labels].join(", ")}`);
}
