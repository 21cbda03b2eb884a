import { expect, test } from "vitest";
import { readEntries } from "./entries.ts";
import { newToken, sha256Of } from "./secret.ts";

const TOKEN = newToken();
const [A, B] = [sha256Of("a"), sha256Of("b")];
const FROM_VARIABLE = { name: "admin", role: "admin", sha256: sha256Of("variable") } as const;
const FILE = `tokens:
  - { name: support, sha256: "${A}", role: read, namespaces: [prod] }
  - name: webshop
    sha256: ${B.toUpperCase()}
    role: publish
    to: [prod/Brokers/shop]
`;

const read = (text: string | Buffer) =>
  readEntries({ name: "t.yaml", bytes: Buffer.from(text) }, [FROM_VARIABLE]);
const entry = (fields: string) => `tokens:\n- {${fields},\n   sha256: ${A}}`;

test.each([
  ["UTF-8", FILE],
  ["a BOM and CRLF", `\ufeff${FILE.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${FILE}`, "utf16le")],
])("a file in %s gives its entries, in one spelling", (_how, text) => {
  expect(read(text)).toEqual({
    kind: "valid",
    entries: [
      { name: "support", sha256: A, role: "read", namespaces: ["prod"] },
      { name: "webshop", sha256: B, role: "publish", to: ["prod/broker/shop"] },
    ],
  });
});

test.each(["tokens: []", "tokens:\n"])("%j has no tokens", (text) => {
  expect(read(text)).toEqual({ kind: "valid", entries: [] });
});

test.each([
  ["", '1:1: the file must start with "tokens:"'],
  ["tokens:\n\t- a", "2:1: this line is indented with a tab"],
  ["tokens: []\n---\ntokens: []", "3:1: a second document starts here"],
  [entry("name: a, role: reed"), "2:13: tokens[0].role must be publish, read, operate or admin"],
  [entry("name: a"), "2:3: tokens[0].role is required"],
  [entry("role: read"), "2:3: tokens[0].name is required"],
  [entry("name: a, role: read, namespace: [x]"), "2:25: tokens[0].namespace is not a field; did"],
  [entry("name: a, role: read, namespaces: []"), "2:25: tokens[0].namespaces must not be empty"],
  [entry("name: a, role: read, namespaces: "), "2:25: tokens[0].namespaces must be a list"],
  [entry("name: a, role: read, namespaces: ['*']"), "2:38: tokens[0].namespaces[0] must be lower"],
  [entry("name: a, role: admin, namespaces: [x]"), "2:26: tokens[0].namespaces cannot limit"],
  [entry("name: a, role: read, to: [x/broker/y]"), "2:25: tokens[0].to is only for the role"],
  [entry("name: a, role: publish, to: [broker/y]"), "2:33: tokens[0].to[0] must be NAMESPACE/"],
  [entry("name: a, role: publish, to: [x/trigger/y]"), "2:33: tokens[0].to[0] must be NAMESPACE/"],
  [entry("name: anonymous, role: read"), "2:4: tokens[0].name is reserved"],
  [entry("name: admin, role: admin"), "2:4: tokens[0].name is the same as that of MILLRACE_ADMIN"],
  [FILE.replace("webshop", "support"), "3:5: tokens[1].name is the same as that of tokens[0]"],
  [FILE.replace(A, B), "4:5: tokens[1].sha256 is the same as that of tokens[0]"],
])("%j is refused at %s", (text, error) => {
  expect(read(text)).toEqual({
    kind: "invalid",
    errors: [expect.stringContaining(`t.yaml:${error}`)],
  });
});

test.each([
  ...[TOKEN, "hunter2"].flatMap((token) => [
    [token, token],
    [token, `tokens: ${token}`],
    [token, `tokens: [${token}]`],
    [token, FILE.replace(A, token)],
    [token, entry(`name: a, role: read, token: ${token}`)],
  ]),
  [TOKEN, entry(`name: ${TOKEN}, role: read`)],
  [TOKEN, entry(`name: a, role: ${TOKEN}`)],
  [TOKEN, entry(`name: a, role: read, ${TOKEN}`)],
  [TOKEN, entry(`name: a, role: read, namespaces: [${TOKEN}]`)],
])("an error does not repeat a pasted token (%#)", (token, text) => {
  const reading = read(text);
  expect(reading.kind).toBe("invalid");
  expect(JSON.stringify(reading)).not.toContain(token.slice(-7));
});
