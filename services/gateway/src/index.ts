export { type Gateway, startGateway } from "./gateway.ts";
export { isLoopback } from "./http/access.ts";
