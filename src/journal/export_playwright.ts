// A test for Playwright's runner.

import { js, jsList, keysOf, preamble, stepLines, urlPattern, usedHelpers } from "./export_js.ts";
import type { TestPlan, TestStep } from "./export_plan.ts";
import type { Target } from "./format.ts";

const STATES: Record<string, string> = {
  enabled: "toBeEnabled()",
  disabled: "toBeDisabled()",
  checked: "toBeChecked()",
  unchecked: "not.toBeChecked()",
  visible: "toBeVisible()",
  hidden: "toBeHidden()",
  attached: "toBeAttached()",
  detached: "not.toBeAttached()",
};

export function toPlaywright(plan: TestPlan, login?: string): string {
  const lines = plan.steps.flatMap((step) =>
    stepLines(step, codeOf(step), [step.target, step.goal].some((one) => one && "selector" in one))
  );
  const test = `
test.use({ launchOptions: { executablePath: process.env.CHROME_BIN } });

test(${js(plan.title)}, async ({ page, context }) => {
${login ? "  await logIn(page, baseUrl);\n" : ""}  const { step, answers, tabs } = watch(context, page);

${lines.map((line) => `  ${line}`).join("\n")}
});
`;
  const imports = ['import { expect, test } from "@playwright/test";'];
  return preamble(plan, "npx playwright test", imports, login) + test + usedHelpers(test, HELPERS);
}

function locate(target: Target): string {
  if ("selector" in target) return `(await anywhere(page, ${js(target.selector)}))`;
  const path = (css: string[]): string => css.map((selector) => `.locator(${js(selector)})`).join("");
  const { frames, css, role, name = "", loose, within } = target;
  const scope = within ? `${path([within.css])}.filter({ hasText: ${js(within.text)} })` : "";
  const named = loose ? `loosely(${js(name)})` : `${js(name)}, exact: true`;
  const own = role ? `${scope}.getByRole(${js(role)}, { name: ${named} })` : path(css);
  return `page${frames.map((frame) => `${path(frame.css)}.contentFrame()`).join("")}${own}`;
}

function codeOf({ action, target, goal, values, not, tab }: TestStep): string | undefined {
  const element = target && locate(target);
  const value = js(values[0] ?? "");
  const holds = (subject: string | undefined): string => `expect(${subject})${not ? ".not" : ""}`;
  const polled = (probe: string): string => `expect.poll(() => ${probe})${not ? ".not" : ""}`;
  switch (action) {
    case "open":
      return `page.goto(${value})`;
    case "back":
      return "page.goBack()";
    case "forward":
      return "page.goForward()";
    case "reload":
      return "page.reload()";
    case "new tab":
      return "context.newPage().then((opened) => page = opened)";
    case "tab":
      return `expect.poll(() => page = tabs[${tab!.number}]).toBeDefined()`;
    case "viewport":
      return `page.setViewportSize({ width: ${Number(values[0])}, height: ${Number(values[1])} })`;
    case "rightclick":
      return `${element}.click({ button: "right" })`;
    case "fill":
      return `${element}.fill(${value})`;
    case "type":
      return `append(${element}, ${value})`;
    case "select":
      return `${element}.selectOption(${jsList(values)})`;
    case "upload":
      return `upload(page, ${element}, ${jsList(values)})`;
    case "press":
      return `${element ?? "page.keyboard"}.press(${js(keysOf(values[0]).join("+"))})`;
    case "drag":
      return `${element}.dragTo(${locate(goal!)})`;
    case "expect text":
      return element
        ? `${holds(element)}.toContainText(${value}, { ignoreCase: true })`
        : `${polled("shownText(page)")}.toContain(fold(${value}))`;
    case "expect url":
      return `${holds("page")}.toHaveURL(${urlPattern(values[0])})`;
    case "expect title":
      return `${polled("page.title().then(fold)")}.toContain(fold(${value}))`;
    case "expect value":
      return `${holds(element)}.toHaveValue(${value})`;
    case "expect count":
      return `${polled(`count(page, ${js((target as { selector: string }).selector)})`)}.toBe(${Number(values[0])})`;
    case "expect state": {
      const state = String(values[0]);
      if (!("selector" in target!) || /abled|checked/.test(state)) return `${holds(element)}.${STATES[state]}`;
      const matches = `count(page, ${js(target.selector)}${/visible|hidden/.test(state) ? ", { visible: true }" : ""})`;
      return `${polled(matches)}${/visible|attached/.test(state) ? ".not" : ""}.toBe(0)`;
    }
    case "left out":
      return undefined;
    default:
      return `${element}.${action}()`;
  }
}

const HELPERS = {
  watch: `function watch(context, page) {
  const { pending, note, answered, during } = problemLog();
  const answers = [];
  const tabs = [page];
  context.on("page", (opened) => tabs.push(opened));
  context.on("request", (request) => pending.add(request));
  context.on("requestfailed", (request) => pending.delete(request));
  context.on("response", (response) => {
    pending.delete(response.request());
    answered(response.request().method(), response.url(), response.status());
  });
  context.on("console", (message) => message.type() === "error" && note(message.text()));
  context.on("weberror", (error) => note(String(error.error()), true));
  context.on("dialog", (dialog) => {
    const { accept, text } = answers.shift() ?? {};
    return accept ? dialog.accept(text) : dialog.dismiss();
  });
  return { answers, tabs, step: (text, act) => test.step(text, () => during(text, act)) };
}`,
  anywhere: `/** A selector's element, in whichever frame. */
async function anywhere(page, selector) {
  await expect.poll(() => count(page, selector), \`Nothing matches \${selector}\`).not.toBe(0);
  for (const frame of page.frames()) if (await frame.locator(selector).count()) return frame.locator(selector);
}`,
  count: `async function count(page, selector, filter) {
  const counts = page.frames().map((frame) => frame.locator(selector).filter(filter).count().catch(() => 0));
  return (await Promise.all(counts)).reduce((sum, found) => sum + found);
}`,
  shownText: `/** The text of the page and its frames. */
async function shownText(page) {
  const texts = page.frames().map((frame) => frame.evaluate(() => document.body.innerText).catch(() => ""));
  return fold((await Promise.all(texts)).join(" "));
}`,
  loosely: String.raw`/** Matches a name in any case, with icons around its words. */
function loosely(name) {
  const words = name.split(" ").map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return new RegExp(["^", ...words, "$"].join("[\\s\\ue000-\\uf8ff]*"), "i");
}`,
  append: `async function append(field, text) {
  await field.press("ControlOrMeta+End");
  await field.pressSequentially(text);
}`,
  upload: `/** The files are taken from the working folder. */
async function upload(page, element, files) {
  if (await element.evaluate(({ type }) => type === "file")) return element.setInputFiles(files);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), element.click()]);
  await chooser.setFiles(files);
}`,
};
