import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Broker, Connection, ProtocolError } from '@platformatic/kafka';
import { closedError } from '../../refusals.ts';
import { addressOf, type KafkaSettings } from '../settings.ts';
import { isAnswer, isUnreachable, kafkaError, mayPass } from './failures.ts';
import { findCoordinatorV4, metadataV12 } from './requests.ts';
import { assertRequestVersions } from './versions.ts';

/** How long a call goes on trying: time for a new leader to be chosen. */
const PATIENCE_MS = 20_000;
/** A topic that stays unknown is gone, and not just new. */
const UNKNOWN_TOPIC_TRIES = 6;
const ANSWER_MS = 15_000;
const HANDSHAKE_TIMEOUT_MS = 5000;
const LONGEST_PAUSE_MS = 500;
const NEVER_MS = 2 ** 31 - 1;
const GROUP_KEY = 0;

export interface Partition {
  topic: string;
  index: number;
}

export interface TopicLayout {
  /** By partition; undefined while one has none. */
  leaders: (Broker | undefined)[];
  replicas: number;
}

interface OpenConnection {
  lane: string;
  connection: Connection;
  ready: Promise<void>;
  /** A broker that enforces a quota reads nothing more from the connection until then, as `performance.now()` counts. */
  throttledUntil: number;
}

const getThrottleMs = (response: unknown): number =>
  response instanceof Object && 'throttleTimeMs' in response ? Number(response.throttleTimeMs) : 0;

/** Destroys the socket after `timeoutMs`, not counting the time that it is throttled. Returns the function that cancels that. */
function startResponseTimer(open: OpenConnection, timeoutMs: number): () => void {
  const expire = () => {
    const remainingMs = open.throttledUntil + timeoutMs - performance.now();
    if (remainingMs > 0) timer = setTimeout(expire, remainingMs);
    else open.connection.socket.destroy();
  };
  let timer = setTimeout(expire, timeoutMs);
  return () => clearTimeout(timer);
}

export type Request<T> = (connection: Connection) => Promise<T>;

/**
 * Connections to a cluster, and who leads what. A broker answers a connection's requests one by one, so traffic that
 * must not wait for other traffic takes a lane of its own.
 */
export class Brokers {
  /** Whether any broker has ever answered. */
  hasAnswered = false;
  readonly #settings: KafkaSettings;
  readonly #clientId: string;
  readonly #connections = new Map<string, OpenConnection>();
  readonly #layouts = new Map<string, Promise<TopicLayout>>();
  /** The one that answered last is first. */
  #known: Broker[];
  /** Since when no broker has been reached. */
  #awaySince: number | undefined;
  #closed = false;

  constructor(settings: KafkaSettings, clientId: string) {
    this.#settings = settings;
    this.#clientId = clientId;
    this.#known = [...settings.brokers];
  }

