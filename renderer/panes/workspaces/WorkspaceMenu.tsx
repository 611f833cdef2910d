import { ChevronDown, History } from 'lucide-react';
import { newWorkspace, openWorkspace } from '../../commands/workspace.ts';
import { ide, useIde } from '../../store/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';

export function WorkspaceMenu() {
  const workspace = useIde((state) => state.workspace);
  const { recent } = useIde((state) => state.recentWorkspaces);
  const { report, switchWorkspace } = ide();
  const items = recent.map(({ folder }) => ({
    label: folder,
    icon: History,
    run: () => switchWorkspace(folder, { create: false }).catch(report),
  }));
  return (
    <span className="crumb">
      <Menu items={[openWorkspace, newWorkspace, ...items]}>
        <Button look="quiet" aria-label={`Workspace: ${workspace?.name}`} title={workspace?.folder}>
          <span className="clip">{workspace?.name}</span> <ChevronDown />
        </Button>
      </Menu>
    </span>
  );
}
