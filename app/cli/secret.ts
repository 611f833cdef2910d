import { type Command, Option } from 'commander';
import type { ConnectionOptions } from './connection-options.ts';

export interface SecretOptions extends ConnectionOptions {
  readonly key?: boolean;
  readonly token?: boolean;
  readonly json?: boolean;
}

const EXAMPLES = `
A value is asked for, or read from standard input: it never goes on a command line. It is saved for one service.
For a secret that is the service that runs the job, and for a key pair the service that the key opens.

Examples:
  sluice secret set db --to production                 for { secret: db }
  sluice secret set db --to production < password.txt
  sluice secret key partner --endpoint cn-chengdu.log.aliyuncs.com       for auth: { key: partner }
  sluice secret remove partner --key --endpoint cn-chengdu.log.aliyuncs.com`;

const load = () => import('./secret-store.ts');

export function addSecretCommand(program: Command): void {
  const secret = program
    .command('secret')
    .description('save the secrets and key pairs that job.yml names')
    .addHelpText('after', EXAMPLES);
  const add = (name: string, description: string) =>
    secret
      .command(name)
      .description(description)
      .argument('<name>')
      .option('--to <connection>', 'the saved connection that it is for (default: Local)')
      .addOption(new Option('--endpoint <url>', 'the service that it is for').conflicts('to'))
      .addHelpText('after', EXAMPLES);
  add('set', 'save a secret').action(async (name: string, options: SecretOptions) =>
    (await load()).setSecret(name, options),
  );
  add('key', 'save a key pair; standard input has its id and its secret, a line each')
    .option('--token', 'for temporary (STS) credentials: a third line has the security token')
    .action(async (name: string, options: SecretOptions) => (await load()).setKey(name, options));
  add('remove', 'remove a secret')
    .option('--key', 'remove a key pair instead')
    .action(async (name: string, options: SecretOptions) => (await load()).remove(name, options));
  secret
    .command('list')
    .description('list their names, and the services that they are for')
    .option('--json', 'print an array')
    .action(async (options: SecretOptions) => (await load()).list(options));
}
