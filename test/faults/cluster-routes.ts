import { expect } from "vitest";
import type { Defer } from "../harness/command.ts";
import type { NatsNode } from "./nats-node.ts";
import { type Proxy, startProxy } from "./proxy.ts";

/** The connections between the nodes of a cluster, with a proxy from each node to each. */
export async function startClusterRoutes(defer: Defer, nodes: NatsNode[]) {
  const routes: { from: NatsNode; to: NatsNode; proxy: Proxy }[] = [];
  // A node counts its routes to learn the cluster's size, so it has one to itself too.
  for (const from of nodes) {
    for (const to of nodes) {
      routes.push({ from, to, proxy: await startProxy(defer, () => to.ports.route) });
    }
  }
  const refusing = await startProxy(defer, () => undefined);

  async function expectAllProxied(node: NatsNode) {
    const connected: { port: number }[] = JSON.parse(await node.monitor("routez")).routes;
    const direct = connected.filter(({ port }) => !routes.some(({ proxy }) => proxy.carries(port)));
    expect(direct, `routes of ${node.name} that go round the proxies`).toEqual([]);
  }

  return {
    configOf: (node: NatsNode) => ({
      name: "faults",
      listen: "127.0.0.1:-1",
      routes: routes
        .filter(({ from }) => from === node)
        .map(({ proxy }) => `nats://${proxy.address}`),
      // Nodes tell each other of their peers, and would then connect to them directly.
      advertise: refusing.address,
      // Without this, clients would learn the nodes' own addresses and bypass their proxies.
      no_advertise: true,
    }),

    /** Cuts `node` off from `others` until `meanwhile` resolves. Clients still reach every node. */
    async partition(node: NatsNode, others: NatsNode[], meanwhile: () => Promise<unknown>) {
      const crossing = routes.filter(
        ({ from, to }) =>
          (from === node && others.includes(to)) || (to === node && others.includes(from)),
      );
      for (const { proxy } of crossing) proxy.stall();
      await meanwhile();
      await expectAllProxied(node);
      for (const { proxy } of crossing) proxy.cut();
    },
  };
}
