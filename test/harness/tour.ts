import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import type { Defer } from "./command.ts";
import { lastingPort } from "./ports.ts";

/** Types `lines` into a shell, and ends all that they started when the test ends. */
export function terminal(defer: Defer, lines: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const shell = spawn("sh", ["-ec", lines.join("\n")], { cwd, env, detached: true });
  let screen = "";
  for (const stream of [shell.stdout, shell.stderr]) stream.on("data", (text) => (screen += text));
  let isOpen = true;
  const closed = once(shell, "close").finally(() => (isOpen = false));
  defer(() => isOpen && process.kill(-shell.pid!, "SIGTERM") && closed);
  return { screen: () => screen, closed };
}

/** Does what `init` printed in `cwd`, word for word. Only the ports differ, through variables. */
export async function followTour(defer: Defer, printed: string, cwd: string, base = process.env) {
  const [port, shopPort] = [await lastingPort(), await lastingPort()];
  const env = {
    ...base,
    PORT: String(shopPort),
    MILLRACE_ENDPOINT: `shop=http://127.0.0.1:${shopPort}`,
    MILLRACE_PORT: String(port),
    MILLRACE_SERVER: `http://127.0.0.1:${port}`,
    MILLRACE_NATS_PORT: "0",
  };
  const lessons = printed.split(/^\d\. .*$/m).slice(1);
  const [serve, up, deliver, fail, replay] = lessons.map((text) => text.match(/(?<=^ {3}).+/gm)!);
  expect(lessons).toHaveLength(5);

  const enter = deliver.slice(0, -1);
  async function type(line: string) {
    const { screen, closed } = terminal(defer, [...enter, line], cwd, env);
    const [code] = await closed;
    expect({ line, code, screen: screen() }).toMatchObject({ code: 0 });
    return screen();
  }

  const shop = terminal(defer, serve, cwd, env);
  const mesh = terminal(defer, up, cwd, env);
  await expect.poll(shop.screen).toContain("The shop is at");
  await expect.poll(mesh.screen).toContain("Millrace is ready.");

  await type(deliver.at(-1)!);
  await expect.poll(shop.screen).toContain("shipped tea");
  await type(fail[0]);
  await expect.poll(() => type(fail[1])).toMatch(/^1 .*step charge .*422 the card/m);
  expect(await type(replay[0])).toContain("1 dead letter replayed");
  await expect.poll(shop.screen).toContain("shipped jam");

  expect(shop.screen().trim().split("\n").slice(1)).toEqual([
    "/reserve 200 reserved tea",
    "/charge 200 charged 4",
    "/ship 200 shipped tea",
    "/reserve 200 reserved jam",
    "/charge 422 the card does not cover 600",
    "/charge 200 charged 6",
    "/ship 200 shipped jam",
  ]);
}
