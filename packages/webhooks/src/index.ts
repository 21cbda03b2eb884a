export { dataOf } from "./event/data.ts";
export { type Delivery, deliveryOf, eventOf, safeEventOf } from "./event/delivery.ts";
export { signStandard, standardKeyOf } from "./providers/standard.ts";
export { schemeOf } from "./providers/table.ts";
export { accessTokenOf } from "./request.ts";
export type { Scheme } from "./scheme.ts";
export { signedHeaders } from "./verification/sign.ts";
export { keysOf, verify } from "./verification/verify.ts";
export {
  type CleanHead,
  variablesOf,
  withoutCredentials,
} from "./verification/without-credentials.ts";
