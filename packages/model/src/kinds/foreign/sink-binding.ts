import { spellingOf } from "../../manifest/api-version.ts";
import { quote } from "../../manifest/diagnostics/wording.ts";
import { type Fields, fieldsOf } from "../../manifest/fields.ts";
import { destination } from "../../manifest/schema/destination.ts";
import { namespaceName } from "../../manifest/schema/names.ts";
import { ingressPath } from "../../policy/policy.ts";
import { isMeshKind } from "../roles.ts";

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
