// Loaded into another program with --import. It reports each connection on stderr,
// and ends the program before it starts a process or reaches beyond loopback.
import { ChildProcess } from "node:child_process";
import { writeSync } from "node:fs";
import { Socket } from "node:net";

/** @type {(deed: string, allowed: boolean) => void} */
function report(deed, allowed) {
  writeSync(2, `\nfence: ${deed}\n`);
  if (!allowed) process.exit(1);
}

const connect = /** @type {(this: Socket, ...args: unknown[]) => Socket} */ (Reflect.get(Socket.prototype, "connect"));

/** @type {typeof connect} */
Socket.prototype.connect = function (...args) {
  const { host = "localhost", port } = /** @type {{host?: string, port?: number}} */ (args.flat()[0]);
  report(`connect ${host}:${port}`, port !== undefined && ["127.0.0.1", "localhost"].includes(host));
  return connect.apply(this, args);
};

// With FENCE_ONLY_FAILS_SPAWN the program goes on, as on a machine with no browser to open.
Reflect.set(ChildProcess.prototype, "spawn", (/** @type {{args: string[]}} */ { args }) => {
  report(`spawn ${args.join(" ")}`, Boolean(process.env.FENCE_ONLY_FAILS_SPAWN));
  throw new Error("The fence starts no process.");
});
