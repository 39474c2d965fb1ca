import { once } from "node:events";
import { createServer } from "node:http";
import { button, choose, confirm, expect, field, fill, follow, inspect, open, row, test } from "../support/console";
import { holdJobs, newKey, spec, storeKey } from "../support/seeding";
import { freePort } from "../support/service";

test("projects, quotas, tokens and credentials are made and destroyed, and audited", async ({
  page,
  service,
  provoked,
}) => {
  await open(page, service, "credentials");
  await expect(page.getByText("There are no credentials")).toBeVisible();
  const key = newKey(service);
  await button(page, "New credential").click();
  provoked.push("422", "412");
  await fill(page, { Name: "deploy", "Private key": "no key" });
  await confirm(page, "Store");
  await expect(page.getByRole("alert")).toContainText("privateKey");
  await inspect(page, "credential-refused");
  await fill(page, { "Private key": key });
  await confirm(page, "Store");
  await expect(row(page, "deploy")).toBeVisible();
  await expect(row(page, "deploy")).toContainText((await service.call("GET", "credentials/deploy")).fingerprint);
  expect(await page.evaluate(() => document.body.innerHTML + JSON.stringify(sessionStorage))).not.toContain(
    "PRIVATE KEY",
  );
  await inspect(page, "credentials");
  await button(page, "New credential").click();
  await fill(page, { Name: "deploy", "Private key": newKey(service) });
  await confirm(page, "Store");
  await expect(page.getByRole("alert")).toContainText("another credential has that name");
  await page.keyboard.press("Escape");
  await expect(field(page, "Name")).toHaveValue("deploy");
  await button(page, "Back").click();
  await button(page, "Delete").click();
  await confirm(page, "Delete", "deploy");
  await expect(page.getByText("There are no credentials")).toBeVisible();

  await follow(page, "Tokens");
  await button(page, "New token").click();
  await fill(page, { Name: "ci", Role: "operator", Days: "2" });
  await confirm(page, "New token");
  const token = await page.locator(".output").innerText();
  expect(service.cli(["whoami"], token)).toContain("operator");
  await expect(page.getByRole("alert")).toContainText("It expires in 12 hours, with your own login");
  await inspect(page, "token-made");
  await button(page, "Done").click();
  await inspect(page, "tokens");
  await button(page, "Revoke").click();
  await confirm(page, "Revoke", "ci");
  await expect(row(page, "ci")).toContainText("revoked");
  expect(() => service.cli(["whoami"], token)).toThrow();
  await follow(page, "Audit log");
  await expect(row(page, "revoke_token")).toContainText("token:console");
  await inspect(page, "audit");

  await page.goto("/console/projects");
  await button(page, "New project").click();
  await fill(page, { Name: "shop" });
  await confirm(page, "New project");
  await choose(page, "shop", "Set the quota");
  await fill(page, { Clusters: "7" });
  await confirm(page, "Set the quota");
  await expect.poll(async () => (await service.call("GET", "/v1/projects/shop/quota")).hard.clusters).toBe(7);
  await inspect(page, "projects");
  await choose(page, "shop", "Delete");
  await confirm(page, "Delete", "shop");
  await expect(row(page, "shop")).toHaveCount(0);
  await follow(page, "Audit log");
  await expect(row(page, "delete_project")).toBeVisible();
  await follow(page, "Tokens");
  await expect(row(page, "console")).toContainText("admin");
});

test("a webhook shows its deliveries, and a trigger its URL", async ({ page, service }) => {
  let received = 0;
  const receiver = createServer((_, response) => response.end(String(received++))).listen(
    await freePort(),
    "127.0.0.1",
  );
  await once(receiver.unref(), "listening");
  await open(page, service, "webhooks");
  await button(page, "New webhook").click();
  await fill(page, {
    Name: "portal",
    URL: `http://127.0.0.1:${receiver.address().port}/`,
    "Types of event": "template.*",
  });
  await inspect(page, "webhook-form");
  await confirm(page, "Store");
  await expect(page.locator(".output")).toContainText("whsec_");
  await button(page, "Done").click();
  await inspect(page, "webhooks");
  await service.call("PUT", "templates/edge", { spec: { distribution: "kubeadm" } });
  await expect.poll(() => received).toBe(1);
  await follow(page, "portal");
  await expect(row(page, "template.changed")).toContainText("answered 200");
  await inspect(page, "deliveries");
  await button(page, "Deliver again").click();
  await confirm(page, "Deliver again");
  await expect.poll(() => received).toBe(2);
  await follow(page, "Webhooks");
  await choose(page, "portal", "Edit");
  await field(page, "Disabled").check();
  await confirm(page, "Store");
  await expect(row(page, "template.*")).toContainText("disabled");
  await choose(page, "portal", "Rotate the secret");
  await confirm(page, "Rotate the secret");
  await expect(page.locator(".output")).toContainText("whsec_");
  await button(page, "Done").click();
  await choose(page, "portal", "Delete");
  await confirm(page, "Delete", "portal");
  await expect(page.getByText("There are no webhooks")).toBeVisible();

  await follow(page, "Triggers");
  await button(page, "New trigger").click();
  await fill(page, { Name: "on-push", Cluster: "prod", Signature: "github" });
  await confirm(page, "Store");
  await button(page, "Done").click();
  await expect(row(page, "on-push")).toContainText(`${service.url}/v1/projects/default/triggers/on-push/fire`);
  await inspect(page, "triggers");
  await choose(page, "on-push", "Delete");
  await confirm(page, "Delete", "on-push");
  await expect(page.getByText("There are no triggers")).toBeVisible();
});

test("a viewer is offered no change, and is told what is denied", async ({ page, service }) => {
  holdJobs(service);
  await storeKey(service);
  const { status } = await service.call("PUT", "clusters/demo", { spec: spec() });
  await service.call("PUT", "templates/edge", { spec: spec() });
  await service.call("PUT", "rollouts/up", {
    spec: { operation: "reboot", stages: [{ name: "all", approval: true }] },
  });
  await open(page, service, "", (await service.call("POST", "tokens", { name: "eyes", role: "viewer" })).token);
  const visit = async (screen: string) => {
    await page.goto(`/console/projects/${screen}`);
    await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
    await expect(page.locator(".loading")).toHaveCount(0);
  };
  const harmless = /^(Observe now|Show \d+|Node|Health|Pool|Version)$/;
  const readable = [
    "",
    "clusters/demo/nodes",
    "clusters/demo/history",
    `jobs/${status.jobId}`,
    "templates",
    "templates/edge",
    "rollouts",
    "rollouts/up",
    "credentials",
  ];
  for (const screen of readable) {
    await visit(`default/${screen}`);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(page.locator("main").locator("button, .button").filter({ hasNotText: harmless }), screen).toHaveCount(
      0,
    );
  }
  for (const screen of [
    "tokens",
    "webhooks",
    "webhooks/a",
    "triggers",
    "audit",
    "new/cluster",
    "new/import",
    "new/rollout",
    "clusters/demo/edit",
    "clusters/demo/logs",
  ]) {
    await visit(`default/${screen}`);
    await expect(page.getByText("You may not see this"), screen).toBeVisible();
  }
  await visit("other");
  await expect(page.getByText("It takes the role viewer")).toBeVisible();
  await inspect(page, "denied");
});
