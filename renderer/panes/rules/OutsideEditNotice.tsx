import { RefreshCw, X } from 'lucide-react';
import { revertOutsideEdit } from '../../commands/rules.ts';
import { ide, useIde } from '../../store/index.ts';
import { Button, IconButton } from '../../ui/Button.tsx';

export function OutsideEditNotice() {
  const isVisible = useIde(({ outsideEdit, rulesOnDisk }) => outsideEdit !== undefined && rulesOnDisk === undefined);
  const file = useIde((state) => state.job?.scriptFile);
  if (!isVisible) return null;
  return (
    <div className="pane-bar reload-notice" role="status">
      <RefreshCw />
      <span className="clip">{file} changed on disk, and was reloaded.</span>
      <Button className="push" look="quiet" title="Make the previous text the draft" onClick={revertOutsideEdit.run}>
        Revert
      </Button>
      <IconButton icon={X} label="Hide this notice" onClick={ide().dismissOutsideEdit} />
    </div>
  );
}
