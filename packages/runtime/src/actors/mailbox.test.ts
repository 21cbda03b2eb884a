import { expect, test, vi } from "vitest";
import { Mailbox } from "./mailbox.ts";

test("mail that comes during a turn is all taken by the next, and turns never overlap", async () => {
  const turns: string[] = [];
  const idle = vi.fn();
  const mailbox = new Mailbox<string>(
    async (mail) => {
      turns.push(`begin ${mail.join()}`);
      await new Promise(setImmediate);
      turns.push("end");
      return "idle";
    },
    vi.fn(),
    idle,
  );

  for (const message of ["a", "b", "c"]) mailbox.deliver(message);

  await expect.poll(() => idle).toHaveBeenCalledOnce();
  expect(turns).toEqual(["begin a", "end", "begin b,c", "end"]);
});

test("a turn that fails or waits is taken again, with no mail to bring it on", async () => {
  const failure = new Error("broken");
  const turn = vi
    .fn()
    .mockRejectedValueOnce(failure)
    .mockResolvedValueOnce("waiting")
    .mockResolvedValue("idle");
  const [failed, idle] = [vi.fn(), vi.fn()];

  new Mailbox(turn, failed, idle).deliver("a");

  await expect.poll(() => idle).toHaveBeenCalledOnce();
  expect(turn.mock.calls).toEqual([[["a"]], [[]], [[]]]);
  expect(failed.mock.calls).toEqual([[failure]]);
});

test("a flood of mail is cut off", async () => {
  const turn = vi.fn().mockResolvedValue("idle");
  const idle = vi.fn();
  const mailbox = new Mailbox(turn, vi.fn(), idle);

  for (let message = 0; message < 50_000; message++) mailbox.deliver(message);

  await expect.poll(() => idle).toHaveBeenCalledOnce();
  expect(turn.mock.calls.map(([mail]) => mail.length)).toEqual([1, 10_000]);
});

test("all the mail that comes while an actor waits for a place shares one turn", async () => {
  const turn = vi.fn().mockResolvedValue("idle");
  const idle = vi.fn();
  const waiting = [];
  const admit = (work) => new Promise((place) => waiting.push(place)).then(work);
  const mailbox = new Mailbox(turn, vi.fn(), idle, admit);

  for (const message of ["a", "b", "c"]) mailbox.deliver(message);
  expect(turn).not.toHaveBeenCalled();
  waiting[0]();

  await expect.poll(() => idle).toHaveBeenCalledOnce();
  expect(turn.mock.calls).toEqual([[["a", "b", "c"]]]);
});
