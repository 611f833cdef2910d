// The profiles of Alibaba Cloud's command line, `aliyun`.

import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { fileFault, WorkspaceError } from './files.ts';

const PROFILE_MODES = [
  'AK',
  'StsToken',
  'RamRoleArn',
  'ChainableRamRoleArn',
  'EcsRamRole',
  'RamRoleArnWithRoleName',
  'OIDC',
  'External',
  'CredentialsURI',
  'CloudSSO',
  'OAuth',
] as const;

const text = z.string().default('');
const seconds = z.number().default(0);

const profileSchema = z.object({
  name: z.string(),
  mode: text,
  region_id: text,
  access_key_id: text,
  access_key_secret: text,
  sts_token: text,
  sts_expiration: seconds,
  sts_region: text,
  ram_role_name: text,
  ram_role_arn: text,
  ram_session_name: text,
  external_id: text,
  expired_seconds: seconds,
  source_profile: text,
  oidc_provider_arn: text,
  oidc_token_file: text,
  process_command: text,
  credentials_uri: text,
});
const configSchema = z.object({ profiles: z.array(profileSchema).nullish() });

type StoredProfile = z.infer<typeof profileSchema>;
type ProfileMode = (typeof PROFILE_MODES)[number];

/** Holds secrets. `source` is the profile that `source_profile` names, in the mode ChainableRamRoleArn. */
export type Profile = StoredProfile & { mode: ProfileMode; source?: Profile };

/** The vendor's library would fill a missing one of these from the environment. */
const REQUIRED_FIELDS: Partial<Record<ProfileMode, (keyof StoredProfile)[]>> = {
  AK: ['access_key_id', 'access_key_secret'],
  StsToken: ['access_key_id', 'access_key_secret', 'sts_token'],
  RamRoleArn: ['access_key_id', 'access_key_secret', 'ram_role_arn'],
  ChainableRamRoleArn: ['source_profile', 'ram_role_arn'],
  RamRoleArnWithRoleName: ['ram_role_arn'],
  OIDC: ['oidc_provider_arn', 'oidc_token_file', 'ram_role_arn'],
  External: ['process_command'],
  CredentialsURI: ['credentials_uri'],
};

async function readProfiles(configPath: string): Promise<StoredProfile[]> {
  const json = await readFile(configPath, 'utf8').catch((error: unknown) => {
    throw fileFault('read', configPath, error);
  });
  try {
    return configSchema.parse(JSON.parse(json)).profiles ?? [];
  } catch {
    // The parser's message would quote the file, which holds secrets.
    throw new WorkspaceError(`${configPath} is not a valid configuration file of the aliyun command.`);
  }
}

/** Reads and validates the profile `name`, with its chain of source profiles. It contacts nothing and runs nothing. */
export async function readProfile(name: string): Promise<Profile> {
  const configPath = path.join(homedir(), '.aliyun', 'config.json');
  const profiles = await readProfiles(configPath);

  function resolveProfile(profileName: string, dependentNames: string[]): Profile {
    const subject = `The profile ${JSON.stringify(profileName)}`;
    if (dependentNames.includes(profileName))
      throw new WorkspaceError(
        `${subject} is its own source_profile: ${[...dependentNames, profileName].join(' -> ')}.`,
      );
    const profile = profiles.find((candidate) => candidate.name === profileName);
    if (!profile) {
      const names = profiles.map((candidate) => candidate.name).join(', ') || 'none';
      throw new WorkspaceError(`${subject} is not in ${configPath}. Its profiles are: ${names}.`);
    }
    const mode = PROFILE_MODES.find((known) => known.toLowerCase() === profile.mode.toLowerCase());
    if (!mode) {
      throw new WorkspaceError(
        `${subject} has the mode ${JSON.stringify(profile.mode)}, which Sluice does not support. The supported modes are: ${PROFILE_MODES.join(', ')}.`,
      );
    }
    const missingField = REQUIRED_FIELDS[mode]?.find((field) => !profile[field]);
    if (missingField) throw new WorkspaceError(`${subject} has no ${missingField}, which the mode ${mode} requires.`);
    if (mode !== 'ChainableRamRoleArn') return { ...profile, mode };
    return { ...profile, mode, source: resolveProfile(profile.source_profile, [...dependentNames, profileName]) };
  }
  return resolveProfile(name, []);
}
