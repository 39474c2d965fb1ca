import type { Api } from "../../api/types";
import { Badge, toneOf, words } from "../../components/Badge";
import { type DiffLine, DiffLines } from "../../components/Diff";
import { Section } from "../../components/Page";
import { Empty } from "../../components/states";
import { Table } from "../../components/Table";
import { toYaml } from "../../editor/yaml";
import { useCluster } from "./context";

const REPAIRS: Record<string, string> = {
  automatic: "A reconcile mends it",
  disruptive: "Mending it disrupts",
  manual: "Only you can mend it",
};

export function Drift() {
  const { items, unknown, state } = useCluster().cluster.drift;
  const byResource = Map.groupBy(items, (item) => titleOf(item.resource));
  return (
    <>
      {state === "inSync" && <Empty>Nothing differs from the spec.</Empty>}
      {items.length > 0 && (
        <p className="muted">
          <span className="bad">−</span> is what the spec asks for, and <span className="good">+</span> what is there.
        </p>
      )}
      {[...byResource].map(([title, own]) => (
        <Section key={title} title={title}>
          {own.map((item) => (
            <Difference key={item.path} item={item} />
          ))}
        </Section>
      ))}
      {state !== "inSync" && (unknown.length > 0 || !items.length) && (
        <Section title="Could not be observed">
          <Table
            label="Could not be observed"
            rows={unknown}
            idOf={(it) => String(unknown.indexOf(it))}
            empty="The cluster has not been observed yet."
            columns={[
              { title: "Resource", cell: (it) => titleOf(it.resource) },
              {
                title: "Cause",
                cell: (it) => (
                  <>
                    {it.reason}
                    <small>{it.code}</small>
                  </>
                ),
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}

function titleOf({ kind, name }: Api["Resource"]): string {
  return `${words(kind)} ${name}`;
}

function Difference({ item }: { item: Api["DriftItem"] }) {
  return (
    <div className="card difference">
      <div className="heading">
        <code>{item.path.replace("/~1", "/").replaceAll("~1", "/").replaceAll("~0", "~") || "As a whole"}</code>
        <Badge of={item.change} />
        <div className="actions">
          <Badge of={REPAIRS[item.repair] ?? item.repair} tone={toneOf(item.repair)} />
        </div>
      </div>
      <DiffLines
        lines={
          item.lines?.length
            ? item.lines.map(fileLine)
            : [...valueLines("-", item.desired), ...valueLines("+", item.actual)]
        }
      />
    </div>
  );
}

function fileLine(line: string): DiffLine {
  const [, sign = " ", number, text = line] = /^([-+])(\d+): ?(.*)$/s.exec(line) ?? [];
  return { sign, number: number ? Number(number) : undefined, text };
}

function valueLines(sign: string, value: unknown): DiffLine[] {
  if (value === undefined || value === null) return [];
  return toYaml(value)
    .trimEnd()
    .split("\n")
    .map((text) => ({ sign, text }));
}
