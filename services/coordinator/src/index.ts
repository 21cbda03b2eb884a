export { decideFlow } from "./decide/flow.ts";
export type { FlowEffect } from "./decide/effects.ts";
export { withCutoff } from "./decide/children.ts";
export { startCoordinatorService } from "./service.ts";
