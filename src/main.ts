// One executable plays every part. Only the client is loaded up front, because its start-up is paid per command.

import { toFailure } from "./base/errors.ts";
import { runClient } from "./cli/client.ts";

async function main(argv: string[]): Promise<void> {
  if (argv[0] === "--hub") await (await import("./hub/main.ts")).runHub();
  else if (argv[0] === "--keeper") await (await import("./routes/keeper.ts")).runKeeper();
  else if (argv[0] === "--native-host") await (await import("./hub/native_host.ts")).runNativeHost();
  else process.exit(await runClient(argv));
}

main(process.argv.slice(2)).catch((error) => {
  const { message, hint } = toFailure(error);
  console.error(`tabwire: ${message} ${hint}`);
  process.exit(1);
});
