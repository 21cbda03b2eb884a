import { chmod, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { eventHeaders, ids, millrace, ROOT, scratchFolder, test } from "../harness/index.ts";
import { CLUSTER, docker, INBOX, inbox, PLAIN, RECEIVER, run, Stack, serviceOf } from "./stack.ts";

const SERVICES = ["channel", "coordinator", "gateway", "subscription"];

test("the image has the command, and neither sources nor a package manager", async () => {
  const { version } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
  const start = ["run", "--rm", "--network", "none"];
  const look = "ls /opt/millrace; ls -d /source 2>/dev/null; command -v npm pnpm yarn; true";

  expect(await docker(...start, "millrace:local", "--version")).toBe(version);
  expect(await docker(...start, "--entrypoint", "sh", "millrace:local", "-c", look)).toBe("dist");
});

test.for([PLAIN, CLUSTER])("%s publishes two ports, on loopback", async (file, { defer }) => {
  const stack = new Stack(defer, [file], { GATEWAY_PORT: "", NATS_PORT: "" });

  const { services } = JSON.parse(await stack.compose("config", "--format", "json"));

  const published = Object.keys(services).flatMap((name) =>
    (services[name].ports ?? []).map((port) => `${name} ${port.host_ip}:${port.published}`),
  );
  expect(published).toEqual(["gateway 127.0.0.1:7070", "nats 127.0.0.1:4222"]);
});

test("a plain `up` is healthy, open and not root, and stops cleanly", async ({ defer }) => {
  const stack = await new Stack(defer, [PLAIN]).up();

  const health = (await stack.inspect()).map((one) => [serviceOf(one), one.State.Health.Status]);
  expect(Object.fromEntries(health)).toEqual(
    Object.fromEntries([...SERVICES, "nats"].map((name) => [name, "healthy"])),
  );
  for (const name of SERVICES) {
    expect(await stack.compose("exec", "-T", name, "stat", "-c", "%u", "/proc/1")).toBe("1000");
  }
  expect(await (await stack.user()).cli(["get"])).toMatchObject({ code: 0 });
  const varz = await stack.compose("exec", "-T", "nats", "wget", "-qO-", "127.0.0.1:8222/varz");
  expect(JSON.parse(varz)).toMatchObject({
    max_payload: 8 * 1024 * 1024,
    jetstream: { config: { sync_always: true, store_dir: "/data/jetstream" } },
  });

  // Docker would take half a minute to say "unhealthy", so the check is run directly.
  const [gateway] = await stack.inspect("gateway");
  const check = () =>
    docker("exec", gateway.Id, ...gateway.Config.Healthcheck.Test.slice(1)).then(
      () => 0,
      ({ code }) => code,
    );
  expect(await check()).toBe(0);
  await stack.compose("stop", "nats");
  await expect.poll(check).toBe(1);
  await stack.compose("start", "nats");
  await expect.poll(check).toBe(0);

  await stack.compose("stop");
  const stopped = await stack.inspect(...SERVICES);
  expect(stopped.map(({ State }) => State.ExitCode)).toEqual([0, 0, 0, 0]);
});

test("tokens are asked for when set, and addresses use the public URL", async ({ defer }) => {
  const admin = { MILLRACE_ADMIN_TOKEN: "admin-token-for-this-test" };
  const stack = await new Stack(defer, [PLAIN, RECEIVER], {
    ...admin,
    MILLRACE_PUBLISH_TOKEN: "publish-token-for-this-test",
    MILLRACE_PUBLIC_URL: "https://events.example",
  }).up();
  const user = await stack.user();
  const publisher = { authorization: "Bearer publish-token-for-this-test" };

  expect((await fetch(user.resourceUrl("Channel"))).status).toBe(401);
  expect((await fetch(user.resourceUrl("Channel"), { headers: publisher })).status).toBe(401);
  await user.must(["apply", "-f", "-", "--wait"], { stdin: JSON.stringify(inbox()), env: admin });
  expect(await user.must(["get", INBOX, "-o", "json"], { env: admin })).toContain(
    "https://events.example/channels/default/inbox",
  );

  expect(await user.post(INBOX, eventHeaders("e0"), "{}")).toMatchObject({ status: 401 });
  const accepted = await user.post(INBOX, { ...eventHeaders("e0"), ...publisher }, "{}");
  expect(accepted).toMatchObject({ status: 202 });
  await (await stack.receiver()).expectAll(ids(1));
});

test("a gateway that serves HTTPS is healthy", async ({ defer }) => {
  const folder = await scratchFolder(defer);
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost".split(" ");
  await run("openssl", [...request, "-out", cert, "-keyout", key]);
  await Promise.all([folder, cert, key].map((path) => chmod(path, 0o755)));
  const stack = new Stack(defer, [PLAIN, "test/docker/tls.yaml"], { TLS_FOLDER: folder });

  await stack.up();

  expect(await stack.inspect("gateway")).toMatchObject([
    { State: { Health: { Status: "healthy" } } },
  ]);
  const server = `https://${await stack.address("gateway", 7070)}`.replace(
    "127.0.0.1",
    "localhost",
  );
  const env = { NODE_EXTRA_CA_CERTS: cert };
  expect(await millrace(["get", "--server", server], { env })).toMatchObject({ code: 0 });
});

test("the compose example takes an order through its three steps", async ({ defer }) => {
  const stack = await new Stack(defer, ["examples/compose/compose.yaml"], { CHARGE: "" }).up();

  const order = ["sequence/orders", "--type", "order.placed", "--data", '{"id": 1}'];
  await stack.compose("exec", "-T", "gateway", "millrace", "send", ...order);

  await expect.poll(() => stack.compose("logs", "shop")).toContain('/ship order.charged {"id": 1}');
});
