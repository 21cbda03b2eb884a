export { decideFlow } from "./decide/flow.ts";
export type { FlowEffect } from "./decide/effects.ts";
export { withCutoff } from "./perform/perform.ts";
export { startCoordinatorService } from "./service.ts";
