import type { ComponentType } from 'react';
import { reasonOf } from '../format.ts';
import type { SliceTools } from './slice.ts';

interface ConfirmationRequest {
  readonly title: string;
  readonly message: string;
  readonly confirmLabel: string;
}

export interface ShellSlice {
  confirmation: (ConfirmationRequest & { resolve(isConfirmed: boolean): void }) | undefined;
  /** Asks before an action that destroys the only copy of something. Resolves to whether the user confirmed. */
  requestConfirmation(request: ConfirmationRequest): Promise<boolean>;
  dialog: ComponentType | undefined;
  /** Why the user's last action failed. */
  alert: string | undefined;
  /** The id of the pane shown under the rules. */
  tool: string;
  openDialog(dialog: ComponentType): void;
  closeDialog(): void;
  report(error: unknown): void;
  dismissAlert(): void;
  showTool(id: string): void;
  /** Closes the pages that cover the job. */
  uncover(): void;
}

export function createShellSlice({ set, get }: SliceTools<ShellSlice>): ShellSlice {
  return {
    confirmation: undefined,
    async requestConfirmation(request) {
      if (get().confirmation) return false;
      const { promise, resolve } = Promise.withResolvers<boolean>();
      set({ confirmation: { ...request, resolve } });
      return promise.finally(() => set({ confirmation: undefined }));
    },
    dialog: undefined,
    alert: undefined,
    tool: 'problems',
    openDialog: (dialog) => set({ dialog }),
    closeDialog: () => set({ dialog: undefined }),
    report: (error) => set({ alert: reasonOf(error) }),
    dismissAlert: () => set({ alert: undefined }),
    showTool: (tool) => set({ tool }),
    uncover() {
      get().closeJobPage();
      get().closeLogstore();
    },
  };
}
