import type { Command } from "./command.ts";

export const logCommands: Command[] = [];
