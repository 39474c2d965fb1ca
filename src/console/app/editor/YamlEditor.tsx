import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter, lintKeymap } from "@codemirror/lint";
import { StateEffect, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Api } from "../api/types";
import { nonce } from "../components/nonce";
import { List } from "../components/states";
import { mistakes, type Schema, type Schemas, suggestions } from "./schema";

interface Props {
  text: string;
  onChange: (text: string) => void;
  schemas: Schemas;
  root: Schema;
  /** What the service has said of this very text. */
  refused: Api["FieldError"][];
}

const colours = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--muted)" },
]);
const recheck = StateEffect.define<null>();

function locate(text: Text, { line, column, path, message }: Api["FieldError"]): Diagnostic {
  const { from, to } = text.line(Math.min(Math.max(line ?? 1, 1), text.lines));
  return {
    from: Math.min(from + (column ?? 1) - 1, to),
    to,
    severity: "error",
    message: path ? `${path}: ${message}` : message,
  };
}

export default function YamlEditor({ text, onChange, schemas, root, refused }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const [problems, setProblems] = useState<string[]>([]);
  const changed = useEffectEvent((edited: string) => edited !== text && onChange(edited));
  const lint = useEffectEvent(({ state: { doc } }: EditorView) => {
    const own = mistakes(doc.toString(), schemas, root).map(
      ({ from, to, message }): Diagnostic => ({
        from: Math.min(from, doc.length),
        to: Math.min(to, doc.length),
        message,
        severity: "error",
      }),
    );
    const all = refused.length ? refused.map((error) => locate(doc, error)) : own;
    setProblems(all.map(({ from, message }) => `Line ${doc.lineAt(from).number}: ${message}`));
    return all;
  });
  const complete = useEffectEvent((context: CompletionContext) => {
    const word = context.matchBefore(/[\w+]*/);
    if (!word || (!word.text && !context.explicit)) return null;
    return {
      from: word.from,
      options: suggestions(context.state.doc.toString(), word.from, word.to, schemas, root),
      validFor: /^[\w+]*$/,
    };
  });
  const initialText = useEffectEvent(() => text);

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: initialText(),
      extensions: [
        EditorView.cspNonce.of(nonce),
        EditorView.contentAttributes.of({ "aria-label": "YAML" }),
        EditorView.lineWrapping,
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
        lineNumbers(),
        history(),
        yaml(),
        syntaxHighlighting(colours),
        autocompletion({ override: [(context) => complete(context)] }),
        linter((it) => lint(it), {
          delay: 300,
          needsRefresh: (update) => update.transactions.some((it) => it.effects.some((effect) => effect.is(recheck))),
        }),
        lintGutter(),
        // Tab does not indent, so that it can always leave the editor.
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);
  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text) view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);
  useEffect(() => {
    if (refused.length) view.current?.dispatch({ effects: recheck.of(null) });
  }, [refused]);

  return (
    <>
      <div ref={parent} className="editor" />
      <div className="problems" role="status" aria-label="Problems">
        <List items={problems} />
      </div>
    </>
  );
}
