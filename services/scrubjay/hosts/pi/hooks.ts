/** Calls to `scrubjay hook`, which decides on trust, the project and what a note holds. */

import { execFile } from "node:child_process";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

// Well past the hooks' own deadline.
const TIMEOUT_MS = 30_000;

export interface Status {
  state: "on" | "off" | "blocked";
  reason: string;
  workspace: string | null;
  project: string | null;
}

export async function status(ctx: ExtensionContext): Promise<Status> {
  return JSON.parse(await hook(["status", ctx.cwd, "--json"]));
}

export function describeStatus(ctx: ExtensionContext): Promise<string> {
  return hook(["status", ctx.cwd]);
}

export function recall(ctx: ExtensionContext, query = ""): Promise<string> {
  return hook(["session-start"], { ...conversation(ctx), query });
}

/** One line, which says what was saved or why nothing was. */
export function capture(ctx: ExtensionContext, event: "pre-compact" | "stop", trigger: "manual" | "auto") {
  return hook([event], { ...conversation(ctx), trigger, messages: messages(ctx) });
}

function conversation(ctx: ExtensionContext) {
  return { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd };
}

/** What was said on this branch, and the paths given to tools. No tool output, image or reasoning. */
function messages(ctx: ExtensionContext): object[] {
  return ctx.sessionManager.getBranch().flatMap((entry): object[] => {
    if (entry.type !== "message" || (entry.message.role !== "user" && entry.message.role !== "assistant")) return [];
    const { role, content } = entry.message;
    if (typeof content === "string") return [{ role, content }];
    const parts = content.flatMap((part): object[] => {
      if (part.type === "text") return [{ type: part.type, text: part.text }];
      if (part.type !== "toolCall") return [];
      return [{ type: part.type, name: part.name, arguments: { path: part.arguments.path } }];
    });
    return [{ role, content: parts }];
  });
}

/** A hook exits 0 whatever happens, so a failure shows as having nothing to print. */
function hook(words: string[], input: object = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const command = ["hook", ...words, "--harness", "pi"];
    const child = execFile("scrubjay", command, { timeout: TIMEOUT_MS }, (error, stdout, stderr) => {
      if (!error && stdout.trim()) resolve(stdout.trim());
      else if (error?.code === "ENOENT") reject(new Error("The scrubjay command is not on PATH."));
      else reject(new Error(stderr.replace(/^scrubjay: /, "").trim() || error?.message || "scrubjay printed nothing."));
    });
    // A command that ends without reading its input is reported above.
    child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  });
}
