import { useState } from "react";
import { Notice } from "./states";

export function Output({ isTail, children }: { isTail?: boolean; children: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus
    <pre className={isTail ? "output tail" : "output"} tabIndex={0}>
      {children}
    </pre>
  );
}

export function Secret({ name, value }: { name: string; value: string }) {
  const [isCopied, setCopied] = useState(false);
  return (
    <>
      <Notice tone="warn">Keep this {name} now. It is not shown again.</Notice>
      <Output>{value}</Output>
      {isSecureContext && (
        <button type="button" onClick={() => navigator.clipboard.writeText(value).then(() => setCopied(true))}>
          {isCopied ? "Copied" : "Copy"}
        </button>
      )}
    </>
  );
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
