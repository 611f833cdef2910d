// The preview's own process: a script that hangs or runs out of memory takes down nothing else.

import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { CompileError } from '../../../engine/language/diagnostic.ts';
import { glance } from '../../../engine/preview/glance.ts';
import { PreviewSession } from '../../../engine/preview/session.ts';
import { ResourceError } from '../../../engine/resources/types.ts';
import { DEFAULT_ENVIRONMENT, type JobSetting } from '../../../engine/runtime/environment.ts';
import { AdvancedPreview, Held, listResources } from './advanced.ts';
import type { ChildApi, FileSource, HostApi } from './protocol.ts';
import { bytesOf, openSource } from './source.ts';
import { testCalls } from './tests.ts';
import { windowCalls } from './windows.ts';

/** Completion's fields are renewed less often than the counts. */
const REPORTS_PER_FIELDS = 20;

const [parent, spool = ''] = process.argv.slice(2);
new Worker(path.join(import.meta.dirname, 'orphan-watch.js'), { workerData: { parent: Number(parent), spool } });
// Ctrl+C reaches this process too. It is left to end with its parent, which tidies up after it.
process.on('SIGINT', () => {});

const session = new PreviewSession(spool);
let setting: JobSetting = DEFAULT_ENVIRONMENT;
let advanced: AdvancedPreview | undefined;
let opened: string | undefined;

/** Keeps what has been read of the file, unless the file has changed. */
function openFile(source: FileSource): void {
  const { version, sample } = openSource(source);
  if (version !== opened) session.open(sample);
  opened = version;
}

function openFeed(feed: number): void {
  if (opened !== `feed ${feed}`) session.openFeed((from) => host.readFeed(feed, from));
  opened = `feed ${feed}`;
}

/** What is on show must not go on with resources that are closed, or that the user has turned off. */
function stopRules(): void {
  session.cancel();
  advanced?.close();
  advanced = undefined;
}

const host = createBirpc<HostApi, ChildApi>(
  {
    ...testCalls,
    ...windowCalls(spool, stopRules),
    ping() {},
    async evaluate(ticket, source, rules, newSetting, agreed): Promise<void> {
      setting = newSetting ?? setting;
      if ('feed' in source) openFeed(source.feed);
      else openFile(source);
      if (agreed?.round !== advanced?.round) {
        stopRules();
        advanced = agreed && new AdvancedPreview(agreed, host);
      }
      const live = advanced?.forScript((resources) => host.update({ ticket, kind: 'resources', resources }));
      let reports = 0;
      try {
        await session.evaluate(
          rules,
          setting,
          (summary) => {
            if (reports++ % REPORTS_PER_FIELDS === 0 || summary.status !== 'running')
              host.learnFields(source, session.fieldsByStep());
            host.update({ ticket, kind: 'progress', summary });
            if (summary.status === 'done') live?.report();
          },
          live?.analyse,
        );
      } catch (error) {
        if (error instanceof CompileError) return host.update({ ticket, kind: 'invalid' });
        if (!(error instanceof Held || error instanceof ResourceError)) throw error;
        live?.report();
        host.update({ ticket, kind: 'held' });
      }
    },
    listResources,
    glance: (source) => glance(bytesOf(source), path.basename(source.file), source.options),
    cancel: () => session.cancel(),
    compare: (base) => session.compare(base),
    changedEvent: (id, place) => session.changedEvent(id, place),
    page: (request) => session.page(request),
    detail: (id, identity) => session.detail(id, identity),
    findInput: (fields, lastIndex) => session.findInput(fields, lastIndex),
    openExport: (id, request) => session.openExport(id, request),
    readExport: (id) => session.exports.read(id),
    closeExport: (id) => session.exports.close(id),
    findField: (name) => session.findField(name),
    fields: (scope) => session.fields(scope),
    regex: (request) => session.regex(request),
    suggestParsers: (nginxConfig) => session.suggestParsers(nginxConfig),
    trace: (id) => session.trace(id),
    whyNot: (id, tab) => session.whyNot(id, tab),
  },
  {
    post: (data) => process.send?.(data, undefined, undefined, () => {}),
    on: (take) => process.on('message', take),
    timeout: -1,
    eventNames: ['update', 'learnFields'],
  },
);
