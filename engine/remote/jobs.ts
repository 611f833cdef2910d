import { z } from 'zod';
import {
  IF_REVISION,
  type JobAction,
  type JobDefinition,
  type WireFailedEvents,
  type WireJob,
} from '../protocol/jobs.ts';
import type { InstanceAction } from '../protocol/scheduled-sql.ts';
import type { Channel } from './channel.ts';
import { allow } from './errors.ts';
import * as replies from './job-replies.ts';
import { jobPlace, logstorePlace, pathPart, projectName } from './names.ts';
import { type Moment, shardCalls } from './pull.ts';
import type { JobRef, LogstoreRef, TimeRange } from './types.ts';

const PAGE = 100;

const guard = (revision: string | undefined): Record<string, string> => (revision ? { [IF_REVISION]: revision } : {});

/**
 * Jobs of both kinds, through /jobs: the one family of routes that also has restarts and instances.
 * What these give is as the service sent it, and may hold secrets.
 */
export class JobCalls {
  private readonly channel: Channel;

  constructor(channel: Channel) {
    this.channel = channel;
  }

  async list(project: string): Promise<WireJob[]> {
    const call = { action: 'ListJobs', method: 'GET', project: projectName(project), path: '/jobs' } as const;
    const lists = ['ETL', 'ScheduledSQL'].map((jobType) =>
      this.channel.list({ ...call, query: { jobType } }, replies.pageOf(replies.job), PAGE),
    );
    return (await Promise.all(lists)).flat();
  }

  /** Undefined if there is no such job, or no such project. */
  async find(ref: JobRef): Promise<WireJob | undefined> {
    const found = await this.channel
      .read({ action: 'GetJob', method: 'GET', ...jobPlace(ref) }, replies.job)
      .catch(allow('JobNotExist', 'ProjectNotExist'));
    return typeof found === 'string' ? undefined : found;
  }

  async create(ref: JobRef, body: JobDefinition): Promise<void> {
    await this.channel.change({ action: 'CreateJob', method: 'POST', ...jobPlace(ref), path: '/jobs', body });
  }

  /** With a `revision`, which only a Sluice service has, it fails as `JobChanged` if the job has another. */
  async update(ref: JobRef, body: JobDefinition, how: { restart: boolean; revision?: string }): Promise<void> {
    const query = { ...guard(how.revision), ...(how.restart && { action: 'RESTART' }) };
    await this.channel.change({ action: 'UpdateJob', method: 'PUT', ...jobPlace(ref), query, body });
  }

  async act(ref: JobRef, action: Exclude<JobAction, 'RESTART'>): Promise<void> {
    // The vendor's clients send Scheduled SQL's actions in lower case, and a transformation's in upper case.
    const query = { action: action === 'ENABLE' || action === 'DISABLE' ? action.toLowerCase() : action };
    await this.channel.change({ action: 'UpdateJob', method: 'PUT', ...jobPlace(ref), query });
  }

  async delete(ref: JobRef): Promise<void> {
    await this.channel.change({ action: 'DeleteJob', method: 'DELETE', ...jobPlace(ref) });
  }

  async instances(ref: JobRef, { from, to }: TimeRange, offset = 0, state?: string) {
    const query = { jobType: 'ScheduledSQL', start: from, end: to, offset, size: PAGE, ...(state && { state }) };
    return this.channel.read(
      { action: 'ListJobInstances', method: 'GET', ...jobPlace(ref, '/jobinstances'), query },
      replies.pageOf(replies.instance),
    );
  }

  async retryInstance(ref: JobRef, id: string, force: boolean): Promise<void> {
    const place = jobPlace(ref, `/jobinstances/${pathPart(id)}`);
    const query = { state: 'RUNNING', ...(force && { force: 'true' }) };
    await this.channel.change({ action: 'ModifyJobInstance', method: 'PUT', ...place, query });
  }

