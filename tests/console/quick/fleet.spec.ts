import { button, expect, field, fill, follow, inspect, open, row, test } from "../support/console";
import { finishJobs, holdJobs, MARKUP, observe, spec, storeKey } from "../support/seeding";
import { freePort } from "../support/service";

test("what needs attention comes first, and the filters are in the URL", async ({ page, service, provoked }) => {
  holdJobs(service);
  await storeKey(service);
  const troubles = {
    alpha: "ready = true",
    bravo: "last_backup_at = now() - interval '9 days', observed_at = now() - interval '3 hours'",
    charlie: "end_of_life = now() + interval '40 days'",
    delta: "drift_state = 'drifted'",
    echo: "certificates_expire_at = now() + interval '12 days'",
    foxtrot: "ready = false",
  };
  for (const name of Object.keys(troubles)) {
    await service.call("PUT", `clusters/${name}`, {
      metadata: { labels: { team: name < "d" ? "web" : "data" } },
      spec: spec(),
    });
  }
  finishJobs(service);
  for (const [name, columns] of Object.entries(troubles)) observe(service, name, columns);
  await open(page, service);
  const names = page.getByRole("table").getByRole("link");
  await expect(names).toHaveText(Object.keys(troubles).reverse());
  await expect(row(page, "stale")).toContainText("bravo");
  await expect(row(page, "echo")).toContainText("in 12 days");
  await inspect(page, "fleet");

  await field(page, "Labels").fill("team=web");
  await field(page, "Name").pressSequentially("ha");
  await expect(names).toHaveText(["charlie", "alpha"]);
  await fill(page, { Concern: "endOfLife" });
  await expect(page).toHaveURL(/\?labels=team%3Dweb&search=ha&only=endOfLife$/);
  await page.reload();
  await expect(names).toHaveText(["charlie"]);
  await fill(page, { Name: MARKUP });
  await expect(page.getByText("No cluster matches")).toBeVisible();
  provoked.push("400");
  await fill(page, { Labels: MARKUP });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toBeVisible();
  await inspect(page, "failed");
});

test("the first screen is small, and costs no more with 10,000 clusters than with 100", async ({
  browser,
  service,
}) => {
  holdJobs(service);
  await storeKey(service);
  await service.call("PUT", "clusters/model", { spec: spec() });
  finishJobs(service);
  const visit = async (first: number, last: number) => {
    const [cluster, seen] = [
      "project, labels, paused, generation, revision, observed_generation, spec, record",
      "observed_at, drift, drift_state, health, nodes",
    ];
    service.sql(`insert into clusters (uid, name, ${cluster})
        select md5(n::text)::uuid, 'c' || n, ${cluster} from clusters, generate_series(${first}, ${last}) n where name = 'model';
      insert into observations (cluster_uid, ready, ${seen})
        select md5(n::text)::uuid, n < 10000, ${seen} from (select * from observations limit 1) model, generate_series(${first}, ${last}) n;
      analyze`);
    const page = await browser.newPage();
    const [requests, scripts]: [string[], Promise<number>[]] = [[], []];
    // The browser asks for the icon as often as it likes.
    page.on("request", (request) => request.url().endsWith(".svg") || requests.push(new URL(request.url()).pathname));
    page.on("requestfinished", (request) => {
      if (request.resourceType() === "script") scripts.push(request.sizes().then((it) => it.responseBodySize));
    });
    await open(page, service);
    await expect(page.getByRole("row")).toHaveCount(51);
    await expect.poll(() => requests).toContain("/v1/projects/default/events");
    return { page, requests: requests.toSorted(), bytes: (await Promise.all(scripts)).reduce((a, b) => a + b) };
  };
  const [few, many] = [await visit(2, 100), await visit(101, 10_000)];
  console.log(`the first screen: ${many.requests.length} requests, and ${many.bytes} bytes of script`);
  expect(many.requests).toEqual(few.requests);
  expect(many.bytes).toBeLessThan(300_000);
  const names = many.page.getByRole("table").getByRole("link");
  await expect(names.first()).toHaveText("c10000");
  const shown = await names.allTextContents();
  await button(many.page, "Next page").click();
  await expect(many.page).toHaveURL(/cursor=/);
  await expect(names).toHaveCount(50);
  await expect(names.filter({ hasText: new RegExp(`^(${shown.join("|")})$`) })).toHaveCount(0);
  await Promise.all([few.page.close(), many.page.close()]);
});

test("an open page outlasts a restart of the service, and misses no event", async ({ page, service, provoked }) => {
  provoked.push("net::ERR_", "503");
  await open(page, service, "activity");
  await expect(page.getByText("live", { exact: true })).toBeVisible();
  const [url, stored] = [service.url, [] as string[]];
  const store = async (name: string) => {
    await service.call("PUT", `templates/${name}`, { spec: { distribution: "kubeadm" } });
    stored.unshift(name);
  };
  // The first break comes before any event, when only the stream's opening says where to go on.
  for (const round of [1, 2]) {
    await service.stop();
    await expect(page.getByText("Live updates have stopped")).toBeVisible();
    // On another port, so that this happens while the page is certainly cut off.
    service.url = `http://127.0.0.1:${await freePort()}`;
    await service.start();
    await store(`unseen-${round}`);
    await service.stop();
    service.url = url;
    await service.start();
    await store(`after-${round}`);
    await expect(page.getByRole("table").getByRole("link")).toHaveText(stored);
    await expect(page.getByText("Live updates have stopped")).toHaveCount(0);
  }
  await inspect(page, "activity");

  await follow(page, "Templates");
  await expect(page.getByRole("row")).toHaveCount(5);
  await service.stop();
  await expect(page.getByText("This is stale")).toBeVisible();
  await expect(page.getByRole("row")).toHaveCount(5);
  await inspect(page, "stale");
  await service.start();
  await store("last");
  await expect(row(page, "last")).toBeVisible();
  await expect(page.getByRole("status")).toHaveCount(0);
});
