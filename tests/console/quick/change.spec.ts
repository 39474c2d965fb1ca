import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { button, confirm, edit, editor, expect, field, fill, follow, inspect, open, test } from "../support/console";
import { holdJobs, spec, storeKey } from "../support/seeding";

test("the form makes a spec that the service takes, for each kind of machine", async ({ page, service }) => {
  holdJobs(service);
  await storeKey(service);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const account = {
    type: "service_account",
    client_email: "robot@lab-project.iam.gserviceaccount.com",
    private_key_id: "1",
    private_key: privateKey.export({ type: "pkcs8", format: "pem" }),
  };
  const role = "arn:aws:iam::123456789012:role/";
  const kinds: [string, Record<string, string> | undefined, Record<string, string>, object][] = [
    [
      "hosts",
      undefined,
      { "Controllers' addresses": "127.0.0.1", "Workers' addresses": "127.0.0.2\n127.0.0.3", "SSH port": "1" },
      { pools: [{ role: "controller" }, { hosts: [{}, {}] }] },
    ],
    [
      "hetzner",
      { "API token": "t".repeat(64) },
      { Workers: "0" },
      { pools: [{ role: "controller+worker", hetzner: { count: 3 } }] },
    ],
    [
      "gce",
      { "Service account key, as JSON": JSON.stringify(account) },
      { "Google Cloud project": "lab-project" },
      { gce: { region: "europe-west1" } },
    ],
    [
      "proxmox",
      { URL: "https://127.0.0.1:1", "Token ID": "ops@pve!console", Secret: "secret" },
      { "Proxmox nodes": "pve1, pve2", "Cloud-init template": "debian" },
      { proxmox: { nodes: ["pve1", "pve2"] } },
    ],
    [
      "ovh",
      { "Application key": "a", "Application secret": "b", "Consumer key": "c" },
      { "Public Cloud project ID": "0".repeat(32) },
      { pools: [{ ovh: { desired: 2 } }] },
    ],
    [
      "eks",
      { "Access key ID": "AKIAIOSFODNN7EXAMPLE", "Secret access key": "secret" },
      {
        "ARN of the cluster's role": `${role}cluster`,
        "ARN of the nodes' role": `${role}node`,
        Subnets: "subnet-0aaaaaaaaaaaaaaaa subnet-0bbbbbbbbbbbbbbbb",
      },
      { distribution: "eks" },
    ],
  ];
  await open(page, service);
  for (const [kind, credential, answers, expected] of kinds) {
    await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Clusters" }).click();
    await follow(page, "New cluster");
    await fill(page, { Name: `on-${kind}`, Machines: kind });
    await expect(page).toHaveURL(kind === "hosts" ? /new/ : new RegExp(kind));
    await fill(page, answers);
    if (!["ovh", "eks"].includes(kind)) await fill(page, { Version: "v1.32.3", Mirror: "http://127.0.0.1:1" });
    if (credential) {
      await button(page, "Add…").last().click();
      await fill(page, { Name: kind, ...credential });
      await confirm(page, "Store");
      await expect(page.locator(`select[name=${kind}]`)).toHaveValue(kind);
    }
    if (["hosts", "proxmox"].includes(kind)) await inspect(page, `new-${kind}`);
    await button(page, "Review the plan").click();
    await page.getByRole("button", { name: /^Apply/ }).click();
    await expect(page.getByRole("heading", { name: `Reconcile on-${kind}` })).toBeVisible();
    const { items } = await service.call("GET", "clusters");
    expect(items.find((it) => it.metadata.name === `on-${kind}`).spec).toMatchObject(expected);
  }
});

