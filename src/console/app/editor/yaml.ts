import { parseDocument, stringify } from "yaml";

/** It quotes what any reader of YAML might take for something other than text. */
export function toYaml(value: unknown): string {
  return stringify(value, { compat: "yaml-1.1", lineWidth: 0, aliasDuplicateObjects: false });
}

export function nameIn(text: string): string | undefined {
  const name = parseDocument(text, { schema: "failsafe" }).getIn(["metadata", "name"]);
  return typeof name === "string" && name ? name : undefined;
}
