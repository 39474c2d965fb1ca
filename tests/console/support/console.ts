// What every test gets: a service, a page that is watched for errors, and ways to use and to judge a screen.

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { freePort, Service } from "./service";

export { expect };

interface Fixtures {
  /** Not started yet. */
  idle: Service;
  service: Service;
  /** Chromium logs each failed request as an error. A test lists those that it provokes, by status or by `net::` code. */
  provoked: string[];
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern
  idle: async ({}, use) => {
    const service = new Service(await freePort());
    await use(service);
    await service.remove();
  },
  service: async ({ idle }, use) => {
    await idle.start();
    await use(idle);
  },
  baseURL: ({ idle }, use) => use(idle.url),
  provoked: [
    async ({ context, idle }, use) => {
      const [provoked, faults]: string[][] = [[], []];
      const isOurs = (page?: Page | null) => page?.url().startsWith(idle.url);
      context.on("console", (message) => {
        const text = message.text();
        const isProvoked = text.startsWith("Failed to load resource") && provoked.some((it) => text.includes(it));
        if (message.type() === "error" && isOurs(message.page()) && !isProvoked)
          faults.push(`${text} ${message.location().url}`);
      });
      context.on("weberror", (error) => faults.push(String(error.error().stack)));
      context.on("request", (request) => {
        const isForeign = !request.isNavigationRequest() && !request.url().includes(idle.url);
        if (isForeign && isOurs(request.frame().page())) faults.push(`loaded ${request.url()}`);
      });
      await use(provoked);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** Opens a screen of the project `default`, signed in. */
export async function open(page: Page, service: Service, screen = "", token = service.token) {
  const link = service.cli(["console", "--no-browser"], token);
  await page.goto(link.replace("#", screen ? `/${screen}#` : "#"));
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
}

export function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

export function field(page: Page, label: string) {
  return page.getByLabel(label, { exact: true }).last();
}

export function row(page: Page, text: string | RegExp) {
  return page.getByRole("row").filter({ hasText: text });
}

export async function follow(page: Page, name: string) {
  await page.getByRole("link", { name, exact: true }).last().click();
}

export async function fill(page: Page, answers: Record<string, string>) {
  for (const [label, value] of Object.entries(answers)) {
    const input = field(page, label);
    if (await input.evaluate((it) => it.tagName === "SELECT")) await input.selectOption(value);
    else await input.fill(value);
  }
}

export async function choose(page: Page, of: string, action: string) {
  await button(page, `Actions for ${of}`).click();
  await page.getByRole("menuitem", { name: action, exact: true }).click();
}

/** Sends the open dialog. If it destroys something, it must not go before the name has been typed. */
export async function confirm(page: Page, label: string, destroyed?: string) {
  const send = page.getByRole("dialog").getByRole("button", { name: label, exact: true });
  if (destroyed) {
    await expect(send).toBeDisabled();
    await field(page, `Type ${destroyed} to confirm`).fill(destroyed);
  }
  await send.click();
}

export function editor(page: Page) {
  return page.locator(".cm-content");
}

/** By copy and paste, since only the lines in sight are in the page. */
export async function edit(page: Page, change: (text: string) => string) {
  const clip = ([type, text]: string[]) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement?.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }));
    return clipboardData.getData("text/plain");
  };
  await editor(page).press("ControlOrMeta+a");
  await page.evaluate(clip, ["paste", change(await page.evaluate(clip, ["copy", ""]))]);
}

/** Holds what is on the screen to the rules for all: narrow and dark, then wide and light. */
export async function inspect(page: Page, name: string) {
  await expect(page.locator(".loading")).toHaveCount(0);
  await expect(page.locator(".injected")).toHaveCount(0);
  for (const [width, colorScheme] of [
    [390, "dark"],
    [1280, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const folder = process.env.CONSOLE_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${width}.png`, caret: "initial" });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
        `${name} at ${width}`,
      )
      .toEqual([]);
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), `${name} at ${width}`)
      .toBeLessThanOrEqual(width);
  }
}
