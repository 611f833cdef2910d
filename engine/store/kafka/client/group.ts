// A consumer group, by Kafka's classic protocol: under the newer one the broker sets the session timeout, at 45 s or more.

import { randomUUID } from 'node:crypto';
import { type Broker, murmur2, Reader, Writer } from '@platformatic/kafka';
import type { Brokers, Request } from './brokers.ts';
import { isAnswer } from './failures.ts';
import { describeGroupsV5, heartbeatV4, joinGroupV9, leaveGroupV5, offsetCommitV8, syncGroupV5 } from './requests.ts';

const PROTOCOL_TYPE = 'consumer';
const ASSIGNOR = 'sluice';
/** How long the others wait for a member that is alive but still ending its work. */
const REBALANCE_MS = 30_000;

// Subscriptions and assignments are as any consumer's, so that Kafka's tools can show them.

const subscriptionTo = (topic: string) =>
  Writer.create().appendInt16(0).appendInt32(1).appendString(topic, false).appendInt32(-1);

function encodeAssignment(topic: string, partitions: number[]): Buffer {
  const writer = Writer.create().appendInt16(0).appendInt32(1).appendString(topic, false);
  return writer.appendArray(partitions, (into, index) => into.appendInt32(index), false, false).appendInt32(-1).buffer;
}

function decodeAssignment(bytes: Buffer): number[] {
  if (bytes.length === 0) return [];
  const readTopic = (reader: Reader) => {
    reader.readString(false);
    return reader.readArray(() => reader.readInt32(), false, false);
  };
  return Reader.from(bytes).skip(2).readArray(readTopic, false, false).flat();
}

/** Each member's client id, and its partitions. */
export async function describeGroup(brokers: Brokers, group: string) {
  const { groups } = await brokers.persist(`describe group "${group}"`, async () =>
    brokers.ask(await brokers.coordinatorOf(group), 'admin', (to) => describeGroupsV5.api.async(to, [group], false)),
  );
  return groups.flatMap(({ members }) =>
    members.map(({ clientId, memberAssignment }) => ({ clientId, partitions: decodeAssignment(memberAssignment) })),
  );
}

/**
 * One member. Each method tries once. The client's own consumer will not do: it rejoins without telling, even to
 * repeat a commit that was refused, and cannot wait for work to end before its partitions go to another.
 */
export class Member {
  readonly #brokers: Brokers;
  readonly #group: string;
  readonly #topic: string;
  readonly #sessionMs: number;
  /** Joining holds a connection until all have joined. */
  readonly #lane = randomUUID();
  #coordinator?: Broker;
  #id = '';
  #generation = -1;
  #leaving = false;

  constructor(brokers: Brokers, group: string, topic: string, sessionMs: number) {
    this.#brokers = brokers;
    this.#group = group;
    this.#topic = topic;
    this.#sessionMs = sessionMs;
  }

  /** Gets an id for joining, which takes no time. It rejects if Kafka will not have the member. */
  async enrol(): Promise<void> {
    if (this.#id) return;
    this.#id = await this.#askToJoin().then(
      ({ memberId }) => memberId,
      (error) => (isAnswer(error, 'MEMBER_ID_REQUIRED') ? error.response.memberId : Promise.reject(error)),
    );
  }

  /** Gives this member's part of so many partitions. */
  async join(count: number): Promise<number[]> {
    const group = this.#group;
    await this.enrol();
    const joined = await this.#askToJoin();
    this.#generation = joined.generationId;
    // Only the leader is told of the members. Groups start at different ones, or all small jobs would go to one node.
    const ids = joined.members.map(({ memberId }) => memberId).sort();
    const first = murmur2(group) >>> 0;
    const assignments = ids.map((memberId, place) => {
      const partitions = [...Array(count).keys()].filter((index) => (first + index) % ids.length === place);
      return { memberId, assignment: encodeAssignment(this.#topic, partitions) };
    });
    const { assignment } = await this.#ask(
      (to) => syncGroupV5.api.async(to, group, this.#generation, this.#id, null, PROTOCOL_TYPE, ASSIGNOR, assignments),
      2 * REBALANCE_MS,
    );
    return decodeAssignment(assignment);
  }

  async heartbeat(): Promise<void> {
    await this.#ask((to) => heartbeatV4.api.async(to, this.#group, this.#generation, this.#id, null));
  }

  async commit(offsets: readonly { shard: number; cursor: number }[]): Promise<void> {
    const partitions = offsets.map(({ shard, cursor }) => ({
      partitionIndex: shard,
      committedOffset: BigInt(cursor),
      committedLeaderEpoch: -1,
    }));
    const topics = [{ name: this.#topic, partitions }];
    await this.#ask((to) => offsetCommitV8.api.async(to, this.#group, this.#generation, this.#id, null, topics));
  }

  /** Fails the request that is open, and all later ones but `leave`. */
  interrupt(): void {
    this.#leaving = true;
    this.#brokers.hangUp(this.#lane);
  }

  /** If this does not get through, the session's end has the same effect. */
  async leave(): Promise<void> {
    const members = [{ memberId: this.#id }];
    if (this.#id && this.#coordinator) {
      const request: Request<unknown> = (to) => leaveGroupV5.api.async(to, this.#group, members);
      await this.#brokers.ask(this.#coordinator, this.#lane, request, this.#sessionMs).catch(() => {});
    }
    this.#brokers.hangUp(this.#lane);
  }

  #askToJoin(): Promise<joinGroupV9.JoinGroupResponse> {
    const protocols = [{ name: ASSIGNOR, metadata: subscriptionTo(this.#topic).buffer }];
    const { async: join } = joinGroupV9.api;
    return this.#ask(
      (to) => join(to, this.#group, this.#sessionMs, REBALANCE_MS, this.#id, null, PROTOCOL_TYPE, protocols, null),
      2 * REBALANCE_MS,
    );
  }

  async #ask<T>(request: Request<T>, answerMs = this.#sessionMs / 2): Promise<T> {
    try {
      this.#coordinator ??= await this.#brokers.coordinatorOf(this.#group);
      if (this.#leaving) throw new Error('The member is leaving.');
      return await this.#brokers.ask(this.#coordinator, this.#lane, request, answerMs);
    } catch (error) {
      if (isAnswer(error, 'UNKNOWN_MEMBER_ID')) this.#id = '';
      else if (!this.#leaving && !isAnswer(error, 'MEMBER_ID_REQUIRED', 'REBALANCE_IN_PROGRESS'))
        this.#coordinator = undefined;
      throw error;
    }
  }
}
