import { messageOf } from '../python/errors.ts';
import type { Access } from '../workspace/connections.ts';
import type { Key } from '../workspace/secrets.ts';

/** What became of a request that failed. */
type Outcome =
  /** The service said no, and would say so again. */
  | 'refused'
  /** It was not carried out, but may be later. */
  | 'later'
  /** It may have been carried out. */
  | 'unknown';

/** Its message is for the user, and holds no secret. */
export class RemoteError extends Error {
  override name = 'RemoteError';
  readonly code: string;
  readonly outcome: Outcome;

  /** `code` is the vendor's, such as `ProjectNotExist`, or the system's, such as `ECONNREFUSED`. */
  constructor(code: string, message: string, outcome: Outcome = 'refused') {
    super(message);
    this.code = code;
    this.outcome = outcome;
  }

  get isBusy(): boolean {
    return PASSING.has(this.code);
  }
}

const ADVICE: Readonly<Record<string, string>> = {
  SignatureNotMatch: "The key's secret is wrong.",
  InvalidAccessKeyId: 'The service does not know this key.',
  RequestTimeTooSkewed: "Set this computer's clock.",
  IndexConfigNotExist: 'On Alibaba Cloud, a logstore needs an index before it can be searched.',
};

const PASSING = new Set([
  'ServerBusy',
  'WriteQuotaExceed',
  'ShardWriteQuotaExceed',
  'ReadQuotaExceed',
  'ShardReadQuotaExceed',
]);

/** The hint for a refusal that concerns temporary credentials. `reason` is the service's error code and message. */
export function getTokenHint(reason: string, { id, securityToken }: Key): string | undefined {
  if (/token.*expired/i.test(reason))
    return 'The temporary (STS) credentials have expired. Replace the id, the secret and the security token, or sign in to their profile again.';
  if (!id.startsWith('STS.')) return undefined;
  if (!securityToken && /Unauthorized|AccessKeyId|token/i.test(reason))
    return 'An id that starts with "STS." is of temporary credentials, which need their security token too.';
  return /AccessKeyId/i.test(reason) ? 'These are temporary (STS) credentials, which may have expired.' : undefined;
}

/** Each of these comes before anything is sent. */
const NOT_CONNECTED: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'nothing is listening there',
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: "the host's name could not be looked up",
};

const sentence = (text: string) => (/[.?!]$/.test(text) ? text : `${text}.`);

export function notSls(endpoint: string): RemoteError {
  return new RemoteError(
    'BadReply',
    `The reply from ${endpoint} is not a log service's. Check the endpoint.`,
    'unknown',
  );
}

/** Words what the SDK threw. Its errors hold the signed request, so none is kept as a cause. */
export function remoteError(thrown: unknown, { endpoint, key }: Access): RemoteError {
  const { code, name, data } = thrown as { code?: string; name?: string; data?: { statusCode?: number } };
  const status = data?.statusCode;
  if (status !== undefined) {
    if (!code) return notSls(endpoint);
    const said = messageOf(thrown).replace(`${code}: `, '').trim();
    // A signature error may quote the signed headers.
    const redacted = key.securityToken ? said.replaceAll(key.securityToken, '***') : said;
    const message = [sentence(redacted), getTokenHint(`${code} ${said}`, key) ?? ADVICE[code], `(${code})`]
      .filter(Boolean)
      .join(' ');
    return new RemoteError(
      code,
      message,
      PASSING.has(code) ? 'later' : status < 500 || code === 'DiskFull' ? 'refused' : 'unknown',
    );
  }
  if (code && code in NOT_CONNECTED)
    return new RemoteError(code, `Cannot reach ${endpoint}: ${NOT_CONNECTED[code]}. (${code})`, 'later');
  if (code === 'EPROTO')
    return new RemoteError(code, `${endpoint} does not answer in TLS. If it has none, use http://. (${code})`);
  if (code && /CERT|SIGNATURE/.test(code)) {
    const advice = 'For a private authority, name its certificate in NODE_EXTRA_CA_CERTS.';
    return new RemoteError(code, `The certificate of ${endpoint} is not trusted. ${advice} (${code})`);
  }
  if (name?.startsWith('RequestTimeout'))
    return new RemoteError('Timeout', `${endpoint} did not answer in time. (Timeout)`, 'unknown');
  if (!code || code.startsWith('HPE_')) return notSls(endpoint);
  return new RemoteError(code, `The connection to ${endpoint} failed before an answer came. (${code})`, 'unknown');
}

/** Gives the error's code if it is one of these. */
export function allow(...codes: string[]): (error: unknown) => string {
  return (error) => {
    if (error instanceof RemoteError && codes.includes(error.code)) return error.code;
    throw error;
  };
}
