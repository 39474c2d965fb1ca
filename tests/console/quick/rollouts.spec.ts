import { button, choose, confirm, edit, editor, expect, follow, inspect, open, row, test } from "../support/console";
import { finishJobs, holdJobs, MARKUP, spec, storeKey } from "../support/seeding";

test("a template is edited, compared, rolled out in stages, approved on a phone, and reverted", async ({
  page,
  service,
}) => {
  holdJobs(service);
  await storeKey(service);
  await open(page, service, "templates");
  await expect(page.getByText("There are no templates")).toBeVisible();
  await follow(page, "New template");
  await editor(page).fill(JSON.stringify({ metadata: { name: "edge" }, spec: spec() }));
  await button(page, "Review the plan").click();
  await confirm(page, "Store revision 1");
  await expect(page.locator(".output")).toContainText("content: one");
  for (const [name, ring] of [
    ["first", "canary"],
    ["shop-1", "prod"],
    ["shop-2", "prod"],
  ]) {
    await service.call("PUT", `clusters/${name}`, {
      metadata: { labels: { ring } },
      spec: { clusterTemplate: { name: "edge" } },
    });
  }
  // They stay observed for as long as the test runs.
  const finish = (names?: string) => finishJobs(service, names, "now() + interval '1 day'");
  finish();

  await follow(page, "Edit");
  await edit(page, (text) => text.replace("content: one", `content: ${JSON.stringify(MARKUP)}`));
  await inspect(page, "template-edit");
  await button(page, "Review the plan").click();
  await confirm(page, "Store revision 2");
  await expect(page.locator(".paired .removed + .added")).toContainText("injected");
  await expect(page.getByText("3 have an earlier revision")).toBeVisible();
  await inspect(page, "template");
  await follow(page, "Templates");
  await inspect(page, "templates");
  await follow(page, "edge");

  await follow(page, "Roll out");
  await edit(page, (text) => text.replace(/ +soak: .*\n/, "").replace("  revision: 2", "allowRemoval: true"));
  await button(page, "Review the plan").click();
  await expect(row(page, "shop-1, shop-2")).toContainText("/files");
  await expect(page.getByText("The change: edge, revision 2")).toBeVisible();
  await inspect(page, "rollout-plan");
  await service.call("PATCH", "clusters/shop-2", { metadata: { labels: { ring: "canary" } } });
  await confirm(page, "Start the rollout", "edge-2");
  await expect(page.getByText("The plan has changed, so nothing was started")).toBeVisible();
  await expect(row(page, "first, shop-2")).toBeVisible();
  await button(page, "Back").click();
  await service.call("PATCH", "clusters/shop-2", { metadata: { labels: { ring: "prod" } } });
  await button(page, "Review the plan").click();
  await confirm(page, "Start the rollout", "edge-2");

  const [stage, heading] = [page.locator("[aria-current=step]"), page.locator(".heading").first()];
  await expect(stage).toContainText("canary1 updating");
  for (const [verb, state] of [
    ["Pause", "paused"],
    ["Resume", "running"],
  ]) {
    await button(page, verb).click();
    await confirm(page, verb);
    await expect(heading).toContainText(state);
  }
  finish("first");
  await expect(stage).toContainText("rest2 pending");
  await inspect(page, "rollout");
  await page.setViewportSize({ width: 390, height: 800 });
  await button(page, "Approve rest").click();
  await expect(page.getByRole("dialog").getByRole("row")).toHaveText([/shop-1, shop-2/]);
  await confirm(page, "Approve", "rest");
  await expect(stage).toContainText("2 updating");
  finish();
  await expect(heading).toContainText("succeeded");
  await choose(page, "edge-2", "Revert");
  await confirm(page, "Revert");
  await expect
    .poll(() => {
      finish();
      return heading.textContent();
    })
    .toContain("reverted");
  expect(service.sql("select distinct template_revision from clusters")).toBe("1");
  await follow(page, "Rollouts");
  await inspect(page, "rollouts");
  await page.goto("/console/projects/default/new/rollout?template=edge&revision=2");
  await button(page, "Review the plan").click();
  await expect(page.getByRole("alert")).toContainText("edge-2 is taken");
  await page.goBack();
  await follow(page, "edge-2");
  await choose(page, "edge-2", "Delete");
  await confirm(page, "Delete", "edge-2");
  await expect(page.getByText("There are no rollouts")).toBeVisible();
});
