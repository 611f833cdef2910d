import type { Notice } from '../../engine/input/index.ts';
import type { BatchResult } from '../../engine/runner/batch-runner.ts';
import { figure } from '../../engine/runner/figure.ts';
import { NoticeTally } from '../../engine/runner/notices.ts';
import { ProblemTally } from '../../engine/runner/problems.ts';
import { addLedger, emptyLedger, type Ledger } from '../../engine/runtime/ledger.ts';

export function ledgerLine({ read, copies, delivered, dropped, failed }: Ledger): string {
  const made = `${figure(read)} read${copies ? ` + ${figure(copies)} ${copies === 1 ? 'copy' : 'copies'}` : ''}`;
  return `${made} = ${figure(delivered)} delivered + ${figure(dropped)} dropped + ${figure(failed)} failed`;
}

export const noticeLine = (input: string, { level, line, message }: Notice): string =>
  `${input}:${line}: ${level}: ${message}`;

/** What a run says on standard error. */
export class RunReport {
  readonly ledger = emptyLedger();
  readonly #problems = new ProblemTally();
  readonly #notices = new Map<string, NoticeTally>();
  private readonly rulesFile: string;

  constructor(rulesFile: string) {
    this.rulesFile = rulesFile;
  }

  /** The first notice of each kind is said at once, as the input may never end. */
  add(input: string, { ledger, problems, notices }: BatchResult): void {
    addLedger(this.ledger, ledger);
    for (const group of problems) this.#problems.add(group, group.count);
    if (!notices.length) return;
    const tally = this.#notices.get(input) ?? new NoticeTally();
    this.#notices.set(input, tally);
    for (const notice of tally.add(notices)) console.error(noticeLine(input, notice));
  }

  /** Whether an event failed, or some input was not read. */
  get hasFaults(): boolean {
    return (
      this.ledger.failed > 0 ||
      [...this.#notices.values()].some(({ all }) => all.some(({ level }) => level === 'error'))
    );
  }

  print(): void {
    for (const [input, { all }] of this.#notices) {
      for (const notice of all)
        if (notice.count > 1) console.error(`${noticeLine(input, notice)} (${figure(notice.count)} times in all)`);
    }
    for (const { level, line, column, message, count } of this.#problems.groups) {
      console.error(
        `${this.rulesFile}:${line}:${column}: ${level}: ${message} (${figure(count)} ${count === 1 ? 'event' : 'events'})`,
      );
    }
    console.error(ledgerLine(this.ledger));
  }
}
