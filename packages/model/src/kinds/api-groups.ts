export const MESSAGING_GROUP = "messaging.knative.dev";
export const EVENTING_GROUP = "eventing.knative.dev";
export const FLOWS_GROUP = "flows.knative.dev";
export const SOURCES_GROUP = "sources.knative.dev";
export const MILLRACE_GROUP = "millrace.dev";

/** Those of our groups in which Knative has many more kinds, such as EventType and SinkBinding. */
export const SHARED_GROUPS: readonly string[] = [EVENTING_GROUP, SOURCES_GROUP];

/** The versions that Knative has published of a group, newest first. All are read like `v1`. */
export function versionsOf(group: string): readonly string[] {
  return group === SOURCES_GROUP
    ? ["v1", "v1beta2", "v1beta1", "v1alpha2", "v1alpha1"]
    : ["v1", "v1beta1", "v1alpha1"];
}
