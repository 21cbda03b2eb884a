export { fromHttpBytes } from "./binary-mode/header-value.ts";
export { checkAttributes, checkName, isExtension } from "./event/attributes.ts";
export {
  type AttributeValue,
  type CloudEvent,
  createEvent,
  withAttributes,
} from "./event/event.ts";
export { httpMode, isJsonType, isMediaType, isUtf8TextType } from "./event/media-type.ts";
export { type HeaderList, isNamed, type Message, NO_BODY } from "./event/message.ts";
export { isTimestamp } from "./event/timestamp.ts";
export type { BatchReading, Reading, Refusal } from "./event/reading.ts";
export {
  fieldMeantBy,
  type FieldTest,
  isDataPath,
  isField,
  normalTest,
  valuesOf,
  type Where,
  where,
} from "./filter/where.ts";
export {
  dataEditor,
  itemsOf,
  jsonAt,
  type JsonReading,
  readAsJson,
  type SetMembers,
} from "./json/json-data.ts";
export { fromJson, fromJsonBatch as fromHttpBatch } from "./json/json-reader.ts";
export { toJson } from "./json/json-writer.ts";
export { carriedHeaders } from "./transport/carried-headers.ts";
export {
  decodeContent,
  decodeWithinBudget,
  isEncoded,
  KNOWN_CODINGS,
} from "./transport/content-encoding.ts";
export { claimsToBeEvent, fromHttp, toHttp } from "./transport/http.ts";
export { decodeNats, fromNats, toNats } from "./transport/nats.ts";
export {
  dataSettingOf,
  type EventLimits,
  largestBodyBytes,
  NO_LIMITS,
} from "./validation/limits.ts";
export { checkSize } from "./validation/limits.ts";
