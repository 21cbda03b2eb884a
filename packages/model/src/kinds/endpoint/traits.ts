import { MILLRACE_GROUP } from "../api-groups.ts";
import type { PassiveTraits } from "../traits.ts";
import type { EndpointSpec } from "./spec.ts";

export const ENDPOINT_TRAITS: PassiveTraits<EndpointSpec> = {
  role: "passive",
  group: MILLRACE_GROUP,
  shortNames: [],
  secrets({ headers = {}, signingSecret }) {
    const inHeaders = Object.values(headers).flatMap((source) =>
      typeof source === "string" ? [] : source.secret,
    );
    return signingSecret === undefined ? inHeaders : [...inHeaders, signingSecret];
  },
};
