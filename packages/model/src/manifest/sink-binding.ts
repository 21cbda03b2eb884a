import { isMeshKind } from "../policy/destination.ts";
import { ingressPath } from "../policy/policy.ts";
import { spellingOf } from "./api-version.ts";
import { type Fields, fieldsOf } from "./fields.ts";
import { destination } from "./schema/destination.ts";
import { namespaceName } from "./schema/names.ts";
import { quote } from "./wording.ts";

/** What Knative would put in `K_SINK`, as nearly as a file can tell. */
export function describeSink(binding: Fields, defaultNamespace: string): string | undefined {
  const sink = destination.safeParse(fieldsOf(binding.spec).sink).data;
  const home = namespaceName.safeParse(fieldsOf(binding.metadata).namespace).data;
  if (sink?.ref === undefined) return sink?.uri;

  const ref = typeof sink.ref === "string" ? { name: sink.ref } : sink.ref;
  const { name, namespace = home ?? defaultNamespace } = ref;
  const kind = spellingOf(ref.kind)?.kind;
  if (isMeshKind(kind)) {
    return `${ingressPath({ kind, namespace, name })} on the gateway`;
  }
  return `${sink.uri === undefined ? "" : `${sink.uri} on `}the service ${quote(name)}`;
}
