/** The keys of .pi/basic-memory.json that are the extension's. The hooks read the others. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const CHOICES = { transport: ["cli", "mcp"], autoRecall: [true, false], autoCapture: [true, false] } as const;

export type Settings = { [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key][number] };

/** Each key's first choice is its default. */
export function readSettings(workspace: string): Settings {
  const file = join(workspace, ".pi", "basic-memory.json");
  const given = existsSync(file) ? readJson(file) : {};
  const entries = Object.entries<readonly unknown[]>(CHOICES).map(([key, choices]) => {
    const value = given[key] ?? choices[0];
    if (choices.includes(value)) return [key, value];
    throw new Error(`In ${file}, ${key} must be ${choices.map((each) => JSON.stringify(each)).join(" or ")}.`);
  });
  return Object.fromEntries(entries);
}

function readJson(file: string): Record<string, unknown> {
  const bytes = readFileSync(file);
  try {
    // Windows PowerShell saves UTF-16, which the hooks accept too.
    return JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
  } catch (error) {
    throw new Error(`${file} cannot be read as JSON (${error}).`);
  }
}
