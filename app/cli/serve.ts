import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { KEY_ID, KEY_ID_FORM } from '../../engine/access/arn.ts';
import { HOST_FORMS, parseHostRule, servedHosts } from '../../engine/access/hosts.ts';
import { readBytes } from '../../engine/workspace/files.ts';
import { KEY_VARIABLES } from './connection-options.ts';
import { addKafkaOptions, type KafkaOptions, kafkaSettingsOf } from './kafka-options.ts';
import { parsePort } from './port.ts';

interface ServeOptions extends KafkaOptions {
  data: string;
  port: number;
  host: string;
  domain?: string[];
  access?: string;
  encryptionKeyFile?: string | false;
  allowHost?: string[];
  jobMemory?: number;
  tlsCert?: string;
  tlsKey?: string;
  logLevel: string;
}

const HELP = `
SLUICE_ACCESS_KEY_ID and SLUICE_ACCESS_KEY_SECRET set the root key. Without them, one is made and
kept in root-key.json in the data folder. A cluster's nodes share the one that was made first.

Jobs' secrets are encrypted with a key that is kept outside the data directory: back it up too.
SLUICE_ENCRYPTION_KEY holds such a key, and SLUICE_ENCRYPTION_KEY_FILE names a file with one.

Examples:
  sluice serve --data ./data --port 7420
  sluice serve --data /var/lib/sluice --port 443 --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem
  sluice serve --data ./node1 --port 7420 --kafka kafka1.example.com:9092,kafka2.example.com:9092`;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description("run a log service that the vendor's SDKs can use")
    .requiredOption('--data <dir>', 'the folder that holds the store; made if need be')
    .option('--port <n>', 'the port; 0 picks a free one', parsePort, 0)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--domain <names...>', 'the host names by which clients know the service')
    .option('--access <file>', 'accounts, keys, roles and hosts, in YAML; read again when it changes')
    .option('--encryption-key-file <file>', "the key that encrypts jobs' secrets (default: SLUICE_HOME/encryption.key)")
    .option('--no-encryption-key-file', 'use no key file, as where only the data directory outlasts the process')
    .option('--allow-host <host[:port]>', 'let jobs contact this host; may be repeated', addHost)
    .option('--job-memory <MiB>', "the heap of each transformation's process (default: 1024)", parseMemory)
    .option('--tls-cert <file>', 'serve HTTPS with this certificate chain, in PEM')
    .option('--tls-key <file>', "the certificate's private key, in PEM")
    .addOption(
      new Option('--log-level <level>', 'the least severe lines to log')
        .choices(['info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .addHelpText('after', HELP);
  addKafkaOptions(command).action(serve);
}

function addHost(text: string, earlier: string[] = []): string[] {
  const rule = parseHostRule(text);
  if (!rule) throw new InvalidArgumentError(`A host is ${HOST_FORMS}.`);
  return [...earlier, rule];
}

function parseMemory(text: string): number {
  if (/^\d{2,6}$/.test(text) && Number(text) >= 64) return Number(text);
  throw new InvalidArgumentError('Give a whole number of MiB, at least 64.');
}

async function serve(options: ServeOptions): Promise<void> {
  const { data, host, port, domain: domains, access: accessFile, jobMemory, logLevel } = options;
  // Node would take it to mean every address.
  if (host === '') throw new Error('--host needs an address.');
  const dataFolder = path.resolve(data);
  // The folder holds logs and jobs' secrets, and DuckDB has no setting for the mode of the files that it makes.
  process.umask(0o077);
  const { keyInEnvironment } = await import('../../engine/workspace/secrets.ts');
  const key = keyInEnvironment(KEY_VARIABLES);
  if (key?.securityToken)
    throw new Error(`${KEY_VARIABLES}_TOKEN is set, but a service's root key cannot be temporary.`);
  if (key && !KEY_ID.test(key.id)) throw new Error(`${KEY_VARIABLES}_ID ${KEY_ID_FORM}.`);
  const tls = await readTls(options);
  const kafka = await kafkaSettingsOf(options);
  const [{ startService }, { default: pino }] = await Promise.all([import('../service/server.ts'), import('pino')]);
  const log = pino(
    {
      level: logLevel,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    // If the log's reader leaves, the service goes on.
    process.stderr.on('error', () => {}),
  );

  const hosts = servedHosts(options.allowHost ?? []);
  const service = await startService({
    dataFolder,
    kafka,
    host,
    port,
    key,
    accessFile,
    encryptionKeyFile: options.encryptionKeyFile,
    hosts,
    jobMemory,
    tls,
    domains,
    log,
  });
  const signalled = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  log.info({ url: service.url, host, dataFolder, keyId: service.key.id }, 'ready');
  console.log(service.url);

  log.info({ signal: await signalled }, 'stopping');
  await service.close();
  log.info('stopped');
}

async function readTls({ tlsCert, tlsKey }: ServeOptions) {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new Error('Give both --tls-cert and --tls-key, or neither.');
  return { cert: await readBytes(tlsCert), key: await readBytes(tlsKey) };
}
