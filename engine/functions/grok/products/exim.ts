import { bracket, type GrokFamily, parenthesize } from '../family.ts';

const matchItem = (key: string, value: string): string => `(${key}=${value})`;
const matchBase62 = (length: number): string => `[a-zA-Z0-9]{${length}}`;

const ROUTINE_MESSAGES = [
  'Message is frozen',
  '(End|Start) queue run',
  ...[
    'Warning:',
    'retry time not reached',
    'no (host name|IP address) found for (host|IP address)',
    'unexpected disconnection while reading SMTP command',
    'no immediate delivery:',
  ].map((text) => ` ${text} `),
  'another process is handling this message',
];

export const EXIM: GrokFamily = {
  EXIM_MSGID: ['A message ID', [6, 6, 2].map(matchBase62).join('-')],
  EXIM_FLAGS: ['An arrival or delivery flag, such as <= or =>', String.raw`([<=]=|\*\*|[*=>-]>)`],
  EXIM_DATE: [
    'A date and a time, as fields',
    `${['YEAR:exim_year', 'MONTHNUM:exim_month', 'MONTHDAY:exim_day'].map((part) => `%{${part}}`).join('-')} %{TIME:exim_time}`,
  ],
  EXIM_PID: ['A process ID in brackets', bracket('%{POSINT}')],
  EXIM_QT: ['A queue time such as 1h5m', `(${Array.from('ywdhms', (unit) => String.raw`(\d+${unit})?`).join('')})`],
  EXIM_EXCLUDE_TERMS: ['A routine message that is usually dropped', `(${ROUTINE_MESSAGES.join('|')})`],
  EXIM_REMOTE_HOST: [
    'The H= item: the remote host',
    matchItem(
      'H',
      `(%{NOTSPACE:remote_hostname} )?(${parenthesize('%{NOTSPACE:remote_heloname}')} )?${bracket('%{IP:remote_host}')}`,
    ),
  ],
  EXIM_INTERFACE: [
    'The I= item: the local address and port',
    matchItem('I', `${bracket('%{IP:exim_interface}')}(:%{NUMBER:exim_interface_port})`),
  ],
  EXIM_PROTOCOL: ['The P= item: the protocol', matchItem('P', '%{NOTSPACE:protocol}')],
  EXIM_MSG_SIZE: ["The S= item: the message's size", matchItem('S', '%{NUMBER:exim_msg_size}')],
  EXIM_HEADER_ID: ['The id= item: the Message-ID header', matchItem('id', '%{NOTSPACE:exim_header_id}')],
  EXIM_SUBJECT: ['The T= item: the subject', matchItem('T', '%{QUOTEDSTRING:exim_subject}')],
};
