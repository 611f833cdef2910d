import type { GrokFamily } from '../family.ts';
import { LOGGER_HEADER } from './ruby.ts';

export const MCOLLECTIVE: GrokFamily = {
  MCOLLECTIVE: ['The start of an MCollective line', String.raw`.${LOGGER_HEADER}\s*%{LOGLEVEL:event_level}`],
  MCOLLECTIVEAUDIT: ['The start of an MCollective audit line', '%{TIMESTAMP_ISO8601:timestamp}:'],
};
