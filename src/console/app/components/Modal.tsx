import * as Dialog from "@radix-ui/react-dialog";
import { type ReactNode, useRef, useState } from "react";

interface Props {
  title: string;
  /** Without it, the dialog cannot be dismissed. */
  onClose?: () => void;
  isWide?: boolean;
  children: ReactNode;
}

export function Modal({ title, onClose, isWide, children }: Props) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  const content = useRef<HTMLDivElement>(null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay">
          <Dialog.Content
            ref={content}
            className={`modal card stack ${isWide ? "wide" : ""}`}
            aria-describedby={undefined}
            // A stray click must not discard what has been typed.
            onInteractOutside={(event) => event.preventDefault()}
            // Nor may a stray Escape, which also must not hide the answer to a request.
            onEscapeKeyDown={(event) => content.current?.querySelector("[data-keep-open]") && event.preventDefault()}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              opener?.focus();
            }}
          >
            <Dialog.Title>{title}</Dialog.Title>
            {children}
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
