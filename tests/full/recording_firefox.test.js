// Recording on the plain BiDi route: a headed Firefox, worked through the display's own mouse and keyboard.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { listening } from "../support/recorded.js";
import { until, worldTest } from "../support/world.js";

worldTest("Firefox: the person's steps, a popup and a page error are recorded", async (world) => {
  const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]);
  world.cleanUps.push(() => display.kill());
  world.env.DISPLAY = `:${String((await once(display.stdout, "data"))[0]).trim()}`;
  // Without a window manager, no window gets the keyboard.
  const manager = spawn("openbox", [], { env: world.env, stdio: "ignore" });
  world.cleanUps.push(() => manager.kill());
  await world.useBrowser("firefox");
  await world.ok("--headed", "open", `${world.server.origin}/pages/team.html`);
  const input = (...args) => world.ok(...args.map(String), { program: "xdotool" });
  const pointOf = async (selector) => {
    const { result } = await world.data(
      "eval",
      `(({ x, y }) => [x + mozInnerScreenX + 8, y + mozInnerScreenY + 8])(document.querySelector("${selector}").getBoundingClientRect())`,
    );
    return result.map(Math.round);
  };
  const points = {};
  for (const selector of ["#star", "[name=nickname]", "#throw", "a"]) points[selector] = await pointOf(selector);
  const click = (selector) => input("mousemove", ...points[selector], "click", 1);
  // A new window takes a moment to get input.
  await until("the window", async () => (await click("#star"), world.server.records.length > 0));

  await world.ok("record", "start");
  await click("[name=nickname]");
  await input("key", "A", "d", "a", "Return");
  await until("the form", () => world.server.records.at(-1).nickname === "Ada");
  await click("#throw");
  await click("a");
  await listening(world, "?guide");
  await world.ok("record", "stop");
  const { steps, failures } = await world.data("journal", "show");
  assert.deepEqual(steps.slice(-4).map(({ text, values, popups }) => [text, values ?? popups?.length]), [
    ['filled textbox "Nickname"', ["Ada"]],
    ['pressed Enter on textbox "Nickname"', ["Enter"]],
    ['clicked button "Throw"', undefined],
    ['clicked link "Guide"', 1],
  ]);
  assert.deepEqual(failures.map(({ type, stepText }) => [type, stepText]), [["page", 'clicked button "Throw"']]);
});
