import { statusOf } from "../api/problem";
import { Output } from "../components/output";
import { Section } from "../components/Page";
import type { Draft } from "./Composer";
import { readDraft } from "./draft";

/** Shows the draft for something that has been deleted meanwhile, if this error says so. */
export function Orphan({ draftKey, error }: { draftKey: string; error: unknown }) {
  const draft = statusOf(error) === 404 ? readDraft<Draft>(draftKey) : undefined;
  return (
    draft && (
      <Section title="Your unapplied text">
        <Output>{draft.text}</Output>
      </Section>
    )
  );
}
