import { UserError } from '@platformatic/kafka';
import { StoreError } from '../errors.ts';
import { isAnswer, isUnreachable, rootOf } from './client/failures.ts';
import { addressOf, type KafkaSettings } from './settings.ts';

function adviceFor(cause: unknown, { brokers, tls, sasl }: KafkaSettings, hasAnswered: boolean): string | undefined {
  if (isAnswer(cause, 'ILLEGAL_SASL_STATE')) return 'That port may not use SASL: try without --kafka-sasl.';
  if (rootOf(cause) instanceof UserError && !tls) return 'Add --kafka-tls.';
  if (!isUnreachable(cause)) return undefined;
  const { syscall } = rootOf(cause) as NodeJS.ErrnoException;
  const isClosed = syscall === 'connect' || syscall === 'getaddrinfo';
  if (isClosed && hasAnswered)
    return `Kafka answered at ${brokers.map(addressOf).join(', ')}, but each broker must also be reachable at the address in its advertised.listeners.`;
  if (isClosed) return 'Check that a broker is running there.';
  const options = [tls ? 'uses TLS' : 'needs --kafka-tls', ...(sasl ? [] : ['needs --kafka-sasl'])];
  return `Check that this is a broker's port for clients, and whether it ${options.join(' or ')}.`;
}

/** A broker hangs up on a client with the wrong settings and gives no reason, so a failed start says what to check. */
export function withAdvice(error: unknown, settings: KafkaSettings, hasAnswered: boolean): unknown {
  if (!(error instanceof StoreError)) return error;
  const advice = adviceFor(error.cause, settings, hasAnswered);
  return advice ? new StoreError(error.code, `${error.message} ${advice}`, { cause: error.cause }) : error;
}
