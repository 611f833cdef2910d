import {
  CircleStop,
  Database,
  FlaskConical,
  FolderPlus,
  KeyRound,
  PlugZap,
  Plus,
  Radio,
  RefreshCw,
  Trash2,
  Upload,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { LogstorePlace } from '../../app/studio/stores/places.ts';
import { AddConnectionDialog } from '../panes/connections/AddConnectionDialog.tsx';
import { RemoveConnectionDialog, TestConnectionDialog } from '../panes/connections/dialogs.tsx';
import { SecretDialog } from '../panes/secrets/SecretDialog.tsx';
import { CaptureDialog } from '../panes/stores/CaptureDialog.tsx';
import { DeleteDialog } from '../panes/stores/DeleteDialog.tsx';
import { NewLogstoreDialog, NewProjectDialog } from '../panes/stores/dialogs.tsx';
import { ImportDialog, ImportTailDialog } from '../panes/stores/import-dialogs.tsx';
import { type IdeState, ide } from '../store/index.ts';
import { childOf, namesIn, type StorePath } from '../store/store-paths.ts';
import { kindOf } from '../store/stores.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import type { Command } from './command.ts';

const show = (dialog: ReactNode): void => ide().openDialog(() => dialog);

export const newLogstoreIn = (path: StorePath): void => show(<NewLogstoreDialog path={path} />);

export function importFilesInto(place: LogstorePlace, files: FileList | null | undefined): void {
  if (files?.length) show(<ImportDialog place={place} files={[...files]} />);
}

/** A command for the open logstore, which `on` does to any other. */
function onLogstore<Rest>(rest: Rest, on: (place: LogstorePlace) => void, isAble = (_state: IdeState) => true) {
  return {
    ...rest,
    on,
    isAble,
    when: (state: IdeState) => state.queryPage !== undefined && isAble(state),
    run() {
      const { queryPage } = ide();
      if (queryPage) on(queryPage.place);
    },
  };
}

export const importFile = onLogstore({ label: 'Import a file', icon: Upload }, (place) => {
  const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  picker.onchange = () => importFilesInto(place, picker.files);
  picker.click();
});

export const tailIntoLogstore = onLogstore({ label: 'Import a tail', icon: Radio }, (place) =>
  show(<ImportTailDialog place={place} />),
);

export const captureSample = onLogstore(
  { label: 'Capture a sample', icon: FlaskConical },
  (place) => show(<CaptureDialog place={place} />),
  ({ job }) => job !== undefined,
);

const deleteLogstore = onLogstore({ label: 'Delete the logstore', icon: Trash2 }, (place) =>
  show(<DeleteDialog path={place} />),
);

const ON_LOGSTORE = [importFile, tailIntoLogstore, captureSample, deleteLogstore];

export const addConnection = {
  label: 'Add a connection',
  icon: Plus,
  run: () => ide().openDialog(AddConnectionDialog),
} satisfies Command;

/** The menu of a connection, a project or a logstore. */
export function actionsOn(path: StorePath): MenuItem[] {
  const { connection, project, logstore } = path;
  if (project !== undefined && logstore !== undefined) {
    return ON_LOGSTORE.filter(({ isAble }) => isAble(ide())).map(({ label, icon, on }) => ({
      label,
      icon,
      run: () => on({ connection, project, logstore }),
    }));
  }
  const common = [
    { label: 'New logstore', icon: Database, run: () => newLogstoreIn(path) },
    { label: 'Refresh', icon: RefreshCw, run: () => ide().unfold(path) },
  ];
  if (project !== undefined)
    return [...common, { label: 'Delete the project', icon: Trash2, run: () => show(<DeleteDialog path={path} />) }];
  const isLocal = kindOf(ide(), connection) === 'local';
  const saved = ide().connections.find(({ name }) => name === connection);
  const keyDialog = saved && saved.kind !== 'local' && !saved.profile && (
    <SecretDialog
      kind="key"
      name={connection}
      endpoint={saved.endpoint}
      acceptsToken={saved.kind === 'region'}
      onClose={ide().closeDialog}
    />
  );
  const ofOthers = [
    { label: 'Test the connection', icon: PlugZap, run: () => show(<TestConnectionDialog connection={connection} />) },
    ...(keyDialog ? [{ label: 'Replace the key', icon: KeyRound, run: () => show(keyDialog) }] : []),
    {
      label: 'Remove the connection',
      icon: Trash2,
      run: () => show(<RemoveConnectionDialog connection={connection} />),
    },
  ];
  return [
    { label: 'New project', icon: FolderPlus, run: () => show(<NewProjectDialog connection={connection} />) },
    ...common,
    ...(isLocal ? [] : ofOthers),
  ];
}

/** For the palette: what can be done to each connection, and the projects and logstores that have been listed. */
export function storeEntries({ connections, listings }: IdeState): (Command & { kind: string })[] {
  const ofConnections = connections.flatMap(({ name }) =>
    actionsOn({ connection: name }).map((action) => ({
      ...action,
      label: `${name}: ${action.label === 'Refresh' ? 'List its projects' : action.label}`,
      kind: 'Connection',
    })),
  );
  const listed = [...listings.values()].flatMap((listing) =>
    listing.status === 'done' ? listing.names.map((name) => childOf(listing.path, name)) : [],
  );
  const jumps = listed.map(({ connection, project = '', logstore }) => ({
    label: namesIn({ connection, project, logstore }).join(' / '),
    icon: Database,
    kind: logstore === undefined ? 'Project' : 'Logstore',
    run: () =>
      logstore === undefined
        ? ide().unfold({ connection, project })
        : ide().openLogstore({ connection, project, logstore }),
  }));
  return [...ofConnections, ...jumps];
}

export const STORE_COMMANDS: readonly Command[] = [
  addConnection,
  ...ON_LOGSTORE,
  {
    label: 'Stop every import',
    icon: CircleStop,
    when: ({ imports }) => imports.some(({ result }) => !result),
    run() {
      return Promise.all(ide().imports.map(({ ticket }) => ide().cancelImport(ticket)));
    },
  },
];
