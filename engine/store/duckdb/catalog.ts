import { randomBytes } from 'node:crypto';
import { StoreError } from '../errors.ts';
import { logstoreExists, projectExists } from '../refusals.ts';
import { changedLogstore, copy, newLogstore, newProject } from '../rules.ts';
import type { Catalog } from '../types.ts';
import { emptyLogstore, type LogstoreState } from './contents.ts';
import { createEvents, eventsTable, keys } from './format.ts';
import type { Owner } from './owner.ts';
import { deleteRecord, deleteRecordsUnder, putRecords } from './writer.ts';

const inNameOrder = <T>(byName: Map<string, T>) => [...byName.keys()].sort().map((name) => byName.get(name) as T);

const dropLogstore = ({ id }: LogstoreState) => [
  `DROP TABLE ${eventsTable(id)}`,
  deleteRecordsUnder(keys.logstore(id)),
];

export function createCatalog(owner: Owner): Catalog {
  return {
    createProject: (wanted) =>
      owner.change(async (writer) => {
        const project = newProject(wanted, owner.now());
        const { name } = project;
        const { projects } = writer.contents;
        writer.contents.assertUndamaged(name);
        if (projects.has(name)) throw projectExists(name);
        await writer.commit([putRecords([[keys.project(name), project]])]);
        projects.set(name, { project, logstores: new Map(), records: new Map() });
        return copy(project);
      }),

    getProject: (name) => owner.look(({ contents }) => copy(contents.project(name).project)),

    listProjects: () =>
      owner.look(({ contents }) => inNameOrder(contents.projects).map(({ project }) => copy(project))),

    updateProject: (name, { description }) =>
      owner.change(async (writer) => {
        const state = writer.contents.project(name);
        const project = { ...state.project, description, modifyTime: owner.now() };
        await writer.commit([putRecords([[keys.project(name), project]])]);
        state.project = project;
        return copy(project);
      }),

    deleteProject: (name) =>
      owner.change(async (writer) => {
        const { logstores, records } = writer.contents.project(name);
        await writer.commit([
          ...[...logstores.values()].flatMap(dropLogstore),
          deleteRecordsUnder(keys.record(name, '')),
          deleteRecord(keys.project(name)),
        ]);
        writer.contents.projects.delete(name);
        for (const key of records.keys()) owner.news.emit('record', { project: name, key });
        for (const { id } of logstores.values()) owner.news.emit(`logstore ${id}`);
        writer.compactSoon();
      }),

    createLogstore: (wanted) =>
      owner.change(async (writer) => {
        const { logstores } = writer.contents.project(wanted.project);
        if (wanted.topic !== undefined)
          throw new StoreError('invalid', 'Only a service that runs on Kafka can lay a logstore over a topic.');
        const logstore = newLogstore(wanted, owner.now());
        writer.contents.assertUndamaged(wanted);
        if (logstores.has(wanted.logstore)) throw logstoreExists(wanted);
        const id = randomBytes(8).toString('hex');
        await writer.commit([createEvents(id), putRecords([[keys.logstore(id), logstore]])]);
        logstores.set(logstore.logstore, emptyLogstore(id, logstore));
        return copy(logstore);
      }),

    getLogstore: (ref) => owner.look(({ contents }) => copy(contents.logstore(ref).logstore)),

    listLogstores: (project) =>
      owner.look(({ contents }) =>
        inNameOrder(contents.project(project).logstores).map(({ logstore }) => copy(logstore)),
      ),

    updateLogstore: (ref, change) =>
      owner.change(async (writer) => {
        const state = writer.contents.logstore(ref);
        const logstore = changedLogstore(state.logstore, change, owner.now());
        await writer.commit([putRecords([[keys.logstore(state.id), logstore]])]);
        state.logstore = logstore;
        return copy(logstore);
      }),

    deleteLogstore: (ref) =>
      owner.change(async (writer) => {
        const state = writer.contents.logstore(ref);
        await writer.commit(dropLogstore(state));
        writer.contents.project(ref.project).logstores.delete(ref.logstore);
        owner.news.emit(`logstore ${state.id}`);
        writer.compactSoon();
      }),
  };
}
