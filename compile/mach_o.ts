// What `codesign --remove-signature` does to a macOS executable, on a machine without codesign.

import { readFileSync, writeFileSync } from "node:fs";

const LC_CODE_SIGNATURE = 0x1d;
const COMMAND_BYTES = 16;
/** Where the header keeps the number and the total size of the load commands, and where those begin. */
const [COUNT_AT, SIZE_AT, COMMANDS_AT] = [16, 20, 32];
/** From a segment's name to its size in the file. */
const NAME_TO_FILE_SIZE = 40;

/** A signature is the last load command and the end of the last segment, __LINKEDIT. */
export function removeSignature(path: string): void {
  const file = readFileSync(path);
  const last = COMMANDS_AT + file.readUInt32LE(SIZE_AT) - COMMAND_BYTES;
  const [command, , start, size] = [0, 4, 8, 12].map((field) => file.readUInt32LE(last + field));
  if (command !== LC_CODE_SIGNATURE || start + size !== file.length) {
    throw new Error(`${path} does not end with a signature. Check whether this Bun still needs it removed.`);
  }
  const subtract = (at: number, amount: number): number => file.writeUInt32LE(file.readUInt32LE(at) - amount, at);
  subtract(COUNT_AT, 1);
  subtract(SIZE_AT, COMMAND_BYTES);
  subtract(file.indexOf("__LINKEDIT", COMMANDS_AT) + NAME_TO_FILE_SIZE, size);
  writeFileSync(path, file.fill(0, last, last + COMMAND_BYTES).subarray(0, start));
}
