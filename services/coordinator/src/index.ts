export { withCutoff } from "./decide/children.ts";
export type { FlowEffect } from "./decide/effects.ts";
export { decideFlow } from "./decide/flow.ts";
export { startCoordinatorService } from "./service.ts";
