import { pathToFileURL } from "node:url";
import {
  type Defer,
  type Manifest,
  type RunOptions,
  startServer,
  startUp,
  User,
} from "../harness/index.ts";
import { releasedCommand, releasedFile } from "../harness/release.ts";

/** Makes a run use the released command. */
export const RELEASE: RunOptions = { command: await releasedCommand() };

/** The released `millrace/client`. */
export const releasedLibrary = await import(
  pathToFileURL(await releasedFile("dist/library/client.js")).href
);

export const startReleasedUp = (defer: Defer, args: string[]) => startUp(defer, args, RELEASE);

export const startReleased = (defer: Defer, args: string[]) => startServer(defer, args, RELEASE);

/** A user who has the released command, whichever build the server is. */
export class ReleasedUser extends User {
  override cli(args: string[], options?: RunOptions) {
    return super.cli(args, { ...RELEASE, ...options });
  }

  override apply(...manifests: Manifest[]) {
    return this.must(["apply", "-f", "-", "--wait"], { stdin: JSON.stringify(manifests) });
  }

  override store(...manifests: Manifest[]) {
    return this.must(["apply", "-f", "-"], { stdin: JSON.stringify(manifests) });
  }

  override async drained(target: string) {
    await this.must(["wait", target, "--for", "drained", "--timeout", "45s"]);
  }

  override deadLetters(...args: string[]) {
    return this.listedLetters(...args);
  }

  get client() {
    return releasedLibrary.createClient({ server: this.url, namespace: this.namespace });
  }

  async backlog(target: string) {
    return (await this.client.get(target)).backlog;
  }
}
