// Completion and errors for YAML, from the schemas in the service's OpenAPI document.

import { isMap, isPair, isScalar, isSeq, type Node, parseDocument, visit } from "yaml";

export interface Schema {
  $ref?: string;
  oneOf?: Schema[];
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  enum?: string[];
  "x-extensible-enum"?: string[];
}

export type Schemas = Record<string, Schema>;

export interface Mistake {
  from: number;
  to: number;
  message: string;
}

export interface Suggestion {
  label: string;
  apply: string;
  info?: string;
}

/** A pasted read has these, and the service passes over them. */
const READ_ONLY = [
  "status",
  "drift",
  "writtenSpec",
  "sources",
  "uid",
  "generation",
  "revision",
  "createdAt",
  "createdBy",
];
const CURSOR = "__cursor__";

function resolve(schemas: Schemas, schema: Schema = {}): Schema {
  const inner = schema.$ref ? schemas[schema.$ref.replace(/.*\//, "")] : schema.oneOf?.find((it) => it.type !== "null");
  return inner
    ? { ...resolve(schemas, inner), ...(schema.description && { description: schema.description }) }
    : schema;
}

function field(schema: Schema, name: string): Schema | undefined {
  if (schema.properties) return Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
  return typeof schema.additionalProperties === "object" ? schema.additionalProperties : undefined;
}

function is(schema: Schema, type: string): boolean {
  return [schema.type].flat().includes(type);
}

function valuesOf(schema: Schema): string[] | undefined {
  return schema.enum ?? schema["x-extensible-enum"] ?? (is(schema, "boolean") ? ["true", "false"] : undefined);
}

/** Only what is certainly wrong. The service checks the rest when the change is previewed. */
export function mistakes(text: string, schemas: Schemas, root: Schema): Mistake[] {
  const document = parseDocument(text);
  const found = document.errors.map(({ pos: [from, to], message }) => ({
    from,
    to,
    message: message.replace(/ at line .*/s, ""),
  }));
  const report = (node: Node, message: string) =>
    found.push({ from: node.range?.[0] ?? 0, to: node.range?.[1] ?? 0, message });
  const check = (node: unknown, given: Schema | undefined, isOutsideSpec: boolean) => {
    const schema = resolve(schemas, given);
    if (isMap(node) && is(schema, "object")) {
      for (const { key, value } of node.items) {
        if (!isScalar(key)) continue;
        const name = String(key.value);
        const isExcused = ["$patch", "<<"].includes(name) || (isOutsideSpec && READ_ONLY.includes(name));
        if (schema.properties && !field(schema, name) && !isExcused) report(key, `There is no field ${name} here.`);
        check(value, field(schema, name), isOutsideSpec && name !== "spec");
      }
    } else if (isSeq(node) && is(schema, "array")) {
      for (const item of node.items) check(item, schema.items, false);
    } else if (isMap(node) || isSeq(node)) {
      if (schema.type) report(node, `Expected ${[schema.type].flat()[0]}.`);
    } else if (isScalar(node) && node.value !== null) {
      const values = is(schema, "boolean") ? undefined : valuesOf(schema);
      if (values && !values.includes(String(node.value))) report(node, `Expected one of ${values.join(", ")}.`);
      else if (is(schema, "object") || is(schema, "array")) report(node, `Expected ${[schema.type].flat()[0]}.`);
      else if (is(schema, "integer") && !Number.isInteger(Number(node.value))) report(node, "Expected a whole number.");
    }
  };
  if (!found.length) check(document.contents, root, true);
  return found;
}

/** For the word that stands between `from` and `to`. */
export function suggestions(text: string, from: number, to: number, schemas: Schemas, root: Schema): Suggestion[] {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  // A marker makes the half-typed line valid, and can then be found in the tree.
  const isValue = /: +$/.test(before.slice(before.lastIndexOf("\n") + 1));
  const hasColon = after.startsWith(":");
  let found: Suggestion[] = [];
  visit(parseDocument(before + CURSOR + (isValue || hasColon ? "" : ": ") + after), {
    Scalar(place, node, path) {
      if (node.value !== CURSOR) return;
      let schema = resolve(schemas, root);
      for (const step of place === "key" ? path.slice(0, -1) : path) {
        if (isSeq(step)) schema = resolve(schemas, schema.items);
        else if (isPair(step)) schema = resolve(schemas, field(schema, String(step.key)));
      }
      const parent = path.at(-2);
      const fields = Object.entries(place === "key" ? (schema.properties ?? {}) : {});
      found = fields
        .filter(([name]) => !(isMap(parent) && parent.has(name)))
        .map(([label, it]) => ({
          label,
          apply: hasColon ? label : `${label}: `,
          info: resolve(schemas, it).description,
        }));
      found.push(...(valuesOf(schema) ?? []).map((label) => ({ label, apply: label })));
      return visit.BREAK;
    },
  });
  return found;
}
