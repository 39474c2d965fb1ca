import { type ReactNode, useEffect, useRef } from "react";
import type { Api } from "../api/types";
import { useRole } from "../session/roles";
import { Denied } from "./states";

interface Props {
  title: string;
  /** Beside the title. */
  status?: ReactNode;
  actions?: ReactNode;
  /** Without this role, nothing below is shown or read. */
  needs?: Api["AccessRole"];
  children: ReactNode;
}

export function Page({ title, status, actions, needs, children }: Props) {
  const isAllowed = useRole(needs ?? "viewer") || !needs;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Kubewright`;
    // The link that led here may be gone, and with it the keyboard's place.
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <>
      <div className="heading">
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {status}
        {isAllowed && actions && <div className="actions">{actions}</div>}
      </div>
      {isAllowed ? children : <Denied needs={needs ?? "viewer"} />}
    </>
  );
}

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="stack tight">
      <div className="heading">
        <h2>{title}</h2>
        {actions && <div className="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** Those without a value are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  const known = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts card">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
