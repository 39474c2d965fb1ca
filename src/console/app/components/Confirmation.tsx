import { useMutation } from "@tanstack/react-query";
import { isValidElement, type ReactNode, useState } from "react";
import { refreshAfterChange } from "../api/queries";
import { Field, Form } from "./form";
import { Failure } from "./states";

export interface Request {
  label: string;
  /** For the button that sends it, if that is not the label. */
  submit?: string;
  /** The name that has to be typed first. */
  destroys?: string;
  isDangerous?: boolean;
  /** If it gives an element, such as a new secret, that is shown afterwards. */
  run: (form: FormData) => Promise<unknown>;
  children?: ReactNode;
}

/** The inside of a dialog that sends one change. A refusal leaves the form as it was. */
export function Confirmation({
  label,
  submit = label,
  destroys,
  isDangerous,
  run,
  children,
  onClose,
}: Request & { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const [isFilled, setFilled] = useState(false);
  const sending = useMutation({
    mutationFn: run,
    // It may hold a secret.
    gcTime: 0,
    onSettled: refreshAfterChange,
    onSuccess: (result) => isValidElement(result) || onClose(),
  });
  if (isValidElement(sending.data)) {
    return (
      <>
        {sending.data}
        <div className="actions" data-keep-open>
          <button type="button" className="primary" onClick={onClose}>
            Done
          </button>
        </div>
      </>
    );
  }
  const isReady = !sending.isPending && (!destroys || typed.trim() === destroys);
  return (
    <Form
      onSubmit={(form) => isReady && sending.mutate(form)}
      onInput={() => setFilled(true)}
      data-keep-open={isFilled || sending.isPending || undefined}
    >
      {children}
      {destroys && (
        <Field label={`Type ${destroys} to confirm`} value={typed} onChange={({ target }) => setTyped(target.value)} />
      )}
      {sending.error && <Failure error={sending.error} />}
      <div className="actions">
        <button type="button" disabled={sending.isPending} onClick={onClose}>
          Back
        </button>
        <button type="submit" className={destroys || isDangerous ? "danger" : "primary"} disabled={!isReady}>
          {sending.isPending ? "Sending…" : submit}
        </button>
      </div>
    </Form>
  );
}
