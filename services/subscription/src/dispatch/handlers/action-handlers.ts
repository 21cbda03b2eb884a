import type { CloudEvent } from "@millrace/events";
import { ApiCalls } from "../api-call/api-call.ts";
import { Forwarder } from "../calls/forwarder.ts";
import { Requests } from "../calls/requests.ts";
import { StepCaller } from "../calls/step-caller.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import type { Observer } from "../observe/observer.ts";
import type { OpenCallsByRole } from "../observe/open-calls.ts";
import { DeadLetterWriter } from "../recording/dead-letter-writer.ts";
import { HistoryRecorder } from "../recording/history-recorder.ts";
import type { SendResult } from "../transport/send.ts";
import { CallHandler } from "./call.ts";
import { FanOutHandler } from "./fan-out.ts";
import type { Attempt } from "./handler.ts";
import { ListenHandler } from "./listen.ts";
import { UndoHandler } from "./undo.ts";
import { WaitHandler } from "./wait.ts";

/** One Subscription's handler for each kind of action. An edit can change which kind it has. */
export class ActionHandlers {
  readonly #call: CallHandler;
  readonly #wait: WaitHandler;
  readonly #fanOut: FanOutHandler;
  readonly #listen: ListenHandler;
  readonly #undo: UndoHandler;

  constructor(
    context: DispatchContext,
    { binding, fence }: Pick<DeliveryGuard, "binding" | "fence">,
    observe: Observer,
    openCalls: OpenCallsByRole,
  ) {
    const shared = {
      context,
      binding,
      observe,
      history: new HistoryRecorder(context.store, binding),
      deadLetters: new DeadLetterWriter(context, binding, fence),
      requests: new Requests(context, binding, openCalls.subscriber),
      forwarder: new Forwarder(context, binding, openCalls.reply),
      apiCalls: new ApiCalls(context.evaluator, binding.revision.uid),
    };
    const parts = { ...shared, caller: new StepCaller(shared) };
    this.#call = new CallHandler(parts);
    this.#wait = new WaitHandler(parts);
    this.#fanOut = new FanOutHandler(parts);
    this.#listen = new ListenHandler(parts);
    this.#undo = new UndoHandler(parts);
  }

  /** A new kind of action has no case here, and the compiler then asks for its handler. */
  handle(attempt: Attempt<DecodedEvent>, event: CloudEvent): Promise<SendResult> {
    const { progress } = attempt.message;
    if (progress?.undoing) return this.#undo.handle(attempt, event, progress);
    const { action } = attempt.policy;
    switch (action.kind) {
      case "route":
        return this.#call.handle(attempt, event, action);
      case "wait":
        return this.#wait.handle(attempt, event, action);
      case "parallel":
      case "forEach":
        return this.#fanOut.handle(attempt, event, action);
      case "listen":
        return this.#listen.handle(attempt, event, action);
    }
  }
}
