import { pathToFileURL } from 'node:url';
import { BackEnd, type Fork } from './back-end.ts';
import type { Order } from './bridge.ts';
import { answer, type Menus, type PageState, type Requests, samePage } from './gate.ts';
import { NO_COMMANDS } from './menus.ts';

/** What Electron does for the controller. */
export interface Shell extends Pick<Requests, 'chooseFolder'> {
  /** The file of the screen that is shown instead of a dead IDE. */
  readonly stoppedPage: string;
  readonly fork: Fork;
  load(url: string): void;
  send(order: Order): void;
  showMenus(menus: Menus): void;
}

/** Decides what the window shows, and keeps a back end behind it. */
export class Controller {
  #backEnd: BackEnd | undefined;
  #shown: string | undefined;
  #takesOrders = false;
  /** Where a restart returns to. */
  #workspace: string | undefined;
  /** To be opened as soon as the page takes orders. */
  #wanted: string | undefined;
  /** Starts and stops wait their turn, so that there is never a second back end. */
  #turn = Promise.resolve();
  private readonly shell: Shell;

  constructor(shell: Shell) {
    this.shell = shell;
  }

  /** Replaces the back end, if there is one. */
  start(folder: string | undefined): void {
    // If the folder is what fails, the next restart goes without it.
    this.#workspace = undefined;
    this.#turn = this.stop().then(() => {
      this.#backEnd = new BackEnd(this.shell.fork, folder, {
        ready: (url) => this.#show(url),
        failed: (reason) => this.showFailure(reason),
      });
    });
  }

  stop(): Promise<void> {
    return this.#turn.then(() => this.#backEnd?.stop());
  }

  open(folder: string): void {
    if (this.#takesOrders) this.shell.send({ kind: 'open', folder });
    else if (this.#shown?.startsWith('file:')) this.start(folder);
    else this.#wanted = folder;
  }

  showFailure(reason: string): void {
    this.#show(`${pathToFileURL(this.shell.stoppedPage)}?${new URLSearchParams({ reason })}`);
  }

  /** The page may load itself again, and nothing else. */
  allowsNavigation(url: string): boolean {
    return samePage(url, this.#shown);
  }

  answer(sender: Parameters<typeof answer>[2], message: unknown): unknown {
    const requests: Requests = {
      announce: (state) => this.#hear(state),
      chooseFolder: this.shell.chooseFolder,
      restart: () => this.start(this.#workspace),
    };
    return answer(requests, this.#shown, sender, message);
  }

  #hear({ menus, workspace }: PageState): void {
    this.#workspace = workspace ?? this.#workspace;
    this.shell.showMenus(menus);
    this.#takesOrders = true;
    if (this.#wanted) this.open(this.#wanted);
    this.#wanted = undefined;
  }

  #show(url: string): void {
    this.#shown = url;
    this.#takesOrders = false;
    this.shell.showMenus(NO_COMMANDS);
    this.shell.load(url);
  }
}
