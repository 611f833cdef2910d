import { z } from 'zod';
import { ApiError } from '../../protocol/errors.ts';
import {
  type EtlDefinition,
  FAILURE_STRATEGY,
  HIDDEN_VALUE,
  isSetting,
  MOST_TARGETS,
  type WireAuth,
  type WireEtlConfiguration,
} from '../../protocol/jobs.ts';
import { destinationName, endpoint, logstoreName, members, NAMED, parameters, projectName } from '../schema.ts';

const AUTH = {
  roleArn: z.string().optional(),
  accessKeyId: z.string().optional(),
  accessKeySecret: z.string().optional(),
};
const time = z
  .int()
  .min(0)
  .max(2 ** 32, 'expected seconds since 1970')
  .default(0);

const sink = members({
  ...AUTH,
  name: z.string(),
  project: projectName,
  logstore: destinationName,
  endpoint: endpoint.optional(),
});

const configuration = members({
  ...AUTH,
  script: z.string().default(''),
  logstore: logstoreName,
  fromTime: time,
  toTime: time,
  parameters,
  openParameters: z.array(z.string()).optional(),
  lang: z
    .string()
    .refine((lang) => lang.toUpperCase() !== 'SPL', 'Sluice runs the DSL, not SPL')
    .optional(),
  sinks: z
    .array(sink)
    .min(1, 'a job needs a target')
    .max(MOST_TARGETS, `a job may have at most ${MOST_TARGETS} targets`)
    .refine((sinks) => new Set(sinks.map(({ name }) => name)).size === sinks.length, 'two targets have one name'),
}).refine(({ fromTime, toTime }) => toTime === 0 || toTime > fromTime, 'toTime must be 0 or later than fromTime');

export const etlSchema = z.object({ ...NAMED, type: z.literal('ETL'), configuration });

function refuse(message: string): never {
  throw new ApiError('ParameterInvalid', message);
}

type Keyed = WireAuth & { endpoint?: string };

/** A stored secret is kept only for the endpoint that it was given for. */
function withSecret<Auth extends Keyed>(auth: Auth, stored: readonly Keyed[], place: string): Auth {
  const { roleArn, accessKeyId, accessKeySecret } = auth;
  if (roleArn && accessKeyId) refuse(`${place} has both a role and a key pair. Give one of them.`);
  if (!accessKeyId) return accessKeySecret ? refuse(`${place} has an accessKeySecret but no accessKeyId.`) : auth;
  if (accessKeySecret && accessKeySecret !== HIDDEN_VALUE) return auth;
  const kept = stored.find((old) => old.accessKeyId === accessKeyId && old.endpoint === auth.endpoint);
  if (!kept) refuse(`${place} needs an accessKeySecret: none is stored for that accessKeyId and endpoint.`);
  return { ...auth, accessKeySecret: kept.accessKeySecret as string };
}

const isOpen = ({ openParameters }: WireEtlConfiguration, name: string) =>
  isSetting(name) || Boolean(openParameters?.includes(name));

function withParameters(sent: WireEtlConfiguration, old: WireEtlConfiguration | undefined): WireEtlConfiguration {
  const stored = new Map(Object.entries(old?.parameters ?? {}));
  const given = sent.parameters
    ? Object.entries(sent.parameters)
    : [...stored.keys()].map((name) => [name, HIDDEN_VALUE]);
  const kept = new Set(given.filter(([, value]) => value === HIDDEN_VALUE).map(([name]) => name));
  const parameters = given.map(([name = '', value]) => {
    if (!kept.has(name)) return [name, value];
    return [name, stored.get(name) ?? refuse(`No value is stored for the parameter "${name}". Send its own.`)];
  });
  // An SDK drops `openParameters`. A secret that job.yml declared stays declared for as long as its value is kept.
  const inherited =
    !sent.parameters || kept.size > 0
      ? old?.openParameters?.filter((name) => kept.has(name) || sent.parameters?.[name] === stored.get(name))
      : undefined;
  // An update cannot uncover a value that it does not know.
  const openParameters = (sent.openParameters ?? inherited)?.filter(
    (name) => !kept.has(name) || (old && isOpen(old, name)),
  );
  return { ...sent, parameters: Object.fromEntries(parameters), ...(openParameters && { openParameters }) };
}

/** Whether events for a missing project or logstore are dropped. Throws an `ApiError` if the setting cannot be read. */
export function dropsMissing({ parameters }: WireEtlConfiguration): boolean {
  const text = parameters?.[FAILURE_STRATEGY];
  if (!text) return false;
  try {
    return String(z.looseObject({}).parse(JSON.parse(text)).drop_when_not_exists).toLowerCase() === 'true';
  } catch {
    refuse(`The parameter ${FAILURE_STRATEGY} must be a JSON object, such as {"drop_when_not_exists":"true"}.`);
  }
}

export function completed(sent: EtlDefinition, old: EtlDefinition | undefined): EtlDefinition {
  const before = old?.configuration;
  const stored = before ? [before, ...before.sinks] : [];
  const configuration = withSecret(withParameters(sent.configuration, before), stored, 'The source');
  dropsMissing(configuration);
  const sinks = configuration.sinks.map((one) => withSecret(one, stored, `The target "${one.name}"`));
  return { ...sent, configuration: { ...configuration, sinks } };
}

export function startsOver({ configuration: old }: EtlDefinition, { configuration: updated }: EtlDefinition): boolean {
  return (['logstore', 'fromTime', 'toTime'] as const).some((member) => old[member] !== updated[member]);
}

/** As replies have it. */
export function withoutSecrets({ configuration, ...named }: EtlDefinition): EtlDefinition {
  const { accessKeySecret: _secret, parameters = {}, sinks, ...shown } = configuration;
  const values = Object.entries(parameters).map(([name, value]) => [
    name,
    isOpen(configuration, name) ? value : HIDDEN_VALUE,
  ]);
  return {
    displayName: '',
    description: '',
    ...named,
    schedule: { type: 'Resident' },
    configuration: {
      version: 2,
      ...shown,
      parameters: Object.fromEntries(values),
      sinks: sinks.map(({ accessKeySecret: _own, ...sink }) => ({ type: 'AliyunLOG', ...sink })),
    },
  };
}
