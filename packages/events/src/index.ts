export { carriedHeaders } from "./carried-headers.ts";
export {
  decodeContent,
  decodeWithinBudget,
  isEncoded,
  KNOWN_CODINGS,
} from "./content-encoding.ts";
export { type AttributeValue, type CloudEvent, createEvent, withAttributes } from "./event.ts";
export { claimsToBeEvent, fromHttp, toHttp } from "./http.ts";
export { fromJsonBatch as fromHttpBatch, fromJson } from "./json-reader.ts";
export { toJson } from "./json-writer.ts";
export { type EventLimits, dataSettingOf, largestBodyBytes, NO_LIMITS } from "./limits.ts";
export { httpMode, isJsonType, isMediaType, isUtf8TextType } from "./media-type.ts";
export { type HeaderList, type Message, NO_BODY } from "./message.ts";
export { decodeNats, fromNats, toNats } from "./nats.ts";
export type { BatchReading, Reading, Refusal } from "./reading.ts";
export { checkAttributes, checkName, isExtension } from "./attributes.ts";
export { checkSize } from "./limits.ts";
export { type FieldTest, fieldMeantBy, isField, type Where, where } from "./where.ts";
