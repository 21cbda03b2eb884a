export { fetchFromDebian, findNatsServer } from "./find.ts";
export { type NatsServer, startNatsServer } from "./start.ts";
