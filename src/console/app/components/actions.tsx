// Buttons and menus that open a dialog before they change anything.

import { useState } from "react";
import { Confirmation, type Request } from "./Confirmation";
import { Menu } from "./Menu";
import { Modal } from "./Modal";

export type Action = Request & { title: string; isWide?: boolean };

function ActionDialog({ title, isWide, onClose, ...request }: Action & { onClose: () => void }) {
  return (
    <Modal {...{ title, isWide, onClose }}>
      <Confirmation {...request} onClose={onClose} />
    </Modal>
  );
}

export function ActionButton({ className, ...action }: Action & { className?: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={className} onClick={() => setOpen(true)}>
        {action.label}
      </button>
      {isOpen && <ActionDialog {...action} onClose={() => setOpen(false)} />}
    </>
  );
}

interface MenuProps {
  /** What the actions are for. */
  of: string;
  className?: string;
  actions: (Action | false)[];
}

export function ActionMenu({ of, className, actions }: MenuProps) {
  // The action stays as it was when it was chosen, whatever is read meanwhile.
  const [open, setOpen] = useState<Action>();
  const choices = actions
    .filter((action) => action !== false)
    .map((action) => ({ label: action.label, isDangerous: !!action.destroys, select: () => setOpen(action) }));
  return (
    <>
      <Menu label="Actions" fullLabel={`Actions for ${of}`} {...{ className, choices }} />
      {open && <ActionDialog {...open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
