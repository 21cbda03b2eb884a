import { MILLRACE_GROUP } from "../api-groups.ts";
import type { PassiveTraits } from "../traits.ts";
import type { EndpointSpec } from "./spec.ts";

export const ENDPOINT_TRAITS: PassiveTraits<EndpointSpec> = {
  role: "passive",
  group: MILLRACE_GROUP,
  shortNames: [],
  secrets({ url, headers = {}, signingSecret, auth }) {
    const sources = [
      url,
      ...Object.values(headers),
      auth?.oauth2?.clientSecret,
      auth?.basic?.password,
    ];
    const names = sources.flatMap((source) => (typeof source === "object" ? source.secret : []));
    return signingSecret === undefined ? names : [...names, signingSecret];
  },
};
