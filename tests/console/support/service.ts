// The real `kubewright serve`, with a private Postgres.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { expect } from "@playwright/test";

const PROGRAM = process.env.KUBEWRIGHT_PROGRAM ?? "";
const VENDORS = ["KUBEADM_CHANNEL", "HETZNER", "GCE", "GCE_TOKEN", "GCE_OS_LOGIN", "OVH", "OVH_TOKEN", "EKS", "HELM"];

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export class Service {
  token = "the-admin-token-of-these-tests";
  directory = mkdtempSync(`${tmpdir()}/kubewright-`);
  url: string;
  flags: string[] = [];
  environment: Record<string, string> = {};
  process?: ChildProcess;

  constructor(port: number) {
    this.url = `http://127.0.0.1:${port}`;
    // Postgres runs as another user.
    chmodSync(this.directory, 0o711);
    mkdirSync(`${this.directory}/backups`);
  }

  async start() {
    const env = {
      PATH: process.env.PATH,
      KUBEWRIGHT_LISTEN: new URL(this.url).host,
      KUBEWRIGHT_DATA_DIR: `${this.directory}/data`,
      KUBEWRIGHT_ADMIN_TOKEN: this.token,
      KUBEWRIGHT_OBSERVE_INTERVAL: "0s",
      KUBEWRIGHT_BACKUP_DESTINATIONS: `disk=${this.directory}/backups`,
      ...Object.fromEntries(VENDORS.map((name) => [`KUBEWRIGHT_${name}_URL`, "http://127.0.0.1:1"])),
      ...this.environment,
    };
    const log = openSync(`${this.directory}/log`, "a");
    this.process = spawn(PROGRAM, ["serve", "--webhook-allow=127.0.0.1", ...this.flags], {
      env,
      stdio: ["ignore", log, log],
    });
    const state = () =>
      fetch(`${this.url}/readyz`).then(
        ({ status }) => status,
        () => this.log(),
      );
    await expect.poll(state, { intervals: [100] }).toBe(200);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.directory, { recursive: true, force: true });
  }

  log() {
    return readFileSync(`${this.directory}/log`, "utf8");
  }

  /** A path without `/v1` is in the project `default`. */
  async call(method: string, path: string, body?: unknown) {
    const url = this.url + (path.startsWith("/") ? path : `/v1/projects/default/${path}`);
    const response = await fetch(url, {
      method,
      headers: { authorization: `Bearer ${this.token}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    expect(response.ok, `${method} ${path}: ${text}`).toBe(true);
    return response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  }

  cli(words: string[], token = this.token) {
    const env = { KUBEWRIGHT_URL: this.url, KUBEWRIGHT_TOKEN: token };
    return execFileSync(PROGRAM, words, { env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  sql(input: string) {
    const flags = [
      "-XAtq",
      "-v",
      "ON_ERROR_STOP=1",
      "-h",
      `${this.directory}/data/postgres`,
      "-U",
      "kubewright",
      "postgres",
    ];
    return execFileSync("psql", flags, { input, encoding: "utf8" }).trim();
  }
}
