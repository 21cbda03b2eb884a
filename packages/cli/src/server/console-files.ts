import { readdir, readFile } from "node:fs/promises";
import type { ConsoleFiles } from "@millrace/gateway";

/** The build puts the console beside the command's own chunks. */
const FOLDER = new URL("console/", import.meta.url);

export async function readConsoleFiles(): Promise<ConsoleFiles> {
  const read = async (name: string): Promise<[string, Buffer]> => [
    name,
    await readFile(new URL(name, FOLDER)),
  ];
  return new Map(await Promise.all((await readdir(FOLDER)).map(read)));
}
