import type { Credential } from '../access/control.ts';
import { HIDDEN_VALUE, type JobDefinition, type WireAuth } from '../protocol/jobs.ts';
import { findSecrets, listJsonMembers } from './find-secrets.ts';

/** A message may quote only a piece of a value. Any piece of this length gives too much away. */
const PIECE = 6;

const isInWord = (text: string, at: number) => at > 0 && /^[a-z\d]{2}$/i.test(text.slice(at - 1, at + 1));

export function credentialOf({ roleArn, accessKeyId, accessKeySecret = '' }: WireAuth): Credential {
  if (accessKeyId) return { key: { id: accessKeyId, secret: accessKeySecret } };
  return roleArn ? { role: roleArn } : undefined;
}

function listSecrets(definition: JobDefinition): string[] {
  if (definition.type !== 'ETL') return [definition.configuration.destAccessKeySecret ?? ''].filter(Boolean);
  const { configuration } = definition;
  const { byParameter, literals } = findSecrets(configuration);
  const keys = [configuration, ...configuration.sinks].map(({ accessKeySecret = '' }) => accessKeySecret);
  return [...[...byParameter.values()].flat(), ...literals, ...keys].filter(Boolean);
}

/** As messages and JSON may write a value. */
function spellingsOf(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  return [secret, json, json.replaceAll('\\"', '"').replaceAll("'", "\\'")];
}

type Masker = (text: string) => string;

const maskers = new WeakMap<JobDefinition, Masker>();

/** Gives what takes a job's secrets out of a text, in time that grows with the text alone. */
export function maskerFor(definition: JobDefinition): Masker {
  const masker = maskers.get(definition) ?? newMasker(definition);
  maskers.set(definition, masker);
  return masker;
}

function newMasker(definition: JobDefinition): Masker {
  // Rules may take the members of a JSON value out one by one.
  const secrets = listSecrets(definition).flatMap((secret) => [
    secret,
    ...listJsonMembers(secret).map(([, member]) => member),
  ]);
  if (secrets.length === 0) return (text) => text;
  const pieces = new Set<string>();
  for (const secret of new Set(secrets.flatMap(spellingsOf))) {
    if (secret.length < PIECE) pieces.add(secret);
    for (let at = 0; at + PIECE <= secret.length; at++) pieces.add(secret.slice(at, at + PIECE));
  }

  /** Of the piece that begins there, or 0. A short value is looked for only as a word: its letters are all over. */
  const lengthAt = (text: string, at: number): number => {
    if (at + PIECE <= text.length && pieces.has(text.slice(at, at + PIECE))) return PIECE;
    for (let end = Math.min(at + PIECE - 1, text.length); end > at; end--)
      if (pieces.has(text.slice(at, end)) && !isInWord(text, at) && !isInWord(text, end)) return end - at;
    return 0;
  };
  return (text) => {
    let masked = '';
    let end = -1;
    for (let at = 0; at < text.length; at++) {
      const length = lengthAt(text, at);
      if (length === 0) continue;
      if (at > end) masked += text.slice(Math.max(end, 0), at) + HIDDEN_VALUE;
      end = Math.max(end, at + length);
    }
    return masked + text.slice(Math.max(end, 0));
  };
}
