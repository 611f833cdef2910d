import { createTRPCClient, createWSClient, wsLink } from '@trpc/client';
import { parse, stringify } from 'devalue';
import { WebSocket } from 'ws';
import type { Contract } from '../../app/studio/contract/index.ts';

/** Connects to the IDE server at `url`, whose fragment is the token, as the renderer does. */
export function connectToIde(url: string) {
  const { host, hash } = new URL(url);
  const client = createWSClient({
    url: `ws://${host}/contract`,
    WebSocket,
    connectionParams: { token: hash.slice(1) },
  });
  const transformer = { serialize: stringify, deserialize: parse };
  return { ide: createTRPCClient<Contract>({ links: [wsLink({ client, transformer })] }), close: () => client.close() };
}
