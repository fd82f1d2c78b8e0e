// Runs other people's programs in an empty home and behind fence.mjs.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { tempFolder } from "./gateway.mjs";

export const fenceOption = `--import=${new URL("fence.mjs", import.meta.url).href}`;

/** @type {(stderr: string) => string[]} What the fence has reported, each thing once. */
export const deedsIn = (stderr) => [...new Set(stderr.match(/(?<=^fence: ).*/gm))];

/** @type {(name: string) => string} The command of a pinned package. */
export const pinned = (name) => fileURLToPath(new URL(`../node_modules/.bin/${name}`, import.meta.url));

/**
 * @param {import("node:test").TestContext} t
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} env
 * @returns {Promise<{ok: boolean, stdout: string, stderr: string}>}
 */
export async function run(t, program, args, env = {}) {
  const home = await tempFolder(t);
  const options = { cwd: home, timeout: 60_000, env: { PATH: process.env.PATH, HOME: home, NODE_OPTIONS: fenceOption, ...env } };
  return new Promise((resolve) => execFile(program, args, options, (error, stdout, stderr) => resolve({ ok: !error, stdout, stderr })));
}
