export { decideChannel } from "./decide/channel.ts";
export type { ChannelEffect } from "./decide/effects.ts";
export { storedChannel } from "./decide/view.ts";
export { startChannelService } from "./service.ts";
