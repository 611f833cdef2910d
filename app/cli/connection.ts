import { type Command, Option } from 'commander';
import { KEY_VARIABLES } from './connection-options.ts';

const EXAMPLES = `
The key is taken from ${KEY_VARIABLES}_ID and ${KEY_VARIABLES}_SECRET, and saved for that endpoint alone.
Temporary (STS) credentials also need ${KEY_VARIABLES}_TOKEN. With --profile, no key is saved.

Examples:
  export ${KEY_VARIABLES}_ID=... ${KEY_VARIABLES}_SECRET=...
  sluice connection add staging --endpoint https://logs.example.com:8443
  sluice connection add production --region cn-hangzhou
  sluice connection add operations --profile default
  sluice query web/access --to staging`;

interface AddOptions {
  readonly endpoint?: string;
  readonly region?: string;
  readonly profile?: string;
  readonly key: boolean;
}

const loadConnections = () => import('../../engine/workspace/connections.ts');

async function add(name: string, options: AddOptions): Promise<void> {
  const { endpoint, region, profile } = options;
  if ((endpoint ?? region ?? profile) === undefined)
    throw new Error('Say where the connection goes, with --endpoint, --region or --profile.');
  const savesKey = options.key && profile === undefined;
  const { keyInEnvironment } = await import('../../engine/workspace/secrets.ts');
  const key = savesKey ? keyInEnvironment(KEY_VARIABLES) : undefined;
  if (savesKey && !key)
    throw new Error(`Put the key in ${KEY_VARIABLES}_ID and ${KEY_VARIABLES}_SECRET, or add --profile or --no-key.`);
  await (await loadConnections()).addConnection({ name, key, endpoint, region, profile });
  console.error(`Added ${name}.`);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const connections = await (await loadConnections()).listConnections();
  const { table } = await import('./query-table.ts');
  const rows = connections.map((one) => [
    one.name,
    one.kind,
    ...('endpoint' in one ? [one.endpoint, one.profile ?? ''] : ['', '']),
  ]);
  console.log(json ? JSON.stringify(connections) : table(['name', 'kind', 'endpoint', 'profile'], rows));
}

async function remove(name: string): Promise<void> {
  await (await loadConnections()).removeConnection(name);
  console.error(`Removed ${name}.`);
}

export function addConnectionCommand(program: Command): void {
  const connection = program
    .command('connection')
    .description('add, list and remove connections to services')
    .addHelpText('after', EXAMPLES);
  connection
    .command('add')
    .description('save a connection and its key')
    .argument('<name>')
    .option('--endpoint <url>', 'a Sluice service, or any Alibaba Cloud endpoint')
    .addOption(new Option('--region <id>', 'an Alibaba Cloud region, such as cn-hangzhou').conflicts('endpoint'))
    .option('--profile <name>', 'take the key, and by default the region, from this profile of the aliyun command')
    .option('--no-key', 'save no key; it is read from SLUICE_KEY_<NAME>_ID, _SECRET and _ENDPOINT at each use')
    .addHelpText('after', EXAMPLES)
    .action(add);
  connection.command('list').description('list the connections').option('--json', 'print an array').action(list);
  connection.command('remove').description('remove a connection and its key').argument('<name>').action(remove);
}
