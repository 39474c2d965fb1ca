import { button, confirm, expect, field, follow, inspect, open, row, test } from "../support/console";
import { condition, finishJobs, holdJobs, literal, MARKUP, observe, spec, storeKey } from "../support/seeding";

test("a cluster shows its causes, its drift and its job, with all markup as text", async ({ page, service }) => {
  holdJobs(service);
  await storeKey(service);
  const { status } = await service.call("PUT", "clusters/demo", { spec: spec(MARKUP) });
  finishJobs(service);
  const item = (name: string, path: string, rest: object) => ({
    resource: { kind: "node", name },
    path,
    change: "changed",
    repair: "automatic",
    ...rest,
  });
  const items = [
    item("n1", "/labels/example.org~1tier", { desired: "web", actual: MARKUP }),
    item(MARKUP, "/files/~1etc~1motd", { repair: "disruptive", lines: ["-12: maxPods: 42", `+12: ${MARKUP}`] }),
  ];
  const unknown = [{ resource: { kind: "host", name: "n3" }, code: "unreachable", reason: MARKUP }];
  const health = {
    conditions: [condition("ApiAvailable", "True"), condition("Ready", "False", MARKUP)],
    pools: [{ name: "all", desired: 3, ready: 2 }],
    warnings: [MARKUP],
  };
  const nodes = [
    { name: "n2", health: "ready" },
    { name: MARKUP, health: "notReady" },
  ].map((it, at) => ({ address: `127.0.0.${at + 1}`, pool: "all", role: "worker", ...it }));
  const drift = { state: "drifted", items, unknown, observedAt: new Date(Date.now() - 3_600_000) };
  observe(
    service,
    "demo",
    `ready = false, drift_state = 'drifted', drift = ${literal(drift)}, health = ${literal(health)}, nodes = ${literal(nodes)}`,
  );
  service.sql(`update clusters set labels = ${literal({ team: MARKUP })}`);

  await open(page, service);
  await expect(row(page, "demo")).toContainText(MARKUP);
  await follow(page, "demo");
  await expect(page.getByRole("row").nth(1)).toContainText(`ReadyFalse${MARKUP}`);
  await expect(page.getByText("This is stale: the cluster was last observed")).toBeVisible();
  await inspect(page, "overview");
  await follow(page, "Drift");
  await expect(page.getByText("/labels/example.org/tier")).toBeVisible();
  await expect(page.locator(".removed")).toHaveText(["-web", "12-maxPods: 42"]);
  await expect(page.locator(".added")).toContainText([MARKUP, MARKUP]);
  await inspect(page, "drift");
  await follow(page, "Nodes");
  await button(page, "Health").click();
  await expect(page.getByRole("row").nth(1)).toContainText(MARKUP);
  await inspect(page, "nodes");
  for (const [tab, emptiness] of [
    ["Backups", "has no backups"],
    ["Kubeconfigs", "None has been issued"],
  ]) {
    await follow(page, tab);
    await expect(page.getByText(emptiness)).toBeVisible();
    await inspect(page, `${tab.toLowerCase()}-empty`);
  }
  await page.route("**/logs/*?*", (route) => route.fulfill({ json: { text: MARKUP } }));
  await follow(page, "Logs");
  await expect(page.locator(".output")).toHaveText(MARKUP);

  const step = (id: string, host: string, summary: string, dependsOn: string[] = []) =>
    literal({ id, action: "join", host, summary, dependsOn, disruptive: id === "c", destructive: false });
  service.sql(`update jobs set state = 'waiting', finished_at = null, started_at = now() - interval '90 s', waiting_for = ${literal(MARKUP)};
    insert into job_steps values
      ('${status.jobId}', 0, ${step("a", "n1", "Install")}, 'succeeded', now() - interval '90 s', now() - interval '15 s', '', null),
      ('${status.jobId}', 1, ${step("b", "n1", "Join")}, 'failed', now() - interval '15 s', now(), ${literal(MARKUP)}, ${literal(MARKUP)}),
      ('${status.jobId}', 2, ${step("d", "n2", MARKUP)}, 'running', now(), null, '', null),
      ('${status.jobId}', 3, ${step("c", "n3", "Drain", ["d"])}, 'pending', null, null, '', null)`);
  await follow(page, "Jobs");
  await expect(row(page, "waiting")).toContainText(MARKUP);
  await inspect(page, "jobs");
  await follow(page, "reconcile demo");
  const first = page.getByRole("list", { name: "Steps of n1" }).getByRole("listitem");
  await expect(first.first()).toContainText("1 min 15 s");
  await expect(first.last().locator(".output")).toHaveText(MARKUP);
  await expect(page.getByRole("list", { name: "Steps of n3" })).toContainText(`After: ${MARKUP} on n2`);
  await inspect(page, "job");
});

test("a waiting job says for what, and is cancelled by keyboard alone", async ({ page, service, provoked }) => {
  await storeKey(service);
  await open(page, service, "jobs");
  await expect(page.getByText("There are no jobs")).toBeVisible();
  await service.call("PUT", "clusters/demo", { spec: spec() });
  const press = async (name: string) => {
    const target = page
      .locator("a, button, [role=menuitem]")
      .filter({ hasText: new RegExp(`^${name}$`) })
      .last();
    await expect(target).toBeVisible();
    for (let tabs = 0; tabs < 40 && !(await target.evaluate((it) => it === document.activeElement)); tabs++)
      await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
    await page.keyboard.press("Enter");
  };
  await press("reconcile demo");
  await expect(page.getByRole("status").filter({ hasText: "Waiting for" })).toContainText("127.0.0.1");
  await press("Cancel the job");
  await page.keyboard.press("Escape");
  await expect(button(page, "Cancel the job")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await press("Cancel the job");
  await expect(page.locator(".heading").first()).toContainText("cancelled");

  await press("demo");
  await press("Actions");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.getByRole("menuitem", { name: "Delete" })).toBeFocused();
  await page.keyboard.press("Enter");
  await inspect(page, "delete");
  await field(page, "Type demo to confirm").press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await confirm(page, "Delete", "demo");
  await expect(page.locator(".heading").first()).toContainText("Delete demosucceeded");
  provoked.push("404");
  await page.goto("/console/projects/default/clusters/demo");
  await expect(page.getByRole("alert")).toContainText("demo");
});