  /** Tries again while a failure may pass. Rejects with a `StoreError`; `doing` completes "Kafka could not". */
  async persist<T>(doing: string, attempt: () => Promise<T>): Promise<T> {
    // Once Kafka has been away for long, callers hear so at once, and a node can stop.
    const deadline = (this.#awaySince ?? performance.now()) + PATIENCE_MS;
    for (let tries = 0, unknown = 0; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        if (this.#closed) throw closedError();
        this.#layouts.clear();
        if (isAnswer(error, 'UNKNOWN_TOPIC_OR_PARTITION')) unknown++;
        // A process that was frozen is past its deadline without having tried.
        const isLate = tries > 0 && performance.now() > deadline;
        if (!mayPass(error) || isLate || unknown > UNKNOWN_TOPIC_TRIES) throw kafkaError(error, doing);
        await sleep(Math.min(20 * 2 ** tries, LONGEST_PAUSE_MS));
      }
    }
  }

  async ask<T>(broker: Broker, lane: string, request: Request<T>, answerMs = ANSWER_MS): Promise<T> {
    const open = await this.#connect(broker, lane);
    const response = await request(open.connection).finally(startResponseTimer(open, answerMs));
    const throttleMs = getThrottleMs(response);
    if (throttleMs > 0) open.throttledUntil = performance.now() + throttleMs;
    return response;
  }

  async askAny<T>(request: Request<T>, lane = 'control'): Promise<T> {
    let failure: unknown;
    for (const broker of this.#known) {
      try {
        const answer = await this.ask(broker, lane, request);
        this.hasAnswered = true;
        this.#learn([broker]);
        return answer;
      } catch (error) {
        if (!isUnreachable(error)) throw error;
        failure = error;
      }
    }
    this.#awaySince ??= performance.now();
    throw failure;
  }

  async askLeader<T>(partition: Partition, lane: string, request: Request<T>): Promise<T> {
    return this.ask(await this.leaderOf(partition), lane, request);
  }

  async leaderOf({ topic, index }: Partition): Promise<Broker> {
    const layout = this.#layouts.get(topic) ?? this.layoutOf(topic);
    this.#layouts.set(topic, layout);
    const leader = (await layout).leaders[index];
    if (leader) return leader;
    this.#layouts.delete(topic);
    throw new ProtocolError('LEADER_NOT_AVAILABLE');
  }

  /** As it is now. */
  async layoutOf(topic: string): Promise<TopicLayout> {
    const { brokers, topics } = await this.#metadata([topic]).catch((error: unknown) => {
      this.#layouts.delete(topic);
      throw error;
    });
    const partitions = topics[0]?.partitions.toSorted((a, b) => a.partitionIndex - b.partitionIndex) ?? [];
    return {
      leaders: partitions.map(({ leaderId }) => brokers.find(({ nodeId }) => nodeId === leaderId)),
      replicas: partitions[0]?.replicaNodes.length ?? 0,
    };
  }

  async count(): Promise<number> {
    return (await this.#metadata([])).brokers.length;
  }

  async coordinatorOf(group: string): Promise<Broker> {
    const { coordinators } = await this.askAny((to) => findCoordinatorV4.api.async(to, GROUP_KEY, [group]));
    return coordinators[0] as Broker;
  }

  /** Fails the lane's open requests. */
  hangUp(lane?: string): void {
    for (const [key, open] of this.#connections) {
      if (lane !== undefined && lane !== open.lane) continue;
      this.#connections.delete(key);
      // Without an error, one that is still connecting would wait for its time limit.
      open.connection.socket.destroy(new Error('Hung up.'));
    }
  }

  close(): void {
    this.#closed = true;
    this.hangUp();
  }

  async #metadata(topics: string[]): Promise<metadataV12.MetadataResponse> {
    const answer = await this.askAny((to) =>
      metadataV12.api.async(to, topics, false, false).catch((error) => {
        // One partition with no leader must not hide the others.
        if (isAnswer(error, 'LEADER_NOT_AVAILABLE')) return error.response as metadataV12.MetadataResponse;
        throw error;
      }),
    );
    this.#learn([...this.#known, ...answer.brokers]);
    return answer;
  }

  #learn(first: Broker[]): void {
    this.#known = [...new Map([...first, ...this.#known].map((broker) => [addressOf(broker), broker])).values()];
  }

  async #connect(broker: Broker, lane: string): Promise<OpenConnection> {
    if (this.#closed) throw closedError();
    const key = `${addressOf(broker)} ${lane}`;
    let open = this.#connections.get(key);
    if (!open) {
      const { tls, sasl } = this.#settings;
      // The client's own time limit leaves a late answer unread, and the connection useless: `ask` keeps the time.
      const options = { tls, sasl, tlsServerName: !isIP(broker.host), requestTimeout: NEVER_MS, maxInflights: 64 };
      const connection = new Connection(this.#clientId, options);
      const forget = () => {
        if (this.#connections.get(key)?.connection === connection) this.#connections.delete(key);
        connection.socket.destroy();
        // Ends the timer for signing in again.
        connection.close(() => {});
      };
      connection.on('error', forget).on('close', forget);
      const handshake = async () => {
        await connection.connect(broker.host, broker.port);
        const timer = setTimeout(forget, HANDSHAKE_TIMEOUT_MS);
        await assertRequestVersions(connection, addressOf(broker)).finally(() => clearTimeout(timer));
      };
      const ready = handshake().catch((error: unknown) => {
        forget();
        throw error;
      });
      open = { lane, connection, ready, throttledUntil: -Infinity };
      this.#connections.set(key, open);
    }
    await open.ready;
    this.#awaySince = undefined;
    return open;
  }
}
