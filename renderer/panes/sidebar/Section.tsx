import './sidebar.css';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Command } from '../../commands/command.ts';
import { ide, useIde } from '../../store/index.ts';
import { isCovered } from '../../store/selectors.ts';
import { runExclusive } from '../../ui/activation.ts';
import { IconButton } from '../../ui/Button.tsx';

/** `command` is a button beside the title. */
export function Section({
  title,
  command,
  children,
}: {
  title: string;
  command?: Command & { icon: LucideIcon };
  children: ReactNode;
}) {
  return (
    <section className="section">
      <h2>{title}</h2>
      {command && (
        <IconButton className="section-command" icon={command.icon} label={command.label} onClick={command.run} />
      )}
      <ul>{children}</ul>
    </section>
  );
}

interface ItemProps {
  icon: ReactNode;
  label: string;
  title?: string;
  current: boolean;
  /** Drawn at the right. */
  note?: ReactNode;
  /** A button, shown in the note's place under the pointer or the focus. */
  action?: ReactNode;
  onClick(): unknown;
}

/** A part of a job. Going to it closes any page that covers the job. */
export function Item({ icon, label, title = label, current, note, action, onClick }: ItemProps) {
  const covered = useIde(isCovered);
  function go(): void {
    ide().uncover();
    void runExclusive(onClick);
  }
  return (
    <li className="item">
      <button type="button" aria-current={current && !covered} title={title} onClick={go}>
        <span className="item-icon">{icon}</span>
        <span className="clip">{label}</span> <span className="item-note count push">{note}</span>
      </button>
      {action}
    </li>
  );
}