  /** Only a Sluice service has it. Returns how many instances changed. Repeating the request does no harm. */
  async changeInstances(
    ref: JobRef,
    action: InstanceAction,
    { force = false, instanceId }: { force?: boolean; instanceId?: string | undefined } = {},
  ): Promise<number> {
    const query = { action, force: String(force), ...(instanceId !== undefined && { instanceId }) };
    const call = { action: 'ModifyJobInstances', method: 'PUT', ...jobPlace(ref, '/jobinstances'), query } as const;
    return (await this.channel.read(call, z.object({ count: z.number() }))).count;
  }

  async failedEvents(ref: JobRef, size: number, cursor?: string): Promise<WireFailedEvents> {
    const query = { size, ...(cursor !== undefined && { cursor }) };
    return this.channel.read(
      { action: 'ListFailedEvents', method: 'GET', ...jobPlace(ref, '/failedevents'), query },
      replies.failedEvents,
    );
  }

  async replayFailedEvents(ref: JobRef): Promise<void> {
    const place = jobPlace(ref, '/failedevents');
    await this.channel.change({ action: 'ReplayFailedEvents', method: 'PUT', ...place, query: { action: 'REPLAY' } });
  }

  async discardFailedEvents(ref: JobRef): Promise<void> {
    await this.channel.change({ action: 'DeleteFailedEvents', method: 'DELETE', ...jobPlace(ref, '/failedevents') });
  }

  #listConsumerGroups(source: LogstoreRef) {
    return this.channel.read(
      { action: 'ListConsumerGroup', method: 'GET', ...logstorePlace(source, '/consumergroups') },
      z.array(z.object({ name: z.string(), timeout: z.number().nullish(), order: z.boolean().nullish() })),
    );
  }

  /** The one that a transformation reads under, whose name holds its schedule id. Undefined until it has started. */
  async consumerGroup(source: LogstoreRef, scheduleId: string): Promise<string | undefined> {
    const groups = await this.#listConsumerGroups(source);
    return groups.find(({ name }) => name.includes(pathPart(scheduleId)))?.name;
  }

  async checkpoints(source: LogstoreRef, group: string) {
    const place = logstorePlace(source, `/consumergroups/${pathPart(group)}`);
    return this.channel.read({ action: 'GetCheckPoint', method: 'GET', ...place }, replies.checkpoints);
  }

  /** Deletes the group with its checkpoints, and returns a function that restores both. */
  async deleteConsumerGroup(source: LogstoreRef, group: string): Promise<() => Promise<void>> {
    const settings = (await this.#listConsumerGroups(source)).find(({ name }) => name === group);
    const checkpoints = (await this.checkpoints(source, group)).filter(({ checkpoint }) => checkpoint);
    const place = logstorePlace(source, `/consumergroups/${pathPart(group)}`);
    await this.channel.change({ action: 'DeleteConsumerGroup', method: 'DELETE', ...place });
    return async () => {
      const body = { consumerGroup: group, timeout: settings?.timeout, order: settings?.order };
      await this.channel.change({
        action: 'CreateConsumerGroup',
        method: 'POST',
        ...logstorePlace(source, '/consumergroups'),
        body,
      });
      const query = { type: 'checkpoint', forceSuccess: 'true' };
      for (const { shard, checkpoint } of checkpoints)
        await this.channel.change({
          action: 'ConsumerGroupUpdateCheckPoint',
          method: 'POST',
          ...place,
          query,
          body: { shard, checkpoint },
        });
    };
  }

  cursor(source: LogstoreRef, shard: number, at: Moment): Promise<string> {
    return shardCalls(this.channel, source).cursor(shard, at);
  }

  async receiveTime(source: LogstoreRef, shard: number, cursor: string): Promise<number> {
    const place = logstorePlace(source, `/shards/${shard}`);
    const call = { action: 'GetCursorTime', method: 'GET', ...place, query: { type: 'cursor_time', cursor } } as const;
    return (await this.channel.read(call, z.object({ cursor_time: z.number() }))).cursor_time;
  }
}
