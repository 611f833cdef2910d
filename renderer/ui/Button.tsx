import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, use } from 'react';
import { DialogContext, useActionRunner } from './use-action.ts';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'quiet' | 'primary';
  icon?: LucideIcon;
  /** For steppers such as "Next page": every click of a double-click counts, and so does key auto-repeat. */
  repeatable?: boolean;
}

/** If `onClick` returns a promise, the button ignores further activations until it settles. */
export function Button({ look = 'plain', icon, repeatable, className = '', onClick, children, ...rest }: ButtonProps) {
  const dialog = use(DialogContext);
  const ownRunner = useActionRunner();
  const { isPending, run } = dialog && look === 'primary' ? dialog.primaryRunner : ownRunner;
  const Icon = isPending && (icon || look === 'primary') ? LoaderCircle : icon;

  function handleClick(event: MouseEvent<HTMLButtonElement>): void {
    if (repeatable) onClick?.(event);
    else if (onClick) run(() => onClick(event), onClick);
  }

  return (
    <button
      type="button"
      className={`button ${look} ${className}`}
      aria-busy={isPending || undefined}
      data-repeatable={repeatable || undefined}
      data-dismiss={(dialog && onClick === dialog.onClose) || undefined}
      onClick={handleClick}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = '', ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button look="quiet" className={`icon-only ${className}`} aria-label={label} title={label} {...rest} />;
}
