import { bracket, type GrokFamily } from '../family.ts';

const LEVELS = ['DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];

/** What Ruby's `Logger` writes after the initial of the level. */
export const LOGGER_HEADER = `, ${bracket('%{TIMESTAMP_ISO8601:timestamp} #%{POSINT:pid}')}`;

export const RUBY: GrokFamily = {
  RUBY_LOGLEVEL: ["A level of Ruby's Logger", LEVELS.join('|')],
  RUBY_LOGGER: [
    "A line of Ruby's Logger",
    `[${LEVELS.map((level) => level[0]).join('')}]${LOGGER_HEADER} *%{RUBY_LOGLEVEL:loglevel} -- +%{DATA:progname}: %{GREEDYDATA:message}`,
  ],
};
