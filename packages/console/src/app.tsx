import { isPassive } from "@millrace/model";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useHeartbeat } from "./gateway/polling.ts";
import { type Connection, connection, refresh } from "./gateway/session.ts";
import { type HashRoute, hrefOf, readRoute } from "./navigation/hash-route.ts";
import { Account, ForReaders } from "./parts/account.tsx";
import { Heading, Notice } from "./parts/basics.tsx";
import { TokenForm } from "./parts/token-form.tsx";
import { Cell, useCell } from "./state/cell.ts";
import { AuditView } from "./views/audit.tsx";
import { DeadView } from "./views/dead.tsx";
import { EventsView } from "./views/events.tsx";
import { GraphView } from "./views/graph.tsx";
import { GroupView } from "./views/group.tsx";
import { LetterView } from "./views/letter.tsx";
import { OverviewView } from "./views/overview.tsx";
import { PassiveView } from "./views/passive.tsx";
import { RunView } from "./views/run.tsx";
import { RunsView } from "./views/runs.tsx";

const hash = new Cell(location.hash);
addEventListener("hashchange", () => hash.set(location.hash));

const SECTIONS = [
  { label: "Overview", to: "overview", views: ["overview", "graph", "events"] },
  { label: "Dead letters", to: "dead", views: ["dead", "group", "letter"] },
  { label: "Runs", to: "runs", views: ["runs", "run"] },
  { label: "Audit", to: "audit", views: ["audit"] },
] as const;

const CONNECTION_LABELS = {
  connecting: "Connecting",
  live: "Live",
  lost: "Offline",
  locked: "Locked",
};

export function App(): VNode {
  const route = readRoute(useCell(hash));
  const now = useCell(connection);
  const main = useRef<HTMLElement>(null);
  const page = pageOf(route);

  // After navigation the clicked link is gone, so the focus moves to the start of the new page.
  const shown = useRef(page);
  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <>
      <header class="bar">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <span class="brand">
          <img src="console.svg" alt="" width="24" height="24" />
          <span>Millrace</span>
        </span>
        <nav aria-label="Views">
          {SECTIONS.map(({ label, to, views }) => (
            <a
              href={hrefOf({ view: to })}
              aria-current={views.some((view) => view === route.view) ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
        <span class={`link ${now.state}`} role="status">
          {CONNECTION_LABELS[now.state]}
        </span>
        <Account />
      </header>
      {now.state === "lost" && <Lost connection={now} />}
      <main ref={main} tabIndex={-1} class={now.state === "lost" ? "stale" : undefined}>
        {now.state === "locked" ? (
          <Locked connection={now} />
        ) : (
          <ForReaders page={page}>
            <View key={page} route={route} />
          </ForReaders>
        )}
      </main>
    </>
  );
}

/** A key for the page. Routes with the same key keep the page's state when the URL changes. */
function pageOf(route: HashRoute): string {
  if (route.view === "graph") return hrefOf({ ...route, step: undefined });
  if (route.view === "group") return hrefOf({ ...route, before: undefined });
  return route.view === "runs" || route.view === "unknown" ? route.view : hrefOf(route);
}

function View({ route }: { route: HashRoute }): VNode {
  if (route.view !== "runs" && "of" in route && route.of && isPassive(route.of)) {
    return <PassiveView of={route.of} />;
  }
  switch (route.view) {
    case "overview":
      return <OverviewView />;
    case "graph":
      return <GraphView of={route.of} step={route.step} />;
    case "events":
      return <EventsView of={route.of} />;
    case "dead":
      return <DeadView of={route.of} />;
    case "group":
      return <GroupView groupKey={route.key} before={route.before} />;
    case "letter":
      return <LetterView id={route.id} />;
    case "runs":
      return <RunsView search={route} />;
    case "run":
      return <RunView run={route.run} />;
    case "audit":
      return <AuditView />;
    case "unknown":
      return <Unknown />;
  }
}

function Unknown(): VNode {
  useHeartbeat();
  return (
    <>
      <Heading title="No such page" />
      <p>
        This link leads nowhere. <a href={hrefOf({ view: "overview" })}>Go to the overview</a>.
      </p>
    </>
  );
}

function Lost({
  connection: { since, cause },
}: {
  connection: Connection & { state: "lost" };
}): VNode {
  return (
    <div class="lost-banner" role="alert">
      <strong>Lost the server at {since.toLocaleTimeString()}.</strong> {cause} What you see may be
      out of date. The page keeps trying.
    </div>
  );
}

function Locked({
  connection: { wasRefused },
}: {
  connection: Connection & { state: "locked" };
}): VNode {
  const unlock = (): void => {
    connection.set({ state: "connecting" });
    refresh();
  };
  return (
    <section class="card narrow">
      <Heading title="This server needs a token" />
      <p>
        Enter the token that you were given, or the server's <code>MILLRACE_ADMIN_TOKEN</code>. It
        is kept until you sign out or close this tab.
      </p>
      {wasRefused && <Notice tone="bad">The server refused that token.</Notice>}
      <TokenForm name="adminToken" label="Personal or admin token" verb="Sign in" onKept={unlock} />
    </section>
  );
}
