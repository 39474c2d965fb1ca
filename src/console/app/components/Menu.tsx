import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { useRef } from "react";

export interface Choice {
  label: string;
  select: () => void;
  isDangerous?: boolean;
}

interface Props {
  label: string;
  /** For screen readers, where several menus have one label. */
  fullLabel?: string;
  className?: string;
  choices: Choice[];
}

export function Menu({ label, fullLabel, className = "", choices }: Props) {
  const trigger = useRef<HTMLButtonElement>(null);
  const chosen = useRef<Choice>(undefined);
  if (!choices.length) return null;
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger ref={trigger} className={`opens ${className}`} aria-label={fullLabel}>
        {label}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu card"
          sideOffset={4}
          collisionPadding={8}
          align="start"
          // A choice runs once the focus is back, so that a dialog that it opens returns there.
          onCloseAutoFocus={(event) => {
            if (!chosen.current) return;
            event.preventDefault();
            trigger.current?.focus();
            chosen.current.select();
            chosen.current = undefined;
          }}
        >
          {choices.map((choice) => (
            <Dropdown.Item
              key={choice.label}
              className={choice.isDangerous ? "dangerous" : undefined}
              onSelect={() => {
                chosen.current = choice;
              }}
            >
              {choice.label}
            </Dropdown.Item>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
