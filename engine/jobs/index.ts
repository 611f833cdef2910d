import { emptyLedger } from '../runtime/ledger.ts';
import { Registry } from './registry.ts';
import { Supervisor } from './supervisor.ts';
import type { Services } from './types.ts';

export interface Jobs {
  readonly registry: Registry;
  readonly supervisor: Supervisor;
}

/** Nothing runs until the supervisor is started. */
export function createJobs(given: Omit<Services, 'totals'>): Jobs {
  const services = {
    ...given,
    totals: { events: emptyLedger(), recoveredEventCount: 0, expiredEventCount: 0, processDeaths: 0, holds: 0 },
  };
  const supervisor = new Supervisor(services);
  return { supervisor, registry: new Registry(services, supervisor) };
}
