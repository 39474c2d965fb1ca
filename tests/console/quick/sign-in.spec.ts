import {
  button,
  confirm,
  edit,
  editor,
  expect,
  field,
  fill,
  follow,
  inspect,
  open,
  row,
  test,
} from "../support/console";
import { startProvider } from "../support/provider";

test("a token signs in all tabs, and signing out leaves nothing", async ({ page, context, service, provoked }) => {
  provoked.push("401");
  const response = await page.goto("/");
  expect(response?.headers()["content-security-policy"]).toContain("default-src 'none'; script-src 'self';");
  await fill(page, { Token: "wrong" });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toBeVisible();
  await inspect(page, "sign-in");
  await fill(page, { Token: service.token });
  await page.keyboard.press("Enter");
  await expect(page.getByText("There are no clusters yet")).toBeVisible();
  await inspect(page, "fleet-empty");

  const [kept, other] = [await page.evaluate(() => sessionStorage.session), await context.newPage()];
  await other.goto("/console/projects");
  await button(other, "Sign out").click();
  await expect(field(page, "Token")).toBeVisible();
  for (const tab of [page, other]) {
    expect(await tab.evaluate(() => JSON.stringify([sessionStorage, localStorage, document.cookie]))).not.toContain(
      service.token,
    );
  }
  // As when the browser brings back a tab that was closed before.
  await page.evaluate((session) => sessionStorage.setItem("session", session), kept);
  await page.reload();
  await expect(field(page, "Token")).toBeVisible();
});

test("the command line's link works once, and holds no token", async ({ page, browser, service }) => {
  const link = service.cli(["console", "--no-browser"]);
  expect(link).not.toContain(service.token);
  await page.goto(link);
  await expect(page.getByText("This project has no clusters yet")).toBeVisible();
  expect(page.url()).toBe(`${service.url}/console/projects/default`);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(service.token);
  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expect(stranger.getByRole("alert")).toContainText("has been used");
  await stranger.close();
});

test("single sign-on leads back to the screen, renews itself, and refuses a foreign answer", async ({ page, idle }) => {
  const grants = await startProvider(idle, { tokenSeconds: 5 });
  await idle.start();
  await page.goto("/console/callback?code=theirs&state=theirs");
  await expect(page.getByRole("alert")).toContainText("was not begun here");
  await page.goto("/console/projects/default/jobs?state=failed");
  await button(page, "Sign in with 127.0.0.1").click();
  await button(page, "Deny").click();
  await expect(page.getByRole("alert")).toContainText("the user said no");
  await button(page, "Sign in with 127.0.0.1").click();
  await button(page, "Allow").click();
  await expect(page.getByText("No job is in this state")).toBeVisible();
  await expect(page.getByText("oidc:ops-1")).toBeVisible();
  expect(page.url()).toBe(`${idle.url}/console/projects/default/jobs?state=failed`);
  const other = await page.context().newPage();
  await other.goto("/console/");
  await expect(other.getByText("oidc:ops-1")).toBeVisible();
  await expect.poll(() => grants.length).toBeGreaterThan(4);
  expect([...new Set(grants)]).toEqual(["authorization_code", "refresh_token"]);
  await follow(page, "Credentials");
  await expect(button(page, "New credential")).toBeVisible();
  await expect(page.getByRole("link", { name: "Tokens" })).toHaveCount(0);
});

test("a login that ends loses no text, whichever way one signs in again", async ({ page, context, idle, provoked }) => {
  provoked.push("401");
  await startProvider(idle, { secret: "s3cret with + and %" });
  await idle.start();
  const newToken = () => idle.call("POST", "tokens", { name: "brief", role: "operator" });
  const [first, second] = [await newToken(), await newToken()];
  await open(page, idle, "new/template", first.token);
  await edit(page, (text) => `${text}# an hour's work`);
  await idle.call("DELETE", `tokens/${first.id}`);
  await expect(page.getByRole("dialog")).toContainText("Your login has ended");
  await inspect(page, "login-ended");
  await fill(page, { Token: second.token });
  await button(page, "Sign in with a token").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.reload();
  await expect(editor(page)).toContainText("an hour's work");

  await follow(page, "Credentials");
  await button(page, "New credential").click();
  await fill(page, { Name: "typed", Kind: "opaque", "Key 1": "a", "Value 1": "before the end" });
  await idle.call("DELETE", `tokens/${second.id}`);
  const [tab] = await Promise.all([context.waitForEvent("page"), button(page, "Sign in with 127.0.0.1").click()]);
  await button(tab, "Allow").click();
  await expect(page.getByText("Your login has ended")).toHaveCount(0);
  await confirm(page, "Store");
  await expect(row(page, "typed")).toBeVisible();
  expect((await idle.call("GET", "audit")).items[0].caller).toBe("oidc:ops-1");
});
