import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Check, type LucideIcon } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { runExclusive } from './activation.ts';

export interface MenuItem {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** Set on every item of a menu that picks one of several. */
  readonly checked?: boolean;
  /** If it returns a promise, the item does nothing until that settles. */
  run(): unknown;
}

/** `children` is the button that opens the menu. */
export function Menu({ items, children }: { items: readonly MenuItem[]; children: ReactElement }) {
  const [isOpen, setOpen] = useState(false);
  const trigger = useRef<HTMLButtonElement>(null);
  // An item's `run` may be a new closure on every render, so its label identifies it too.
  const [actionKeys] = useState(() => new Map<string, object>());

  function runItem({ label, run }: MenuItem): void {
    const actionKey = actionKeys.get(label) ?? {};
    actionKeys.set(label, actionKey);
    void runExclusive(run, [run, actionKey]);
  }

  return (
    // A modal menu would inject a style sheet, which the page's policy forbids.
    <Dropdown.Root modal={false} open={isOpen} onOpenChange={setOpen}>
      {/* Radix toggles on `pointerdown`, which has no click count, so a double-click would close the menu again. */}
      <Dropdown.Trigger
        asChild
        ref={trigger}
        onPointerDown={(event) => event.preventDefault()}
        onClick={() => setOpen(!isOpen)}
      >
        {children}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onPointerDownOutside={(event) => {
            if (event.target instanceof Node && trigger.current?.contains(event.target)) event.preventDefault();
          }}
        >
          {items.map((item) => (
            <Dropdown.Item
              key={item.label}
              className="menu-item"
              role={item.checked === undefined ? 'menuitem' : 'menuitemradio'}
              aria-checked={item.checked}
              onSelect={() => runItem(item)}
            >
              {item.icon && <item.icon />}
              <span className="clip">{item.label}</span>
              {item.checked && <Check className="push" />}
            </Dropdown.Item>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
