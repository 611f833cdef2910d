import { NOT_READ, type Request } from '../functions/resources/requests.ts';
import { type Analysis, analyse } from '../language/analyse.ts';
import { hasErrors } from '../language/diagnostic.ts';
import { PatternError } from '../python/errors.ts';
import { type Environment, type LiveResources, MissingResourceError } from '../runtime/environment.ts';
import { resourceLimits } from './limits.ts';
import { RedisKeys } from './redis.ts';
import { Source } from './source.ts';
import type { Reach } from './types.ts';

export type Resource = Source | RedisKeys;

export interface Survey {
  readonly analysis: Analysis;
  /** Those that the script asks for. A call whose arguments come from one that is not loaded asks for nothing yet. */
  readonly used: ReadonlySet<Resource>;
}

export const sourcesIn = (used: Iterable<Resource>): Source[] => [...used].filter((one) => one instanceof Source);

/** The resources of a script, and of its later versions. Tables and objects enter a script as constants. */
export class ResourcePool {
  readonly #resources = new Map<string, Resource>();
  private readonly reach: Reach;

  constructor(reach: Reach) {
    this.reach = reach;
  }

  /** Checks a script with what is loaded so far. It contacts nobody. */
  async survey(script: string, environment: Partial<Environment>): Promise<Survey> {
    const used = new Set<Resource>();
    const live: LiveResources = {
      read: (request: Request) => {
        const resource = this.#resourceFor(request, used);
        if (resource instanceof RedisKeys) return resource;
        if (resource.value) return resource.value;
        throw new MissingResourceError(NOT_READ);
      },
      fetchKeys() {
        const wanting = [...used].filter((one) => one instanceof RedisKeys).filter((keys) => keys.isWanting);
        return wanting.length ? all(wanting.map((keys) => keys.fetch())) : undefined;
      },
    };
    return { analysis: await analyse(script, { ...environment, live }), used };
  }

  /** Checks a script with all its tables and objects loaded, unless it has errors. Rejects with a `ResourceError`. */
  async load(script: string, environment: Partial<Environment>): Promise<Survey> {
    for (;;) {
      const survey = await this.survey(script, environment);
      const missing = sourcesIn(survey.used).filter(({ value }) => !value);
      if (!missing.length || hasErrors(survey.analysis.diagnostics)) return survey;
      await all(
        missing.map(async (source) => {
          source.value = await source.read();
        }),
      );
    }
  }

  /** Closes all the others. */
  keep(used: ReadonlySet<Resource>): void {
    for (const [key, resource] of this.#resources) {
      if (used.has(resource)) continue;
      resource.close();
      this.#resources.delete(key);
    }
  }

  close(): void {
    this.keep(new Set());
  }

  #resourceFor(request: Request, used: Set<Resource>): Resource {
    const key = JSON.stringify(request);
    const resource =
      this.#resources.get(key) ??
      (request.reader === 'e_redis_map' ? new RedisKeys(request, this.reach) : new Source(request, this.reach));
    if (!used.has(resource) && used.size >= resourceLimits.count)
      throw new PatternError(`a script may read at most ${resourceLimits.count} different resources`);
    this.#resources.set(key, resource);
    used.add(resource);
    return resource;
  }
}

/** Waits for every one, so that none is still at work when a failure is reported. */
async function all(works: readonly Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(works)) if (result.status === 'rejected') throw result.reason;
}
