/** The states by which instances can be listed, each with its name in the API. */
export const INSTANCE_FILTERS = {
  failed: 'FAILED',
  late: 'LATE',
  retrying: 'STARTING',
  running: 'RUNNING',
  succeeded: 'SUCCEEDED',
} as const;

export type InstanceFilter = keyof typeof INSTANCE_FILTERS;

export const INSTANCE_FILTER_NAMES = Object.keys(INSTANCE_FILTERS) as InstanceFilter[];
