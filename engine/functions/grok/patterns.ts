import type { GrokFamily } from './family.ts';
import { GENERAL } from './general.ts';
import { AWS } from './products/aws.ts';
import { BACULA } from './products/bacula.ts';
import { BRO } from './products/bro.ts';
import { CISCO } from './products/cisco.ts';
import { EXIM } from './products/exim.ts';
import { HAPROXY } from './products/haproxy.ts';
import { JAVA } from './products/java.ts';
import { JUNIPER } from './products/juniper.ts';
import { MCOLLECTIVE } from './products/mcollective.ts';
import { MONGODB } from './products/mongodb.ts';
import { NAGIOS } from './products/nagios.ts';
import { POSTGRESQL } from './products/postgresql.ts';
import { RAILS } from './products/rails.ts';
import { REDIS } from './products/redis.ts';
import { RUBY } from './products/ruby.ts';
import { SHOREWALL } from './products/shorewall.ts';
import { SYSLOG } from './products/syslog.ts';

/** The built-in patterns, by the title of their section in the reference. */
export const GROK_FAMILIES: Readonly<Record<string, GrokFamily>> = {
  General: GENERAL,
  AWS,
  Bacula: BACULA,
  'Bro (Zeek)': BRO,
  'Cisco ASA': CISCO,
  Exim: EXIM,
  HAProxy: HAPROXY,
  Java: JAVA,
  Juniper: JUNIPER,
  MCollective: MCOLLECTIVE,
  MongoDB: MONGODB,
  Nagios: NAGIOS,
  PostgreSQL: POSTGRESQL,
  Rails: RAILS,
  Redis: REDIS,
  Ruby: RUBY,
  Shorewall: SHOREWALL,
  Syslog: SYSLOG,
};

export const GROK_PATTERNS: GrokFamily = Object.assign({}, ...Object.values(GROK_FAMILIES));
