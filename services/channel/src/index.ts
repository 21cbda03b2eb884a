export { decideChannel } from "./decide.ts";
export type { ChannelEffect } from "./effects.ts";
export { startChannelService } from "./service.ts";
export { storedChannel } from "./view.ts";
