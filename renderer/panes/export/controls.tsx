import { Download, LoaderCircle } from 'lucide-react';
import { EXPORT_COMMANDS } from '../../commands/exporting.tsx';
import { plural } from '../../format.ts';
import { useIde } from '../../store/index.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';

export function ExportMenu() {
  return (
    <Menu items={EXPORT_COMMANDS}>
      <IconButton icon={Download} label="Export the listed events" />
    </Menu>
  );
}

export function ExportStatus() {
  const exported = useIde((state) => state.exported);
  if (!exported) return null;
  const { fileName, events, evaluated, isWhole, isOutdated } = exported;
  return (
    <span role="status" data-tone={isWhole && !isOutdated ? undefined : 'warning'}>
      {events === undefined ? <LoaderCircle /> : <Download />}
      {events === undefined ? 'Exporting' : `Exported ${plural(events, 'event')} as`} {fileName}
      {!isWhole && `, from only ${plural(evaluated, 'event')} of the sample`}
      {isOutdated && ', by an earlier version of the rules'}
    </span>
  );
}
