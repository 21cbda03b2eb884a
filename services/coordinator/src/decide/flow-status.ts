import {
  type Assessment,
  apiVersionOf,
  type ChildChannelStatus,
  type ChildReference,
  type ChildSubscriptionStatus,
  type Condition,
  conclude,
  distinctInputs,
  type Flow,
  holds,
  type Input,
  type ParallelStatus,
  prefixed,
  type SequenceStatus,
  type Status,
  traitsOf,
} from "@millrace/model";
import { type ChildReadiness, leastReady } from "./child-readiness.ts";

export interface ParentState {
  /** In the order in which events pass through them, as are the Subscriptions. */
  readonly channels: readonly ChildReadiness[];
  readonly subscriptions: readonly ChildReadiness[];
  /** The Triggers that hear the events of its `waitFor` steps. */
  readonly listeners: readonly ChildReadiness[];
  readonly inputs: readonly Input[];
  readonly previous: Status | undefined;
}

interface FlowState extends ParentState {
  readonly flow: Flow;
}

export function flowStatus(state: FlowState, now: string): SequenceStatus | ParallelStatus {
  const { flow, channels, subscriptions, listeners } = state;
  const unready = traitsOf(flow.kind).unreadyStatus;
  const all = (type: string, reason: string, members: readonly ChildReadiness[]): Assessment => {
    const blocker = leastReady(members);
    if (blocker === undefined) return holds(type);
    return { type, status: unready, reason, ...prefixed(blocker.label, blocker.ready) };
  };
  const assessments = [
    all("ChannelsReady", "ChannelsNotReady", channels),
    all("SubscriptionsReady", "SubscriptionsNotReady", [...subscriptions, ...listeners]),
    all("Addressable", "emptyAddress", channels.slice(0, 1)),
  ];
  return {
    observedGeneration: flow.metadata.generation,
    conditions: conclude(assessments, state.previous, now),
    ...childStatuses(state),
    inputs: distinctInputs(state.inputs),
  };
}

function childStatuses(state: FlowState): Partial<SequenceStatus & ParallelStatus> {
  const readyOf = ({ ready, since }: ChildReadiness): Condition => ({
    ...ready,
    lastTransitionTime: since ?? state.flow.metadata.creationTimestamp,
  });
  const channelStatuses = state.channels.map(
    (member): ChildChannelStatus => ({ channel: referenceTo(member), ready: readyOf(member) }),
  );
  const subscriptionStatuses = state.subscriptions.map(
    (member): ChildSubscriptionStatus => ({
      subscription: referenceTo(member),
      ready: readyOf(member),
    }),
  );
  switch (state.flow.kind) {
    case "Sequence":
      return { channelStatuses, subscriptionStatuses };
    case "Parallel":
      return byBranch(channelStatuses, subscriptionStatuses);
  }
}

/** A Parallel has its entry Channel, and then one Channel and two Subscriptions for each branch. */
function byBranch(
  channelStatuses: readonly ChildChannelStatus[],
  subscriptionStatuses: readonly ChildSubscriptionStatus[],
): Partial<ParallelStatus> {
  const [ingressChannelStatus, ...branchChannels] = channelStatuses;
  const branchStatuses = branchChannels.flatMap((filterChannelStatus, index) => {
    const [filter, subscriber] = subscriptionStatuses.slice(index * 2);
    if (filter === undefined || subscriber === undefined) return [];
    return {
      filterSubscriptionStatus: filter,
      filterChannelStatus,
      subscriberSubscriptionStatus: subscriber,
    };
  });
  return { ingressChannelStatus, branchStatuses };
}

function referenceTo({ name }: ChildReadiness): ChildReference {
  return { apiVersion: apiVersionOf(name.kind), ...name };
}
