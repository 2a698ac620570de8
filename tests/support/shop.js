// The person, signed in to the fixture shop, with its sites granted.

import { ACCOUNT } from "../../fixtures/shop.ts";
import { Person } from "./person.js";
import { World } from "./world.js";

export async function signIn({ person, server }, tab) {
  if (tab) await tab.evaluate(`location = "${server.origin}/orders"`);
  else tab = await person.openTab(`${server.origin}/orders`);
  await tab.enter("Email", ACCOUNT.email);
  await tab.enter("Password", ACCOUNT.password);
  await tab.click("Sign in");
  await tab.enter("One-time code", server.shop.code);
  await tab.click("Verify");
  await tab.waitFor("document.title === 'Orders'");
  return tab;
}

/** One browser for a file's tests. Each test has a session of its own, and starts with nothing saved or recorded. */
export function shopSuite() {
  return suite(async (world) => {
    await world.useBrowser("extension");
    await signIn(world);
  });
}

/** The same, but each test starts with no tab, no grant and no config.json. */
export function personSuite() {
  return suite(async (world) => world.person = await Person.start(world), async (world) => {
    world.configure({});
    await world.person.revokeAll();
  });
}

function suite(prepare, tidy) {
  let world;
  let count = 0;
  Deno.test.beforeAll(async () => {
    world = await World.create();
    await prepare(world);
  });
  Deno.test.afterAll(() => world.close());
  return (name, body) =>
    Deno.test(name, async () => {
      world.server.records.length = world.server.shop.saved.length = 0;
      world.env.TABWIRE_SESSION = `test-${++count}`;
      world.transcript = "";
      try {
        await body(world);
      } finally {
        await world.run("close");
        await tidy?.(world);
      }
    });
}
