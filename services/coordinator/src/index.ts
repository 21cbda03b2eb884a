export { decideFlow, type FlowEffect } from "./decide.ts";
export { startCoordinatorService } from "./service.ts";
