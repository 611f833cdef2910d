import path from 'node:path';
import { app, BrowserWindow, dialog, Menu, nativeTheme, screen } from 'electron';
import { readState, writeState } from '../studio/state-file.ts';
import { contextTemplate } from './menus.ts';
import { LEAST_SIZE, place, placementSchema } from './placement.ts';

export const built = (...parts: string[]): string => path.join(import.meta.dirname, ...parts);

/** Opens the window where it last was. `closed` resolves once its place has been written down. */
export async function openWindow(): Promise<{ window: BrowserWindow; closed: Promise<void> }> {
  const file = path.join(app.getPath('userData'), 'window.json');
  const last = await readState(file, placementSchema);
  const screens = screen.getAllDisplays().map(({ workArea }) => workArea);
  const bounds = place(last?.bounds, screen.getPrimaryDisplay().workArea, screens);
  const window = new BrowserWindow({
    ...bounds,
    minWidth: Math.min(LEAST_SIZE.width, bounds.width),
    minHeight: Math.min(LEAST_SIZE.height, bounds.height),
    icon: built('icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e0f13' : '#f4f5f7',
    webPreferences: { preload: built('desktop-preload.cjs'), sandbox: true, contextIsolation: true, spellcheck: false },
  });
  if (last?.maximized) window.maximize();

  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('context-menu', (_event, target) => {
    const items = contextTemplate(target);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
  // Electron has no prompt of its own for `beforeunload`. Here, `preventDefault` lets the page unload.
  window.webContents.on('will-prevent-unload', (event) => {
    const buttonIndex = dialog.showMessageBoxSync(window, {
      type: 'warning',
      message: 'Close this window?',
      detail: "A tail's events, a running import or your last edits would be lost.",
      buttons: ['Cancel', 'Close'],
      defaultId: 0,
      cancelId: 0,
    });
    if (buttonIndex === 1) event.preventDefault();
  });
  const closed = new Promise<void>((resolve) => {
    window.once('close', () => {
      const placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
      resolve(writeState(file, placement).catch(console.error));
    });
    // A window that is destroyed skips the event above.
    window.once('closed', () => resolve());
  });
  return { window, closed };
}
