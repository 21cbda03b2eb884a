import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe } from "vitest";
import { ids, scratchFolder, sequence, test } from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";

const { MILLRACE_TEST_NGINX: NGINX, MILLRACE_TEST_PYTHON: PYTHON } = process.env;

const EVENTS = 500;
const IDLE_MS = 20;

const pythonServer = (port, log) => `
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

log = open(${JSON.stringify(log)}, "a", buffering=1)

class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle_one_request(self):
        self.connection.settimeout(${IDLE_MS / 1_000} if hasattr(self, "path") else None)
        super().handle_one_request()

    def do_POST(self):
        self.connection.settimeout(None)
        self.rfile.read(int(self.headers["content-length"]))
        log.write(self.headers["ce-id"] + "\\n")
        self.send_response(202)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        pass

ThreadingHTTPServer(("127.0.0.1", ${port}), Handler).serve_forever()
`;

const nginxConfig = (port, log) => `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path .;`).join(" ")}
  log_format ids $http_ce_id;
  access_log ${log} ids;
  keepalive_timeout ${IDLE_MS}ms;
  server { listen 127.0.0.1:${port}; return 202; }
}
`;

const SERVERS = [
  {
    name: "Python's http.server",
    program: PYTHON,
    text: pythonServer,
    argsFor: (file) => [file],
  },
  {
    name: "nginx",
    program: NGINX,
    text: nginxConfig,
    argsFor: (file, folder) => ["-p", folder, "-c", file, "-e", "stderr"],
  },
];

describe.concurrent.for(SERVERS)("$name", ({ program, text, argsFor }) => {
  test.skipIf(!program)(
    "closes idle connections, and still takes every event under retry: 0",
    async ({ user, defer, expect }) => {
      const [folder, port] = [await scratchFolder(defer), await lastingPort()];
      const [file, log] = [join(folder, "server"), join(folder, "ids.log")];
      await writeFile(file, text(port, log));
      const server = spawn(program!, argsFor(file, folder), { stdio: "ignore" });
      const exited = once(server, "exit");
      defer(() => server.kill() && exited);
      const uri = `http://127.0.0.1:${port}`;
      await expect.poll(() => fetch(uri).then(Boolean, () => false)).toBe(true);
      await user.apply(sequence("flow", [{ uri, delivery: { retry: 0 } }]));

      // The gaps sweep across the idle timeout, so that some calls meet a connection as it closes.
      for (const [index, id] of ids(EVENTS).entries()) {
        await Promise.all([user.send("sequence/flow", id), sleep(IDLE_MS - 3 + (index % 7))]);
      }
      await user.drained("sequence/flow");

      const taken = async () => new Set((await readFile(log, "utf8")).match(/^e\d+$/gm));
      expect(await user.deadLetters()).toEqual([]);
      await expect.poll(taken).toEqual(new Set(ids(EVENTS)));
    },
  );
});
