// Turns a profile into a key. Each mode names its own provider, and the library's default chain, which ends at the
// instance metadata address, is never built.

import { createRequire } from 'node:module';
import type * as Credentials from '@alicloud/credentials';
import type * as External from '@alicloud/credentials/dist/src/providers/external.js';
import { messageOf } from '../python/errors.ts';
import { WorkspaceError } from './files.ts';
import { checkKey, type Key } from './secrets.ts';
import { type Profile, readProfile } from './vendor-profiles.ts';

type Provider = Credentials.CredentialsProvider;

/** The providers renew a key minutes before it expires. This spares an External profile's command a run per request. */
const KEY_REUSE_MS = 30_000;
const MIN_REMAINING_SECONDS = 120;

const loadModule = createRequire(import.meta.url);
const cacheByProfileName = new Map<
  string,
  { profileJson: string; provider?: Provider; key: Promise<Key>; time: number }
>();

function createProvider(profile: Profile): Provider {
  const library: typeof Credentials = loadModule('@alicloud/credentials');
  const createStaticProvider = (token: string): Provider =>
    (token
      ? library.StaticSTSCredentialsProvider.builder().withSecurityToken(token)
      : library.StaticAKCredentialsProvider.builder()
    )
      .withAccessKeyId(profile.access_key_id)
      .withAccessKeySecret(profile.access_key_secret)
      .build();
  const createInstanceProvider = () =>
    library.ECSRAMRoleCredentialsProvider.builder().withRoleName(profile.ram_role_name).build();
  const assumeRole = (source: Provider) =>
    library.RAMRoleARNCredentialsProvider.builder()
      .withCredentialsProvider(source)
      .withRoleArn(profile.ram_role_arn)
      .withRoleSessionName(profile.ram_session_name)
      .withExternalId(profile.external_id)
      .withDurationSeconds(profile.expired_seconds)
      .withStsRegionId(profile.sts_region)
      .build();

  switch (profile.mode) {
    case 'AK':
      return createStaticProvider('');
    case 'StsToken':
      return createStaticProvider(profile.sts_token);
    case 'RamRoleArn':
    case 'ChainableRamRoleArn':
      return assumeRole(profile.source ? createProvider(profile.source) : createStaticProvider(profile.sts_token));
    case 'EcsRamRole':
      return createInstanceProvider();
    case 'RamRoleArnWithRoleName':
      return assumeRole(createInstanceProvider());
    case 'OIDC':
      return library.OIDCRoleArnCredentialsProvider.builder()
        .withOIDCProviderArn(profile.oidc_provider_arn)
        .withOIDCTokenFilePath(profile.oidc_token_file)
        .withRoleArn(profile.ram_role_arn)
        .withRoleSessionName(profile.ram_session_name)
        .withStsRegionId(profile.sts_region)
        .build();
    case 'CredentialsURI':
      return library.URICredentialsProvider.builder().withCredentialsURI(profile.credentials_uri).build();
    case 'External': {
      // The library's own profile reader would write the command's output into the configuration file.
      const external: typeof External = loadModule('@alicloud/credentials/dist/src/providers/external.js');
      return external.default.builder().withProcessCommand(profile.process_command).build();
    }
    case 'CloudSSO':
    case 'OAuth': {
      const getRemainingSeconds = () => profile.sts_expiration - Date.now() / 1000;
      const renewing = library.CLIProfileCredentialsProvider.builder().withProfileName(profile.name).build();
      // `aliyun` caches the temporary key of a sign-in in the profile.
      const chooseProvider = () =>
        profile.sts_token && getRemainingSeconds() > MIN_REMAINING_SECONDS
          ? createStaticProvider(profile.sts_token)
          : renewing;
      return { getCredentials: () => chooseProvider().getCredentials(), getProviderName: () => profile.mode };
    }
  }
}

/** The library appends URLs, commands and response bodies to its messages, and those may hold secrets. */
function describeFailure(error: unknown): string {
  const message = messageOf(error);
  if (error instanceof Error && 'code' in error && typeof error.code === 'string') return error.code;
  const code = /"(?:Code|error)"\s*:\s*"([\w.]{1,64})"|httpStatus: (\d{3})/.exec(message)?.slice(1).join('');
  const summary = message.replace(/(, httpStatus|[:{\n]).*/s, '');
  return code ? `${summary} (${code})` : summary;
}

/** The present key of the `aliyun` profile `name`. The file is read at each call, so a new sign-in takes effect at once. */
export async function getProfileKey(name: string): Promise<Key> {
  const profile = await readProfile(name);
  const profileJson = JSON.stringify(profile);
  const previous = cacheByProfileName.get(name);
  const cached = previous?.profileJson === profileJson ? previous : undefined;
  if (cached && Date.now() - cached.time < KEY_REUSE_MS) return cached.key;

  let provider = cached?.provider;
  async function fetchKey(): Promise<Key> {
    provider ??= createProvider(profile);
    const { accessKeyId, accessKeySecret, securityToken } = await provider.getCredentials();
    return checkKey({ id: accessKeyId, secret: accessKeySecret, securityToken });
  }
  const key = fetchKey().catch((error: unknown) => {
    cacheByProfileName.delete(name);
    throw new WorkspaceError(
      `The profile ${JSON.stringify(name)} (mode ${profile.mode}) gave no credentials: ${describeFailure(error)}. Check it with: aliyun sts GetCallerIdentity --profile ${name}`,
    );
  });
  cacheByProfileName.set(name, { profileJson, provider, key, time: Date.now() });
  return key;
}
