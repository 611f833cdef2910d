import { bracket, type GrokFamily } from '../family.ts';

export const REDIS: GrokFamily = {
  REDISTIMESTAMP: ['Such as 06 May 07:08:09.123', '%{MONTHDAY} %{MONTH} %{TIME}'],
  REDISLOG: ['The start of a notice of Redis 2', `${bracket('%{POSINT:pid}')} %{REDISTIMESTAMP:timestamp} [*]`],
};
