import {
  addConnection,
  listConnections,
  newConnectionSchema,
  removeConnection,
} from '../../../engine/workspace/connections.ts';
import { inConnection } from '../stores/places.ts';
import { procedure, router } from './base.ts';

/** A procedure that reaches a service, through `ctx.client`. The first one for Local starts it. */
export const clientProcedure = procedure
  .input(inConnection)
  .use(async ({ ctx, input, next }) => next({ ctx: { client: await ctx.clients.open(input.connection) } }));

/** A key goes in by `add`, and nothing gives it back. Only `test` contacts the service. */
export const connections = router({
  list: procedure.query(listConnections),
  add: procedure.input(newConnectionSchema).mutation(({ input }) => addConnection(input)),
  remove: procedure.input(inConnection).mutation(({ input }) => removeConnection(input.connection)),
  test: clientProcedure.query(async ({ ctx }) => {
    const started = performance.now();
    return { projects: (await ctx.client.listProjects()).length, milliseconds: performance.now() - started };
  }),
});
