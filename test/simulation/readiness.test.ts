import { type ActorMessage, sameName } from "@millrace/model";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { applyMissing, edit, remove } from "./edits.ts";
import { assertAllDelivering, assertReadyIsTrue } from "./invariants.ts";
import { type Turn, World } from "./world.ts";

/** Lets a test take one field out of the check that a message is about the current revision. */
const sabotage = vi.hoisted(() => ({ ignored: undefined as string | undefined }));
afterEach(() => void (sabotage.ignored = undefined));

vi.mock("../../packages/model/src/resource/revision.ts", async (importOriginal) => {
  const real =
    await importOriginal<typeof import("../../packages/model/src/resource/revision.ts")>();
  const blind = (a, b) =>
    a && sabotage.ignored ? { ...a, [sabotage.ignored]: b[sabotage.ignored] } : a;
  return { ...real, sameRevision: (a, b) => real.sameRevision(blind(a, b), b) };
});

const WEIGHTS = {
  edit: 4,
  remove: 1,
  remake: 1,
  begin: 8,
  advance: 8,
  crash: 1,
  serve: 2,
  restart: 1,
  calm: 3,
};

const move = fc.record({
  kind: fc.oneof(
    ...Object.entries(WEIGHTS).map(([kind, weight]) => ({ arbitrary: fc.constant(kind), weight })),
  ),
  which: fc.nat(999),
  picks: fc.array(fc.nat(999), { maxLength: 4 }),
});

/** Plays moves against the world, and checks Ready after every single read and write. */
class Game {
  readonly world = new World();
  /** The turns under way. Several may belong to one actor, as when a frozen replica wakes. */
  readonly #turns: Turn[] = [];
  #delivered = 0;

  play({ kind, which, picks }) {
    const { world } = this;
    const turn = this.#turns[which % this.#turns.length];
    const replica = which % world.dispatchers.length;

    if (kind === "edit") edit(world, which, picks[0] ?? 0);
    if (kind === "remove") remove(world, which);
    if (kind === "remake") this.#remake(which);
    if (kind === "begin") this.#begin(which, picks);
    if (kind === "advance" && turn)
      this.#advance(turn, picks.length === 0 ? Infinity : picks.length);
    if (kind === "crash" && turn) this.#turns.splice(this.#turns.indexOf(turn), 1);
    if (kind === "serve") this.#serve(replica, this.#anyMail("dispatchers", picks));
    if (kind === "restart") world.dispatchers[replica].clear();
    if (kind === "calm") this.calm(picks.length + 1);
    assertReadyIsTrue(world);
  }

  /**
   * Lets the stale turns end, then runs the actors without faults until they should have converged.
   */
  finish() {
    while (this.#turns.length > 0) this.#advance(this.#turns[0], Infinity);
    this.#delivered = this.world.sent.length;
    this.calm(12);
    applyMissing(this.world);
    this.calm(14);
  }

  /** Rounds in which each actor takes a whole turn, and gets the last round's mail. */
  calm(rounds: number) {
    const { world } = this;
    for (let round = 0; round < rounds; round++) {
      const mail = world.sent.slice(this.#delivered);
      this.#delivered = world.sent.length;
      this.#serve(0, mail.filter(isFor("dispatchers")));
      for (const actor of world.actors)
        this.#advance(world.turn(actor, mail.filter(isFor(actor))), Infinity);
    }
  }

  /** Recreates a resource under a new uid, while messages for the old one can still arrive. */
  #remake(which: number) {
    remove(this.world, which);
    this.calm(3);
    applyMissing(this.world);
  }

  #begin(which: number, picks: number[]) {
    const { actors } = this.world;
    const actor = actors[which % actors.length];
    if (actor === undefined) return;
    const turn = this.world.turn(actor, this.#anyMail(actor, picks));
    this.#turns.push(turn);
    this.#advance(turn, 1 + ((picks[0] ?? 0) % 3));
  }

  /** Drawn from all that was ever sent, so mail is lost, repeated, late and out of order. */
  #anyMail(to, picks: number[]) {
    const all = this.world.sent.filter(isFor(to));
    return picks.flatMap((pick) => all.at(-1 - (pick % all.length)) ?? []);
  }

  #advance(turn: Turn, steps: number) {
    for (let step = 0; step < steps; step++) {
      const { done } = turn.next();
      assertReadyIsTrue(this.world);
      if (!done) continue;
      if (this.#turns.includes(turn)) this.#turns.splice(this.#turns.indexOf(turn), 1);
      return;
    }
  }

  #serve(replica: number, mail: ActorMessage[]) {
    for (const { message } of mail)
      if (message.kind === "serve") this.world.serve(replica, message.binding);
  }
}

const isFor =
  (actor) =>
  ({ to }: ActorMessage) =>
    to === "dispatchers" || actor === "dispatchers" ? to === actor : sameName(to, actor);

const readyIsTrueAndComes = fc.property(
  fc.array(move, { minLength: 20, maxLength: 120, size: "max" }),
  (moves) => {
    const game = new Game();
    applyMissing(game.world);
    for (const each of moves) game.play(each);
    game.finish();
    assertAllDelivering(game.world);
  },
);

const RUNS = { seed: 20_261_225, numRuns: 100 };

test("whatever happens to messages and actors, Ready is never early and comes in the end", () => {
  // Each run takes over half a second. The controls below stop at their first failure.
  const numRuns = Number(process.env.SIMULATION_SEEDS ?? 40);

  expect(() => fc.assert(readyIsTrueAndComes, { ...RUNS, numRuns })).not.toThrow();
});

test.each(["generation", "number", "uid"])(
  "it would be early without the check of the %s",
  (field) => {
    sabotage.ignored = field;

    const { errorInstance } = fc.check(readyIsTrueAndComes, { ...RUNS, endOnFailure: true });

    expect(String(errorInstance)).toMatch(
      /Ready before its floor|Ready Subscription has no consumer/,
    );
  },
);
