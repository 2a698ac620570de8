import type { Command } from "./command.ts";

export const networkCommands: Command[] = [];
