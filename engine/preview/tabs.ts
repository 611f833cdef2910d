import { DEFAULT_TARGET } from '../runner/file-names.ts';
import type { JobInfo } from '../runtime/environment.ts';
import type { Destination } from '../runtime/outcome.ts';
import type { Tab } from './types.ts';

/** Destinations can come from data; past this many, new ones share a tab. */
const MOST_TABS = 60;

type OpenTab = Omit<Tab, 'count'> & { count: number };

const fixedTab = (kind: Tab['kind'], name: string): OpenTab => ({ id: kind, name, kind, count: 0, missing: false });

/** The tabs of one evaluation. A destination keeps the tab that it first gets. */
export class Tabs {
  readonly dropped = fixedTab('dropped', 'dropped');
  readonly failed = fixedTab('failed', 'failed');
  readonly #others = fixedTab('others', 'others');
  readonly #targets = new Map<string, OpenTab>();
  readonly #logstores = new Map<string, OpenTab>();
  readonly #default: OpenTab;
  private readonly job: JobInfo;

  /** `named` are the targets that the rules name. */
  constructor(job: JobInfo, named: readonly string[]) {
    this.job = job;
    const declared = job.targets?.map(({ name }) => name) ?? [];
    this.#default = this.#addTarget(declared[0] ?? DEFAULT_TARGET);
    for (const name of [...declared, ...named]) if (!this.#targets.has(name)) this.#addTarget(name);
  }

  of({ name, project, logstore }: Destination): OpenTab {
    const isFull = this.#targets.size + this.#logstores.size >= MOST_TABS;
    if (name !== undefined) return this.#targets.get(name) ?? (isFull ? this.#others : this.#addTarget(name));
    if (project === undefined && logstore === undefined) return this.#default;
    const usual = this.job.targets?.[0];
    const place = `${project ?? usual?.project ?? ''}/${logstore ?? usual?.logstore ?? ''}`;
    return this.#logstores.get(place) ?? (isFull ? this.#others : this.#addLogstore(place));
  }

  list(): Tab[] {
    const others = this.#others.count ? [this.#others] : [];
    return [...this.#targets.values(), ...this.#logstores.values(), ...others, this.dropped, this.failed].map(
      (tab) => ({ ...tab }),
    );
  }

  #addTarget(name: string): OpenTab {
    const missing = this.job.targets?.every((target) => target.name !== name) ?? false;
    const tab: OpenTab = { id: `target:${name}`, name, kind: 'target', count: 0, missing };
    this.#targets.set(name, tab);
    return tab;
  }

  #addLogstore(name: string): OpenTab {
    const tab: OpenTab = { id: `logstore:${name}`, name, kind: 'logstore', count: 0, missing: false };
    this.#logstores.set(name, tab);
    return tab;
  }
}
