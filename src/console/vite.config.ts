import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** The service sends these as they are. */
const gzip: Plugin = {
  name: "gzip",
  writeBundle({ dir }, bundle) {
    for (const file of Object.keys(bundle)) {
      writeFileSync(`${dir}/${file}.gz`, gzipSync(readFileSync(`${dir}/${file}`), { level: 9 }));
    }
  },
};

const service = process.env.KUBEWRIGHT_URL ?? "http://127.0.0.1:7480";

export default defineConfig({
  base: "/console/",
  // The service puts a new nonce there in each reply.
  html: { cspNonce: "CSP_NONCE" },
  build: { target: "es2022", chunkSizeWarningLimit: 1000, reportCompressedSize: false },
  plugins: [gzip],
  server: { proxy: { "/v1": service, "/openapi.json": service } },
});
