// Fields whose values are parameters of the URL.

import { useEffect, useRef } from "react";
import { useSearchParams } from "react-router";
import { Field, type Option, Select } from "./form";

const TYPING_MS = 250;

export function useFilter(name: string): [string | undefined, (value: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  const set = (value: string) => {
    // Another filter may have changed since this was rendered.
    const next = new URLSearchParams(location.search);
    if (value === (next.get(name) ?? "")) return;
    if (value) next.set(name, value);
    else next.delete(name);
    next.delete("cursor");
    setParameters(next, { replace: true });
  };
  return [parameters.get(name) || undefined, set];
}

interface Props {
  name: string;
  label: string;
}

/** Text that can be wrong while it is half typed applies only on Enter or on leaving the field. */
export function TextFilter({ name, label, placeholder, asTyped }: Props & { placeholder?: string; asTyped?: boolean }) {
  const [value = "", set] = useFilter(name);
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const apply = () => set(input.current?.value.trim() ?? "");
  return (
    <Field
      {...{ label, placeholder }}
      ref={input}
      type="search"
      defaultValue={value}
      onBlur={apply}
      onKeyDown={({ key }) => key === "Enter" && apply()}
      onChange={({ target }) => {
        clearTimeout(timer.current);
        if (asTyped || !target.value) timer.current = setTimeout(apply, TYPING_MS);
      }}
    />
  );
}

export function ChoiceFilter({ name, label, options }: Props & { options: Option[] }) {
  const [value = "", set] = useFilter(name);
  return (
    <Select
      label={label}
      value={value}
      options={[["", "Any"], ...options]}
      onChange={({ target }) => set(target.value)}
    />
  );
}
