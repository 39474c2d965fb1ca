// Stored state for screens that need no cluster. Every host refuses connections.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Service } from "./service";

/** If it is ever taken for markup, `inspect` finds its element. */
export const MARKUP = `<img src=x class=injected onerror="alert(1)"><b class=injected>`;

export function newKey(service: Service) {
  const path = `${service.directory}/key-${Math.random()}`;
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path]);
  return readFileSync(path, "utf8");
}

export function storeKey(service: Service) {
  return service.call("PUT", "credentials/key", { ssh: { privateKey: newKey(service) } });
}

export function spec(motd = "one") {
  return {
    distribution: "kubeadm",
    version: "v1.32.3",
    artifacts: { mirror: "http://127.0.0.1:1" },
    ssh: { credential: "key", port: 1 },
    files: [{ path: "/etc/motd", content: motd }],
    pools: [{ name: "all", role: "controller+worker", hosts: [{ address: "127.0.0.1" }] }],
  };
}

export function literal(value: unknown) {
  return `$json$${typeof value === "string" ? value : JSON.stringify(value)}$json$`;
}

/** No job wakes from now on, so a test can end each as it likes. */
export function holdJobs(service: Service) {
  service.sql(`create function sleep() returns trigger language plpgsql as $$ begin new.wake_at := null; return new; end $$;
    create trigger sleep before update on clusters for each row execute function sleep()`);
}

export function condition(type: string, status: string, message = "") {
  return { type, status, reason: "Seen", message, observedGeneration: 1, lastTransitionTime: new Date().toISOString() };
}

/** As a worker would have, for the clusters whose names are like this. */
export function finishJobs(service: Service, names = "%", observedAt = "now()") {
  service.sql(`update clusters set observed_generation = generation where name like '${names}';
    update jobs set state = 'succeeded', finished_at = now() where cluster like '${names}' and finished_at is null;
    update observations set ready = true, drift_state = 'inSync', observed_at = ${observedAt}, version = 'v1.32.3',
      health = ${literal({ conditions: [condition("Ready", "True")], pools: [] })}
    where cluster_uid in (select uid from clusters where name like '${names}')`);
}

export function observe(service: Service, name: string, columns: string) {
  service.sql(
    `update observations set ${columns} where cluster_uid = (select uid from clusters where name = '${name}')`,
  );
}
