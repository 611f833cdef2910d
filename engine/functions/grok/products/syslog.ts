import { allowHyphen, bracket, type GrokFamily, parenthesize } from '../family.ts';

const MESSAGE = '%{GREEDYDATA:message}';

export const SYSLOG: GrokFamily = {
  SYSLOGBASE2: [
    'A syslog header with either kind of timestamp and an optional program',
    [
      '(?:%{SYSLOGTIMESTAMP:timestamp}|%{TIMESTAMP_ISO8601:timestamp8601})',
      '(?: %{SYSLOGFACILITY})?',
      ' %{IPORHOST:logsource}+',
      '(?: %{SYSLOGPROG}:)?',
    ].join(''),
  ],
  SYSLOGLINE: ['A traditional syslog line', `%{SYSLOGBASE2} ${MESSAGE}`],
  SYSLOGPAMSESSION: [
    'A PAM session was opened or closed',
    [
      `%{SYSLOGBASE} (?=${MESSAGE})`,
      `%{WORD:pam_module}${parenthesize('%{DATA:pam_caller}')}:`,
      ' session %{WORD:pam_session_state}',
      ' for user %{USERNAME:username}',
      '(?: by %{GREEDYDATA:pam_by})?',
    ].join(''),
  ],
  CRON_ACTION: ['An action of cron, such as CMD', '[ A-Z]+'],
  CRONLOG: [
    'A line of cron',
    ['%{SYSLOGBASE}', parenthesize('%{USERNAME:user}'), '%{CRON_ACTION:action}', parenthesize('%{DATA:message}')].join(
      ' ',
    ),
  ],
  SYSLOG5424PRINTASCII: ['Printable ASCII without spaces', String.raw`[\x21-\x7e]+`],
  SYSLOG5424PRI: ['The priority of an RFC 5424 line', '<%{NONNEGINT:syslog5424_pri}>'],
  SYSLOG5424SD: ['The structured data of an RFC 5424 line', `${bracket('.*?')}+`],
  SYSLOG5424BASE: [
    'The header of an RFC 5424 line',
    [
      '%{SYSLOG5424PRI}%{NONNEGINT:syslog5424_ver}',
      ...['%{TIMESTAMP_ISO8601:syslog5424_ts}', '%{HOSTNAME:syslog5424_host}'].map(allowHyphen),
      ...['app', 'proc', 'msgid'].map((part) => `(-|%{SYSLOG5424PRINTASCII:syslog5424_${part}})`),
      `${allowHyphen('%{SYSLOG5424SD:syslog5424_sd}')}?`,
    ].join(' +'),
  ],
  SYSLOG5424LINE: ['An RFC 5424 line', '%{SYSLOG5424BASE} +%{GREEDYDATA:syslog5424_msg}'],
};