test("the editor completes and checks by the schema, and shows the service's errors at their lines", async ({
  page,
  service,
  provoked,
}) => {
  holdJobs(service);
  await open(page, service, "new/manifest");
  const problems = page.getByRole("status", { name: "Problems" });
  await editor(page).fill("metadata: {name: demo}\nspec:\n  pools:\n    - name: all\n      ");
  for (const [typed, offered] of [
    ["ro", "role"],
    ["wor", "worker"],
  ]) {
    await page.keyboard.type(typed);
    await expect(page.getByRole("option", { selected: true })).toHaveText(offered);
    await page.getByRole("option", { selected: true }).click();
  }
  await expect(editor(page)).toContainText("role: worker");
  await edit(page, (text) => `${text}\n      hots: []\n  distribution: k4s`);
  await expect(problems.getByRole("listitem")).toHaveText([
    "Line 6: There is no field hots here.",
    /^Line 7: Expected one of kubeadm, k0s/,
  ]);
  await inspect(page, "editor");

  provoked.push("422");
  await editor(page).fill(JSON.stringify({ metadata: { name: "demo" }, spec: spec() }, null, 1));
  await expect(problems.getByRole("listitem")).toHaveCount(0);
  await button(page, "Review the plan").click();
  await expect(page.getByRole("alert")).toContainText("no credential named key");
  await button(page, "Back").click();
  await expect(problems).toContainText("Line 12: /spec/ssh/credential");
  await storeKey(service);
  await button(page, "Review the plan").click();
  await confirm(page, "Apply this plan");
  await expect(page.getByRole("heading", { name: "Reconcile demo" })).toBeVisible();

  // Nothing that the service takes is marked as wrong.
  await page.goto("/console/projects/default/new/manifest");
  await expect(editor(page)).not.toContainText("demo");
  const examples = new URL("../../../examples/", import.meta.url);
  const texts = readdirSync(examples)
    .filter((it) => it.endsWith(".yaml"))
    .map((it) => readFileSync(new URL(it, examples), "utf8"));
  for (const text of [...texts, JSON.stringify(await service.call("GET", "clusters/demo"))]) {
    await editor(page).fill("spec: [");
    await expect(problems.getByRole("listitem")).not.toHaveCount(0);
    await editor(page).fill(text);
    await expect(problems.getByRole("listitem"), text).toHaveCount(0);
  }
});

test("someone else's edit is never overwritten unseen, and loses no text", async ({ page, service, provoked }) => {
  provoked.push("412");
  holdJobs(service);
  await storeKey(service);
  await service.call("PUT", "clusters/demo", { spec: spec() });
  await open(page, service, "clusters/demo/edit");
  await edit(page, (text) => text.replace("content: one", "content: mine"));
  await button(page, "Review the plan").click();
  await expect(page.locator(".added")).toContainText("content: mine");
  await inspect(page, "plan");
  await service.call("PATCH", "clusters/demo", { metadata: { labels: { team: "theirs" } } });
  await confirm(page, "Apply this plan");
  await expect(page.getByRole("alert")).toContainText("someone else has stored demo");
  await button(page, "Back").click();
  await expect(page.locator(".added").last()).toContainText("team: theirs");
  await expect(button(page, "Review the plan")).toBeDisabled();
  await inspect(page, "conflict");
  await button(page, "Merge it into my text").click();
  await button(page, "Review the plan").click();
  await confirm(page, "Apply this plan");
  await expect(page.getByRole("heading", { name: "Reconcile demo" })).toBeVisible();
  const stored = () => service.call("GET", "clusters/demo");
  expect(await stored()).toMatchObject({
    metadata: { labels: { team: "theirs" } },
    spec: { files: [{ content: "mine" }] },
  });

  await follow(page, "demo");
  await follow(page, "History");
  await expect(page.locator(".removed")).toContainText("content: one");
  await inspect(page, "history");
  await button(page, "Show 1").click();
  await button(page, "Roll back to this").click();
  await confirm(page, "Apply this plan");
  await expect(page.getByRole("heading", { name: "Reconcile demo" })).toBeVisible();
  expect(await stored()).toMatchObject({
    metadata: { labels: { team: "theirs" } },
    spec: { files: [{ content: "one" }] },
  });

  // A cluster that is new must not replace one of its name.
  await page.goto("/console/projects/default/new/manifest");
  await editor(page).fill(JSON.stringify({ metadata: { name: "demo" }, spec: spec("another") }));
  await button(page, "Review the plan").click();
  await expect(page.getByRole("alert")).toContainText("demo is taken");

  provoked.push("404");
  await page.goto("/console/projects/default/clusters/demo/edit");
  await edit(page, (text) => `${text}# outlives its cluster`);
  service.sql("delete from clusters");
  await expect(page.locator(".output")).toContainText("# outlives its cluster");
});

test("an import that reaches no host says why, and keeps the form", async ({ page, service, provoked }) => {
  provoked.push("422");
  await storeKey(service);
  await open(page, service, "new/import");
  await fill(page, { Name: "found", "A controller's address": "127.0.0.1", "SSH port": "1", "SSH key": "key" });
  await button(page, "Read the cluster").click();
  await expect(page.getByRole("alert")).toContainText("127.0.0.1");
  await expect(field(page, "Name")).toHaveValue("found");
  await inspect(page, "import");
});
