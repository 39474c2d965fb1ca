import { type ComponentProps, type ReactNode, useId } from "react";

export function text(form: FormData, name: string): string {
  return String(form.get(name) ?? "").trim();
}

export function optional(form: FormData, name: string): string | undefined {
  return text(form, name) || undefined;
}

export function number(form: FormData, name: string): number | undefined {
  return text(form, name) ? Number(text(form, name)) : undefined;
}

/** Entries may be divided by commas, spaces or lines. */
export function list(form: FormData, name: string): string[] {
  return text(form, name)
    .split(/[\s,]+/)
    .filter(Boolean);
}

type FormProps = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: (form: FormData) => void };

export function Form({ onSubmit, ...props }: FormProps) {
  return (
    <form
      className="stack"
      autoComplete="off"
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes a dialog's events on to the form that has opened it.
        event.stopPropagation();
        onSubmit(new FormData(event.currentTarget));
      }}
    />
  );
}

interface Labelling {
  label: string;
  hint?: ReactNode;
}

function Labelled({ label, hint, children }: Labelling & { children: (ids: object) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Names and secrets are not prose, and must not be sent to a spelling service. */
const VERBATIM = { spellCheck: false, autoCapitalize: "none", autoCorrect: "off" };

export function Field({ label, hint, ...props }: Labelling & ComponentProps<"input">) {
  return <Labelled {...{ label, hint }}>{(ids) => <input {...VERBATIM} {...ids} {...props} />}</Labelled>;
}

export function Lines({ label, hint, ...props }: Labelling & ComponentProps<"textarea">) {
  return <Labelled {...{ label, hint }}>{(ids) => <textarea rows={3} {...VERBATIM} {...ids} {...props} />}</Labelled>;
}

export type Option = string | [value: string, label: string];

export function Select({
  label,
  hint,
  options,
  ...props
}: Labelling & ComponentProps<"select"> & { options: Option[] }) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <Labelled {...{ label, hint }}>
      {(ids) => (
        <select {...ids} {...props}>
          {pairs.map(([value, shown]) => (
            <option key={value} value={value}>
              {shown}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function Check({ label, ...props }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="check">
      <input type="checkbox" {...props} /> {label}
    </label>
  );
}
