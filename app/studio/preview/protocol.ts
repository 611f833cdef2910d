import type { InputOptions } from '../../../engine/input/index.ts';
import type { ChangedEvent, DiffProgress } from '../../../engine/preview/diff/types.ts';
import type { ExportPiece, ExportPlan, ExportRequest } from '../../../engine/preview/export/types.ts';
import type { FieldsByStep } from '../../../engine/preview/fields/presence.ts';
import type { FieldOccurrences, FieldReport, FieldScope } from '../../../engine/preview/fields/types.ts';
import type { Glance } from '../../../engine/preview/glance.ts';
import type { FeedNews } from '../../../engine/preview/live/types.ts';
import type { RegexReport, RegexRequest } from '../../../engine/preview/regex/types.ts';
import type { Suggestion } from '../../../engine/preview/starter/suggest.ts';
import type { Trace } from '../../../engine/preview/trace.ts';
import type {
  Entries,
  EventDetail,
  EventId,
  Page,
  PageRequest,
  PreviewSummary,
  ResultIdentity,
} from '../../../engine/preview/types.ts';
import type { Answer } from '../../../engine/preview/why/types.ts';
import type { Pull, Pulled } from '../../../engine/remote/index.ts';
import type { ResourceState } from '../../../engine/resources/on-request.ts';
import type { JobSetting } from '../../../engine/runtime/environment.ts';
import type { Arriving } from '../arriving.ts';
import type { SecretNames } from './stand-ins.ts';
import type { TestCalls } from './tests.ts';
import type { WindowCalls } from './windows.ts';

export interface FileSource {
  readonly file: string;
  readonly options: InputOptions;
  readonly arriving?: Arriving | undefined;
}

/** A sample's file, or the id of a tail or a replay. */
export type Source = FileSource | { readonly feed: number };

/** What the user has agreed to by turning on the Advanced preview. */
export interface Advanced {
  readonly connection: string;
  /** Each as `host:port`. */
  readonly hosts: readonly string[];
  /** Grows each time that the user asks to connect. Nothing else makes the preview read a resource anew. */
  readonly round: number;
  readonly secrets: SecretNames;
}

export interface Evaluation {
  readonly advanced?: Advanced | undefined;
  readonly source: Source;
  readonly setting: JobSetting;
  readonly rules: string;
}

/** `ticket` is the number that the screen gave its request. */
export type PreviewUpdate = { readonly ticket: number } & (
  | { readonly kind: 'progress'; readonly summary: PreviewSummary }
  /** The script has errors. The evaluation before it carries on, and its pages are still served. */
  | { readonly kind: 'invalid' }
  /** So it is while the Advanced preview lacks one of the script's resources. */
  | { readonly kind: 'held' }
  | { readonly kind: 'resources'; readonly resources: readonly ResourceState[] }
  | { readonly kind: 'failed'; readonly message: string }
);

/** What the studio may call in the preview's process. */
export interface ChildApi extends TestCalls, WindowCalls {
  ping(): void;
  /** `setting` is left out when it is that of the call before, since its resources can be large. */
  evaluate(
    ticket: number,
    source: Source,
    rules: string,
    setting: JobSetting | undefined,
    advanced: Advanced | undefined,
  ): Promise<void>;
  /** Those that the Advanced preview would read. It contacts none. */
  listResources(rules: string, setting: JobSetting): Promise<ResourceState[]>;
  cancel(): void;
  compare(base: string): Promise<DiffProgress | undefined>;
  changedEvent(id: string, place: number): Promise<ChangedEvent | undefined>;
  glance(source: FileSource): Promise<Glance>;
  page(request: PageRequest): Promise<Page>;
  detail(id: EventId, identity?: ResultIdentity): Promise<EventDetail | undefined>;
  findInput(fields: Entries, lastIndex: number): Promise<number | undefined>;
  openExport(id: string, request: ExportRequest): ExportPlan;
  readExport(id: string): Promise<ExportPiece | undefined>;
  closeExport(id: string): void;
  findField(name: string): Promise<FieldOccurrences | undefined>;
  fields(scope: FieldScope): Promise<FieldReport | undefined>;
  regex(request: RegexRequest): Promise<RegexReport | undefined>;
  suggestParsers(nginxConfig: string): Promise<Suggestion>;
  trace(id: EventId): Promise<Trace | undefined>;
  whyNot(id: EventId, tab: string): Promise<Answer | undefined>;
}

/** What the preview's process asks the studio for. */
export interface Supplies {
  readFeed(feed: number, from: number): FeedNews;
  pull(connection: string, pull: Pull): Promise<Pulled>;
  readSecret(connection: string, name: string): Promise<string>;
}

export interface HostApi extends Supplies {
  update(update: PreviewUpdate): void;
  /** Sent unasked, so that completion never has to wait for this process. */
  learnFields(source: Source, fields: FieldsByStep | undefined): void;
}
