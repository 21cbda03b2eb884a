export { decideFlow } from "./decide.ts";
export type { FlowEffect } from "./effects.ts";
export { withCutoff } from "./perform.ts";
export { startCoordinatorService } from "./service.ts";
