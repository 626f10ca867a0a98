/** Scrubjay's memory in Pi. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { capture, describeStatus, recall, status } from "./hooks.ts";
import { readSettings } from "./settings.ts";

export default function (pi: ExtensionAPI) {
  // Set when the user has trusted it.
  let workspace: string | null = null;
  let isBriefed = false;

  // Read each time, so that turning capture off takes effect at once.
  const wants = (key: "autoRecall" | "autoCapture") => workspace !== null && readSettings(workspace)[key];
  const add = (briefing: string, display: boolean) =>
    pi.sendMessage(message(briefing, display), { triggerTurn: false });

  pi.on("session_start", (_event, ctx) =>
    warning(ctx, async () => {
      const found = await status(ctx);
      workspace = found.state === "on" ? found.workspace : null;
      isBriefed = false;
      if (found.state === "blocked") throw new Error(found.reason);
      if (workspace && readSettings(workspace).transport === "mcp") {
        const args = ["mcp", `--project=${found.project}`];
        pi.registerMcpServer("scrubjay", { command: "scrubjay", args, exposure: "direct" });
      }
    }),
  );

  pi.on("before_agent_start", (_event, ctx) =>
    warning(ctx, async () => {
      if (isBriefed || !wants("autoRecall")) return;
      isBriefed = true;
      return { message: message(await recall(ctx), false) };
    }),
  );

  pi.on("agent_settled", (_event, ctx) =>
    warning(ctx, async () => {
      if (wants("autoCapture")) await capture(ctx, "stop", "auto");
    }),
  );

  pi.on("session_before_compact", (_event, ctx) =>
    warning(ctx, async () => {
      if (wants("autoCapture")) await capture(ctx, "pre-compact", "auto");
    }),
  );

  // A run may go on after compaction, with no new prompt to carry the briefing.
  pi.on("session_compact", (_event, ctx) =>
    warning(ctx, async () => {
      if (wants("autoRecall")) add(await recall(ctx), false);
    }),
  );

  pi.registerCommand("bm-status", {
    description: "Say whether Scrubjay's memory is on in this folder, and why",
    handler: (_text, ctx) =>
      warning(ctx, async () => {
        const lines = [await describeStatus(ctx)];
        const found = await status(ctx);
        const settings = found.workspace ? readSettings(found.workspace) : {};
        lines.push(...Object.entries(settings).map(([key, value]) => `  ${key}: ${value}`));
        ctx.ui.notify(lines.join("\n"), "info");
      }),
  });

  pi.registerCommand("bm-recall", {
    description: "Add a briefing from Scrubjay to the conversation, on a topic if you give one",
    handler: (topic, ctx) => warning(ctx, async () => add(await recall(ctx, topic), true)),
  });

  pi.registerCommand("bm-capture", {
    description: "Save this conversation's checkpoint in Scrubjay now",
    handler: (_text, ctx) => warning(ctx, async () => ctx.ui.notify(await save(ctx), "info")),
  });

  pi.registerTool({
    name: "bm_recall",
    label: "Recall",
    description:
      "Get what this workspace's memory holds on a topic, with citations. " +
      "With no query: the last checkpoint, open tasks, decisions and recent changes.",
    parameters: Type.Object({ query: Type.Optional(Type.String({ description: "The task or question." })) }),
    execute: async (_id, { query }, _signal, _onUpdate, ctx) => result(await recall(ctx, query)),
  });

  pi.registerTool({
    name: "bm_capture",
    label: "Capture",
    description:
      "Save a checkpoint of this conversation for a later one: its goal, decisions, files and next step. " +
      "They are picked from what has been said, so state them first.",
    parameters: Type.Object({}),
    execute: async (_id, _params, _signal, _onUpdate, ctx) => result(await save(ctx)),
  });
}

async function save(ctx: ExtensionContext): Promise<string> {
  const line = await capture(ctx, "pre-compact", "manual");
  if (line.startsWith("Not saved")) throw new Error(line);
  return line;
}

/** Trouble with memory is a warning to the user, and never stops Pi. */
async function warning<T>(ctx: ExtensionContext, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    ctx.ui.notify(`Scrubjay: ${error instanceof Error ? error.message : error}`, "warning");
  }
}

function message(content: string, display: boolean) {
  return { customType: "scrubjay", content, display };
}

function result(text: string) {
  return { content: [{ type: "text" as const, text }], details: {} };
}
