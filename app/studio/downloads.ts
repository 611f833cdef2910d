import { randomUUID } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import type { FastifyInstance } from 'fastify';
import type { ExportPiece, ExportRequest } from '../../engine/preview/export/types.ts';
import type { PreviewHost } from './preview/host.ts';

/** The page asks for the file at once. */
const TICKET_MILLISECONDS = 30_000;

const MEDIA_TYPES = { csv: 'text/csv; charset=utf-8', jsonl: 'application/jsonl; charset=utf-8' };

interface Offer {
  readonly headers: Record<string, string>;
  read(): Promise<ExportPiece | undefined>;
  /** With the number of events written, or undefined if the download was not taken or was cancelled. */
  succeed(events: number | undefined): void;
  fail(error: unknown): void;
}

/**
 * Hands exports to the browser's own downloads, which stream to disk. A download can carry no header, so its
 * address is a ticket: given over the contract, good for one request, and soon void.
 */
export class Downloads {
  readonly #offers = new Map<string, Offer>();
  readonly #endings = new Map<string, Promise<number | undefined>>();

  /** Offers nothing if the export would be partial or outdated, and `acceptsPart` is false. */
  async offer(child: PreviewHost['child'], request: ExportRequest, acceptsPart: boolean) {
    const ticket = randomUUID();
    const plan = await child.openExport(ticket, request);
    const close = (): void => void child.closeExport(ticket).catch(() => {});
    if ((!plan.isWhole || plan.isOutdated) && !acceptsPart) return void close();
    const ending = new Promise<number | undefined>((succeed, fail) => {
      const headers = {
        'content-type': MEDIA_TYPES[request.format],
        'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(plan.fileName)}`,
        'cache-control': 'no-store',
      };
      this.#offers.set(ticket, { headers, read: () => child.readExport(ticket), succeed, fail });
    });
    this.#endings.set(ticket, ending);
    ending.then(close, close);
    setTimeout(() => {
      this.#take(ticket)?.succeed(undefined);
      this.#endings.delete(ticket);
    }, TICKET_MILLISECONDS).unref();
    return { ...plan, ticket };
  }

  /** Ask as soon as the download is begun. Rejects if the export fails. */
  async ending(ticket: string): Promise<number | undefined> {
    return this.#endings.get(ticket);
  }

  addRoute(server: FastifyInstance): void {
    server.get<{ Params: { ticket: string } }>('/exports/:ticket', { exposeHeadRoute: false }, (request, reply) => {
      const offer = this.#take(request.params.ticket);
      if (!offer) return reply.code(404).send({ message: 'This export has been fetched, or has expired.' });
      const { raw } = reply.headers(offer.headers).hijack();
      for (const [name, value = ''] of Object.entries(reply.getHeaders())) raw.setHeader(name, value);
      raw.flushHeaders();
      let events = 0;
      async function* texts(): AsyncGenerator<string> {
        for (let piece = await offer?.read(); piece && !raw.destroyed; piece = await offer?.read()) {
          events = piece.events;
          yield piece.text;
        }
      }
      // A fault breaks the connection, so that the browser never keeps a short file as a whole one.
      pipeline(texts, raw).then(
        () => offer.succeed(events),
        (error: NodeJS.ErrnoException) =>
          error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? offer.succeed(undefined) : offer.fail(error),
      );
    });
  }

  #take(ticket: string): Offer | undefined {
    const offer = this.#offers.get(ticket);
    this.#offers.delete(ticket);
    return offer;
  }
}
