/*
 * What a cluster keeps in Kafka, version 2. Every later release must read it. `events.ts` explains an event's record.
 *
 * The compacted topic `_sluice_catalog` has one partition, and holds entries:
 *
 *   key    <scope> <name> <slot>
 *   value  {"format": 2, "revision": 7, "value": ...}; a value of null says that the entry is deleted
 *
 *   scope                     name                value
 *   service                   any                 what the nodes have agreed on, such as the root key
 *   projects                  <project>           StoredProject
 *   logstores/<project>/<id>  <logstore>          StoredLogstore; the id is the project's
 *   records/<project>/<id>    <key>               one of `Records`
 *   checkpoints/<id>          <shard>/<consumer>  StoredCheckpoint; the id is the logstore's
 *
 * Version 1 has the same entries, but its jobs' secrets are plaintext. A topic may hold entries of both versions.
 *
 * Ids are random, so a name that is used again starts afresh. Entries under an id that nothing has are waste.
 *
 * Of an entry's slots, the one with the highest revision counts, and of equals the one that was written first. So of
 * two nodes that change an entry from the same revision one wins, and the other tries again. That depends only on the
 * last record of each key, which is just what compaction keeps. A node writes to a slot again only if it made the
 * slot and the slot counts; a slot that does not count never will, and any node may remove it with a tombstone.
 */

import { z } from 'zod';
import { KEEP_FOR_EVER } from '../rules.ts';
import { cursorSchema, logstoreSchema, projectSchema, toSettings } from '../schemas.ts';
import type { LogstoreRef } from '../types.ts';
import type { TopicConfig } from './client/topics.ts';

export const FORMAT_VERSION = 2;
export const CATALOG_TOPIC = '_sluice_catalog';

export const storedEntry = z.object({ format: z.int(), revision: z.int().default(0), value: z.unknown().optional() });

export const storedProjectSchema = z.looseObject({ id: z.string(), project: projectSchema });
export type StoredProject = z.infer<typeof storedProjectSchema>;

export const storedLogstoreSchema = z.looseObject({ id: z.string(), logstore: logstoreSchema });
export type StoredLogstore = z.infer<typeof storedLogstoreSchema>;

export const storedCheckpointSchema = z.strictObject({
  /** Absent until the consumer has saved one. */
  saved: z.object({ cursor: cursorSchema, updateTime: z.number() }).optional(),
  /** Set at random by each node that takes the shard, so that the one before can no longer move the checkpoint. */
  claim: z.string().optional(),
});
export type StoredCheckpoint = z.infer<typeof storedCheckpointSchema>;

/** For one of `Records`, whose reader has the exact schema. */
export const storedRecordSchema = z.unknown().transform(toSettings);

export const scopes = {
  service: 'service',
  projects: 'projects',
  logstores: ({ project, id }: StoredProject) => `logstores/${project.name}/${id}`,
  records: ({ project, id }: StoredProject) => `records/${project.name}/${id}`,
  checkpoints: ({ id }: StoredLogstore) => `checkpoints/${id}`,
};

export const checkpointName = (shard: number, consumer: string) => `${shard}/${consumer}`;

export const ownTopic = (prefix: string, { project, logstore }: LogstoreRef) => `${prefix}${project}.${logstore}`;

const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

const EVERY_TOPIC: TopicConfig = {
  'message.timestamp.type': 'LogAppendTime',
  // One event of 10 MB can take six times that as JSON.
  'max.message.bytes': 64 * 2 ** 20,
  'unclean.leader.election.enable': 'false',
};

/** Without it Kafka never compacts an idle catalog, and the plaintext secrets of version 1 would stay in it. */
export const COMPACTION_LAG = { name: 'max.compaction.lag.ms', milliseconds: 60 * MINUTE_MS };

export const CATALOG_CONFIG: TopicConfig = {
  ...EVERY_TOPIC,
  [COMPACTION_LAG.name]: COMPACTION_LAG.milliseconds,
  'cleanup.policy': 'compact',
  // A node reads the whole topic when it starts, and only closed segments are compacted.
  'segment.bytes': 16 * 2 ** 20,
  'segment.ms': 60 * MINUTE_MS,
  'min.compaction.lag.ms': 10 * MINUTE_MS,
  'delete.retention.ms': DAY_MS,
};

export const retentionConfig = (days: number): TopicConfig => ({
  'retention.ms': days === KEEP_FOR_EVER ? -1 : days * DAY_MS,
});

/** Only whole segments expire. The number is odd so that it also tells a topic that a node made from a stranger's. */
export const EVENTS_SEGMENT_MS = DAY_MS / 4 - 1;

export const eventsConfig = (retentionDays: number): TopicConfig => ({
  ...EVERY_TOPIC,
  ...retentionConfig(retentionDays),
  'cleanup.policy': 'delete',
  'retention.bytes': -1,
  'segment.ms': EVENTS_SEGMENT_MS,
});
