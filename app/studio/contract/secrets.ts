import { z } from 'zod';
import { bindingOf, findConnection, LOCAL } from '../../../engine/workspace/connections.ts';
import { parseEndpoint } from '../../../engine/workspace/endpoint.ts';
import { keySchema, listSecrets, saveKey, saveSecret } from '../../../engine/workspace/secrets.ts';
import { procedure, router } from './base.ts';

const service = z.union([z.object({ endpoint: z.string() }), z.object({ connection: z.string() })]);
const entry = z.object({ name: z.string().min(1), service });

async function endpointOf(given: z.infer<typeof service>): Promise<string> {
  if ('connection' in given) return bindingOf(await findConnection(given.connection));
  return given.endpoint === LOCAL ? LOCAL : parseEndpoint(given.endpoint.trim());
}

/** Values go into the secret store, and nothing gives one back. */
export const secrets = router({
  list: procedure.query(listSecrets),
  saveSecret: procedure
    .input(entry.extend({ value: z.string() }))
    .mutation(async ({ input }) => saveSecret(input.name, await endpointOf(input.service), input.value)),
  saveKey: procedure
    .input(entry.extend({ key: keySchema }))
    .mutation(async ({ input }) => saveKey(input.name, await endpointOf(input.service), input.key)),
});
