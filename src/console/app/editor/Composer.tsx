import { applyPatch, structuredPatch } from "diff";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { flushSync } from "react-dom";
import { Problem, send } from "../api/problem";
import { useOnce } from "../api/queries";
import type { Api } from "../api/types";
import { Diff } from "../components/Diff";
import { Modal } from "../components/Modal";
import { Failure, Loaded, Loading, Notice } from "../components/states";
import { useDraft } from "./draft";
import { Obstacle } from "./Previewed";
import type { Schemas } from "./schema";
import { nameIn } from "./yaml";

const YamlEditor = lazy(() => import("./YamlEditor"));

/** What an edit starts from. Its `version` changes when someone stores another, and is absent if nothing is stored. */
export interface Base {
  text: string;
  version?: string;
}

export interface Draft {
  text: string;
  base: Base;
}

export interface ReviewProps extends Draft {
  name: string;
  onClose: () => void;
  /** The service has found mistakes in the text. */
  onRefused: (error: Error) => void;
  onApplied: () => void;
}

interface Props {
  draftKey: string;
  /** Of the whole document, and of a `spec` that this leaves open. */
  schema: [root: keyof Api, spec: keyof Api];
  stored: Base;
  /** Without it, the text has to give one. */
  name?: string;
  review: (props: ReviewProps) => ReactNode;
}

const NO_ERRORS: Api["FieldError"][] = [];

async function readSchemas(): Promise<Schemas> {
  return (await (await send(new Request("/openapi.json"))).json()).components.schemas;
}

/** Writing a manifest, up to its review. The text is kept until it has been applied or discarded. */
export function Composer({ draftKey, schema: [root, spec], stored, name, review }: Props) {
  const schemas = useOnce(["schemas"], readSchemas);
  const [draft, setDraft] = useDraft<Draft>(draftKey);
  const [reviewed, setReviewed] = useState<Draft>();
  const [refusal, setRefusal] = useState<{ text: string; error: Error }>();
  const { text, base } = draft ?? { text: stored.text, base: stored };
  const refused = refusal?.text === text && refusal.error instanceof Problem ? refusal.error.body.errors : undefined;
  const hasConflict = base.version !== stored.version;
  const onClose = () => setReviewed(undefined);
  const reviewedName = reviewed && (name ?? nameIn(reviewed.text));
  return (
    <>
      {hasConflict && (
        <Conflict draft={{ text, base }} stored={stored} onResolved={(text) => setDraft({ text, base: stored })} />
      )}
      <Loaded query={schemas}>
        {(all) => (
          <Suspense fallback={<Loading />}>
            <YamlEditor
              text={text}
              // The editor is set back to `text`, which therefore must not lag behind the typing.
              onChange={(text) => flushSync(() => setDraft({ text, base }))}
              schemas={all}
              root={{ ...all[root], properties: { ...all[root]?.properties, spec: all[spec] ?? {} } }}
              refused={refused ?? NO_ERRORS}
            />
          </Suspense>
        )}
      </Loaded>
      <div className="actions sticky">
        <span className="muted">Ctrl+Space completes a field or a value.</span>
        <button type="button" disabled={!draft} onClick={() => setDraft()}>
          Discard my changes
        </button>
        <button type="button" className="primary" disabled={hasConflict} onClick={() => setReviewed({ text, base })}>
          Review the plan
        </button>
      </div>
      {reviewed && (
        <Modal title={`Plan for ${reviewedName ?? "this manifest"}`} isWide onClose={onClose}>
          {reviewedName ? (
            review({
              ...reviewed,
              name: reviewedName,
              onClose,
              onRefused: (error) => setRefusal({ text: reviewed.text, error }),
              onApplied: () => setDraft(),
            })
          ) : (
            <Obstacle onClose={onClose}>
              <Failure error={new Error("the manifest needs a metadata.name")} />
            </Obstacle>
          )}
        </Modal>
      )}
    </>
  );
}

function Conflict({ draft, stored, onResolved }: { draft: Draft; stored: Base; onResolved: (text: string) => void }) {
  const merged = applyPatch(draft.text, structuredPatch("", "", draft.base.text, stored.text, "", "", { context: 1 }));
  return (
    <Notice tone="warn">
      <div className="stack tight">
        <p>Someone else has changed this since you began. Your text is kept. This is their change:</p>
        <Diff before={draft.base.text} after={stored.text} />
        <div className="actions">
          {merged === false ? (
            <span>It is too near to yours to be merged. Copy what you want of it.</span>
          ) : (
            <button type="button" className="primary" onClick={() => onResolved(merged)}>
              Merge it into my text
            </button>
          )}
          <button type="button" onClick={() => onResolved(draft.text)}>
            Go on with my text as it is
          </button>
        </div>
      </div>
    </Notice>
  );
}
