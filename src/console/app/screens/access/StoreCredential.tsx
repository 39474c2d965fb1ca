import { useState } from "react";
import { api } from "../../api/client";
import type { Api } from "../../api/types";
import { ActionButton } from "../../components/actions";
import { Field, Lines, type Option, Select, text } from "../../components/form";
import { usePlace } from "../../components/place";

type Kind = keyof Api["Credential"];
type Input = "plain" | "secret" | "file";
type Fields<K extends Kind> = [
  name: keyof NonNullable<Api["Credential"][K]>,
  label: string,
  input: Input,
  isRequired?: true,
][];

const KINDS: { [K in Kind]-?: [label: string, fields: Fields<K>] } = {
  ssh: [
    "SSH key",
    [
      ["privateKey", "Private key", "file", true],
      ["passphrase", "Passphrase", "secret"],
      ["sudoPassword", "Password for sudo", "secret"],
    ],
  ],
  opaque: ["Values for specs", []],
  hetzner: ["Hetzner Cloud", [["token", "API token", "secret", true]]],
  gce: ["Google Cloud", [["serviceAccountKey", "Service account key, as JSON", "file", true]]],
  proxmox: [
    "Proxmox VE",
    [
      ["url", "URL", "plain", true],
      ["tokenId", "Token ID", "plain", true],
      ["secret", "Secret", "secret", true],
      ["fingerprint", "Certificate's fingerprint", "plain"],
      ["caCertificate", "CA certificate", "file"],
    ],
  ],
  ovh: [
    "OVHcloud",
    [
      ["applicationKey", "Application key", "plain"],
      ["applicationSecret", "Application secret", "secret"],
      ["consumerKey", "Consumer key", "secret"],
      ["clientId", "Or, for OAuth2: client ID", "plain"],
      ["clientSecret", "Client secret", "secret"],
    ],
  ],
  eks: [
    "AWS",
    [
      ["accessKeyId", "Access key ID", "plain", true],
      ["secretAccessKey", "Secret access key", "secret", true],
      ["sessionToken", "Session token", "secret"],
      ["roleArn", "ARN of a role to assume", "plain"],
      ["externalId", "External ID", "plain"],
    ],
  ],
  rancher: [
    "Rancher",
    [
      ["url", "URL", "plain", true],
      ["token", "API token", "secret", true],
      ["caCertificate", "CA certificate", "file"],
    ],
  ],
};

function credentialOf(form: FormData): Api["Credential"] {
  const kind = text(form, "kind") as Kind;
  if (kind === "opaque") {
    const [keys, values] = [form.getAll("key"), form.getAll("value")];
    return {
      opaque: {
        values: Object.fromEntries(
          keys.map((key, at) => [String(key).trim(), String(values[at])]).filter(([key, value]) => key || value),
        ),
      },
    };
  }
  // A password may begin or end with a space.
  return { [kind]: Object.fromEntries(KINDS[kind][1].map(([name]) => [name, form.get(name) || undefined])) };
}

interface Props {
  label: string;
  className?: string;
  kind?: string;
  /** Of the one that it replaces. */
  name?: string;
}

export function StoreCredential({ label, className, kind, name }: Props) {
  const { project } = usePlace();
  const store = async (form: FormData) => {
    const path = { project, name: name ?? text(form, "name") };
    await api.PUT("/v1/projects/{project}/credentials/{name}", {
      params: { path, query: { createOnly: !name } },
      body: credentialOf(form),
    });
  };
  return (
    <ActionButton
      {...{ label, className }}
      submit="Store"
      title={name ? `Replace the credential ${name}` : "New credential"}
      destroys={name}
      run={store}
    >
      <p className="muted">It is stored encrypted, and cannot be read back.</p>
      {!name && <Field label="Name" name="name" required />}
      <Secrets fixed={kind as Kind | undefined} />
    </ActionButton>
  );
}

function Secrets({ fixed }: { fixed?: Kind }) {
  const [kind, setKind] = useState(fixed ?? "ssh");
  const options = Object.entries(KINDS).flatMap(([key, [label]]): Option[] =>
    !fixed || key === fixed ? [[key, label]] : [],
  );
  return (
    <>
      <Select
        label="Kind"
        name="kind"
        options={options}
        value={kind}
        onChange={({ target }) => setKind(target.value as Kind)}
      />
      {kind === "opaque" && <Values />}
      {KINDS[kind]?.[1].map(([name, label, input, required]) =>
        input === "file" ? (
          <Lines key={kind + name} {...{ name, label, required }} />
        ) : (
          <Field
            key={kind + name}
            {...{ name, label, required }}
            type={input === "secret" ? "password" : "text"}
            autoComplete={input === "secret" ? "new-password" : "off"}
          />
        ),
      )}
    </>
  );
}

function Values() {
  const [rows, setRows] = useState([1]);
  return (
    <>
      {rows.map((row) => (
        <div key={row} className="halves">
          <Field label={`Key ${row}`} name="key" required={row === 1} />
          <Lines label={`Value ${row}`} name="value" rows={1} />
        </div>
      ))}
      <button type="button" onClick={() => setRows([...rows, rows.length + 1])}>
        Another value
      </button>
    </>
  );
}
