import type { Destination } from "../../policy/spec.ts";

interface Jsonata {
  readonly expression: string;
}

/** What becomes of the sink's answer. With neither field, it is passed on as it is. */
export interface TransformReply {
  readonly jsonata?: Jsonata;
  readonly discard?: boolean;
}

export interface EventTransformSpec {
  readonly jsonata: Jsonata;
  /** Without one, the new event is the reply. */
  readonly sink?: Destination;
  readonly reply?: TransformReply;
}
