import { appendFile, lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { editorSchema } from "@millrace/model/manifest";
import { printable, shellWord } from "@millrace/model/text";
import { UserError } from "@millrace/operations";
import { print } from "../terminal/output.ts";
import { bold } from "../terminal/style.ts";
import { align } from "../terminal/table.ts";
import { invocation } from "./invocation.ts";
import { FLOW, FLOW_FILE, SCHEMA_FILE, SERVICE, SERVICE_FILE, tour } from "./starter.ts";

export async function init(folder: string): Promise<void> {
  const outcomes = await writeStarter(resolve(folder), folder).catch(unwritable(folder));
  const rows = outcomes.map(([file, outcome]) => [printable(join(folder, file)), outcome]);
  print(align(rows).join("\n"));

  const millrace = invocation(process.argv[1] ?? "", resolve(folder), process.env.PATH);
  for (const [index, { lead, commands }] of tour(millrace, wayInto(folder)).entries()) {
    print(`\n${bold(`${index + 1}. ${lead}`)}`);
    for (const command of commands) print(`   ${printable(command)}`);
  }
}

async function writeStarter(path: string, shown: string): Promise<[string, string][]> {
  // One of the two would be no use without the other, so both are checked before either is written.
  for (const [file, text] of Object.entries({ [FLOW_FILE]: FLOW, [SERVICE_FILE]: SERVICE })) {
    if (!(await holdsOther(join(path, file), text))) continue;
    throw new UserError(
      `${join(shown, file)} exists, so nothing was written; give init a new folder, such as starter`,
    );
  }

  await mkdir(path, { recursive: true });
  const schema = `${JSON.stringify(editorSchema(), undefined, 2)}\n`;
  return [
    [FLOW_FILE, await create(join(path, FLOW_FILE), FLOW)],
    [SERVICE_FILE, await create(join(path, SERVICE_FILE), SERVICE)],
    [SCHEMA_FILE, await create(join(path, SCHEMA_FILE), schema)],
    [".gitignore", await ignoreData(join(path, ".gitignore"))],
  ];
}

async function holdsOther(path: string, text: string): Promise<boolean> {
  const isThere = await lstat(path).catch(() => undefined);
  return isThere !== undefined && (await readFile(path, "utf8").catch(() => "")) !== text;
}

async function create(path: string, text: string): Promise<"created" | "kept"> {
  try {
    await writeFile(path, text, { flag: "wx" });
    return "created";
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    return "kept";
  }
}

/** `up` keeps events in `.millrace`, and they must not end up in a commit. */
async function ignoreData(path: string): Promise<string> {
  const line = ".millrace/\n";
  if ((await create(path, line)) === "created") return "created";
  const text = await readFile(path, "utf8");
  if (/^(\*\*)?\/?\.millrace\/?\s*$/m.test(text)) return "kept";
  await appendFile(path, text === "" || text.endsWith("\n") ? line : `\n${line}`);
  return "has a new line, for .millrace/";
}

function wayInto(folder: string): string[] {
  if (resolve(folder) === process.cwd()) return [];
  return [`cd ${shellWord(folder.startsWith("-") ? `./${folder}` : folder)}`];
}

function unwritable(folder: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const reason = getSystemErrorMap().get(error.errno ?? 0)?.[1];
    if (reason === undefined) throw error;
    const cause = error.code === "EEXIST" ? "it is a file, not a folder" : reason;
    throw new UserError(`cannot write to ${error.path ?? folder}: ${cause}`);
  };
}
