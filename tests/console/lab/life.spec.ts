import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parse, stringify } from "yaml";
import { button, choose, confirm, edit, expect, fill, follow, inspect, open, row, test } from "../support/console";
import { MARKUP } from "../support/seeding";

const LAB = new URL("../../lab/lab", import.meta.url).pathname;
const LAB_DIR = process.env.LAB_DIR;
const JOB_LIMIT = { timeout: 20 * 60_000 };

function onHost(host: string, script: string) {
  return execFileSync(LAB, ["ssh", host, script], { encoding: "utf8" }).trim();
}

test("a real cluster is made, changed, repaired, restored, released, imported and deleted", async ({
  page,
  service,
  provoked,
}) => {
  test.setTimeout(60 * 60_000);
  const heading = page.locator(".heading").first();
  const tab = (name: string) => page.getByRole("navigation", { name: "Cluster" }).getByRole("link", { name }).click();
  const succeeded = async () => {
    await expect(page).toHaveURL(/jobs\//);
    await expect(heading).toContainText(/succeeded|failed/, JOB_LIMIT);
    expect(await page.locator("main").innerText()).toMatch(/^.*\s+succeeded/);
  };
  const backTo = async (name: string) => {
    await succeeded();
    await follow(page, "demo");
    await tab(name);
  };
  const review = async () => {
    await button(page, "Review the plan").click();
    await expect(button(page, "Apply this plan")).toBeVisible();
  };

  await open(page, service);
  await follow(page, "New cluster");
  await button(page, "Add…").click();
  await fill(page, { Name: "lab", "Private key": readFileSync(`${LAB_DIR}/id_ed25519`, "utf8") });
  await confirm(page, "Store");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const hosts = { "Controllers' addresses": "10.213.0.11", "Workers' addresses": "10.213.0.12" };
  await fill(page, {
    Name: "demo",
    "SSH key": "lab",
    "SSH user": "ops",
    ...hosts,
    Version: "v1.32.3",
    Mirror: "http://10.213.0.1:8080",
  });
  await review();
  await inspect(page, "lab-plan-new");
  await confirm(page, "Apply this plan");
  await expect(page.locator(".step").filter({ hasText: "running" }).first()).toBeVisible(JOB_LIMIT);
  await succeeded();
  await inspect(page, "lab-job");
  await backTo("Overview");
  await expect(heading).toContainText("readyin sync");
  await inspect(page, "lab-overview");

  await tab("Kubeconfigs");
  await button(page, "Download a kubeconfig").click();
  await fill(page, { Role: "admin" });
  const [download] = await Promise.all([page.waitForEvent("download"), confirm(page, "Download a kubeconfig")]);
  const flags = ["--kubeconfig", await download.path(), "--cache-dir", service.directory];
  const kubectl = (words: string) =>
    execFileSync(`${LAB_DIR}/mirror/kubeadm/v1.32.3/amd64/kubectl`, [...flags, ...words.split(" ")], {
      encoding: "utf8",
      stdio: "pipe",
    });
  expect(kubectl("get nodes -o name")).toBe("node/n1\nnode/n2\n");
  await inspect(page, "lab-kubeconfigs");

  await service.call("PUT", "credentials/backup", { opaque: { values: { key: "ab".repeat(32) } } });
  await tab("Edit");
  const more = `  backup: {destination: disk, credential: backup}\n  files: [{path: /srv/motd, content: "Welcome.\\nThis node is managed.\\n"}]\n`;
  await edit(page, (text) =>
    text.replace("spec:\n", `spec:\n${more}`).replace(/^( +)role: worker$/m, "$&\n$1template: {labels: {tier: web}}"),
  );
  await review();
  await confirm(page, "Apply this plan");
  await backTo("Drift");

  // What is applied is the plan that was shown.
  kubectl("label node n2 tier=db --overwrite");
  await button(page, "Reconcile").click();
  await expect(page.getByRole("dialog")).toContainText("Steps that interrupt nothing: 1");
  onHost("n2", "sed -i 's/is managed/was edited by hand/' /srv/motd");
  provoked.push("409");
  await confirm(page, "Apply this plan");
  await expect(page.getByRole("dialog")).toContainText("The plan has changed");
  expect(kubectl("get node n2 -o jsonpath={.metadata.labels.tier}")).toBe("db");
  await button(page, "Back").click();
  await button(page, "Observe now").click();
  await expect(page.locator(".added")).toHaveText(["2+This node was edited by hand.", "+db"]);
  await inspect(page, "lab-drift");
  await button(page, "Reconcile").click();
  await confirm(page, "Apply this plan");
  await backTo("Drift");
  await expect(page.getByText("Nothing differs from the spec")).toBeVisible();

  onHost("n2", `printf '%s\\n' 'MESSAGE=${MARKUP}' "OBJECT_PID=$(pidof kubelet)" | logger --journald`);
  await tab("Logs");
  await fill(page, { Node: "n2" });
  await expect(page.locator(".output")).toContainText(MARKUP);
  await inspect(page, "lab-logs");
  await tab("Nodes");
  for (const [action, unschedulable] of [
    ["Drain", "true"],
    ["Uncordon", ""],
  ]) {
    await choose(page, "n2", action);
    await confirm(page, action);
    await backTo("Nodes");
    expect(kubectl("get node n2 -o jsonpath={.spec.unschedulable}")).toBe(unschedulable);
  }
  await inspect(page, "lab-nodes");

  await tab("Backups");
  await button(page, "Back up now").click();
  await confirm(page, "Back up now");
  await backTo("Backups");
  await inspect(page, "lab-backups");
  kubectl("create configmap after-the-backup");
  await button(page, "Restore").click();
  await confirm(page, "Restore", "demo");
  await backTo("Kubeconfigs");
  expect(kubectl("get configmaps -o name")).not.toContain("after-the-backup");
  await button(page, "Revoke").click();
  await confirm(page, "Revoke");
  await expect(row(page, "admin")).toContainText("revoked");
  await expect
    .poll(() =>
      spawnSync(`${LAB_DIR}/mirror/kubeadm/v1.32.3/amd64/kubectl`, [...flags, "get", "nodes"]).stderr.toString(),
    )
    .toContain("Forbidden");

  await choose(page, "demo", "Release");
  await confirm(page, "Release", "demo");
  await succeeded();
  await follow(page, "Clusters");
  await follow(page, "Import");
  await fill(page, { Name: "demo", "A controller's address": "10.213.0.11", "SSH key": "lab", "SSH user": "ops" });
  await button(page, "Read the cluster").click();
  await edit(page, (text) => text.replace("spec:\n", "spec:\n  artifacts: {mirror: 'http://10.213.0.1:8080'}\n"));
  await inspect(page, "lab-import");
  await review();
  await confirm(page, "Apply this plan");
  await backTo("Edit");

  await edit(page, (text) => {
    const manifest = parse(text);
    manifest.spec.pools = manifest.spec.pools.filter((pool) => pool.role !== "worker");
    manifest.spec.pools[0].role = "controller+worker";
    return stringify(manifest);
  });
  await review();
  await expect(page.getByRole("region", { name: /^Destructive/ })).toContainText("n2");
  await expect(page.getByRole("region", { name: /^Disruptive/ })).toContainText("n2");
  await inspect(page, "lab-plan-removal");
  await confirm(page, "Apply this plan", "demo");
  await backTo("Nodes");
  await expect(page.getByRole("row")).toHaveCount(2);

  await choose(page, "demo", "Delete");
  await confirm(page, "Delete", "demo");
  await succeeded();
  for (const host of ["n1", "n2"]) expect(onHost(host, "systemctl is-active kubelet || true")).toBe("inactive");
  await follow(page, "Clusters");
  await expect(page.getByText("This project has no clusters yet")).toBeVisible();
});
