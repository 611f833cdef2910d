import { StoreError } from '../errors.ts';
import { checkCheckpoint, describeLogstore, inCheckpointOrder } from '../rules.ts';
import { createDamagedCheckpoint } from '../schemas.ts';
import type { Checkpoint, Cursor, LogstoreRef, SavedCheckpoint, ShardRef } from '../types.ts';
import { checkpointName, type StoredCheckpoint, scopes, storedCheckpointSchema, storedRecordSchema } from './format.ts';
import type { ClusterNode } from './node.ts';
import { newId } from './replica.ts';

export interface Place extends ShardRef {
  consumer: string;
}

export const nameOfPlace = ({ project, logstore, shard, consumer }: Place) =>
  `${project}/${logstore}/${shard}/${consumer}`;

interface Claim {
  id: string;
  onRefusal(): void;
}

/**
 * Checkpoints are entries of the catalog, since Kafka forgets a group's own offsets a week after a job has stopped.
 * A node that has claimed one can move it only while its claim stands: not after another node has taken the shard, nor
 * after the checkpoint or its logstore was deleted, however long the node was frozen in between.
 */
export class Checkpoints {
  readonly #node: ClusterNode;
  readonly #claims = new Map<string, Claim>();

  constructor(node: ClusterNode) {
    this.#node = node;
  }

  /** Gives what ends the claim. Call that once no more checkpoints will come. */
  claim(place: Place, onRefusal: () => void): Promise<() => void> {
    return this.#node.change(async () => {
      const claim = { id: newId(), onRefusal };
      await this.#node.replica.update(this.#entryOf(place), storedCheckpointSchema, (old) =>
        JSON.stringify({ ...old, claim: claim.id }),
      );
      const name = nameOfPlace(place);
      this.#claims.set(name, claim);
      return () => {
        if (this.#claims.get(name) === claim) this.#claims.delete(name);
      };
    });
  }

  /** Takes the claim that stands now. Gives what throws if the checkpoint cannot be saved, and else gives what saves it. */
  prepare(checkpoint: Checkpoint): () => () => Promise<void> {
    const claim = this.#claims.get(nameOfPlace(checkpoint));
    const checkClaim = (old: StoredCheckpoint | undefined) => {
      if (!claim || old?.claim === claim.id) return;
      claim.onRefusal();
      throw new StoreError(
        'busy',
        `Shard ${checkpoint.shard} of the ${describeLogstore(checkpoint)} has been handed on.`,
      );
    };
    return () => {
      checkCheckpoint(checkpoint);
      const { replica, now } = this.#node;
      const entry = this.#entryOf(checkpoint);
      checkClaim(replica.entries.get(entry, storedCheckpointSchema));
      return () =>
        replica.update(entry, storedCheckpointSchema, (old) => {
          checkClaim(old);
          return JSON.stringify({ ...old, saved: { cursor: checkpoint.cursor, updateTime: now() } });
        });
    };
  }

  cursorAt(place: Place): Cursor | undefined {
    return this.#node.replica.entries.get(this.#entryOf(place), storedCheckpointSchema)?.saved?.cursor;
  }

  list({ project, logstore }: LogstoreRef): SavedCheckpoint[] {
    return inCheckpointOrder(
      this.#all({ project, logstore }).flatMap(({ shard, consumer, stored }) => {
        const key = { project, logstore, shard, consumer };
        if (stored instanceof StoreError) return createDamagedCheckpoint(key, stored);
        return stored.saved ? { ...key, ...stored.saved } : [];
      }),
    );
  }

  async delete(ref: LogstoreRef, consumer: string): Promise<void> {
    const doomed = this.#all(ref).filter((one) => one.consumer === consumer);
    await Promise.all(doomed.map(({ entry }) => this.#node.replica.update(entry, storedRecordSchema, () => null)));
  }

  #all(ref: LogstoreRef) {
    const scope = scopes.checkpoints(this.#node.logstore(ref));
    return this.#node.replica.entries.list(scope, storedCheckpointSchema).map(([name, stored]) => ({
      entry: { scope, name },
      shard: Number.parseInt(name, 10),
      consumer: name.slice(name.indexOf('/') + 1),
      stored,
    }));
  }

  #entryOf(place: Place) {
    const { index } = this.#node.partitionOf(place);
    return { scope: scopes.checkpoints(this.#node.logstore(place)), name: checkpointName(index, place.consumer) };
  }
}
