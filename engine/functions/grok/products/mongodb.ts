import { bracket, captureEach, type GrokFamily } from '../family.ts';

const r = String.raw;
const MESSAGE = '%{GREEDYDATA:message}';
const COUNTERS = captureEach('NONNEGINT', 'ntoreturn ntoskip nscanned').map((counter) => `%{WORD}:${counter}`);

export const MONGODB: GrokFamily = {
  MONGO_LOG: ['A line of MongoDB 2', `%{SYSLOGTIMESTAMP:timestamp} ${bracket('%{WORD:component}')} ${MESSAGE}`],
  MONGO_QUERY: ['The document of a query, if ntoreturn follows it', r`\{ .* \}(?= ntoreturn:)`],
  MONGO_WORDDASH: ['A word that may contain hyphens', r`\b[-\w]+\b`],
  MONGO_SLOWQUERY: [
    'A slow query of MongoDB 2',
    [
      '%{WORD}',
      captureEach('MONGO_WORDDASH', 'database collection').join('[.]'),
      '%{WORD}: %{MONGO_QUERY:query}',
      `${COUNTERS.join(' ')}.*nreturned:%{NONNEGINT:nreturned}.{2,}`,
      '(?P<duration>[0-9]+)ms',
    ].join(' '),
  ],
  MONGO3_SEVERITY: ['The one-letter severity of MongoDB 3', r`\w`],
  MONGO3_COMPONENT: ['A component of MongoDB 3, or a hyphen', '-|%{WORD}'],
  MONGO3_LOG: [
    'A line of MongoDB 3',
    [
      '%{TIMESTAMP_ISO8601:timestamp}',
      '%{MONGO3_SEVERITY:severity}',
      r`%{MONGO3_COMPONENT:component}\s*(?:${bracket('%{DATA:context}')})?`,
      MESSAGE,
    ].join(' '),
  ],
};
