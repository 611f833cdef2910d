import { bracket, captureEach, type GrokFamily, type GrokPattern, matchAny } from '../family.ts';

const captureAs = (patternName: string, suffixes: string): string[] =>
  captureEach(patternName, suffixes.replace(/\w+/g, 'nagios_$&'));
const captureColumns = (suffixes: string): string[] => captureAs('DATA', suffixes);
/** The last column takes the rest of the line. */
const captureRow = (suffixes: string, lastSuffix: string): string[] => [
  ...captureColumns(suffixes),
  ...captureAs('GREEDYDATA', lastSuffix),
];

type Entry = readonly [name: string, columns: readonly string[]];

/** An entry for services and one for hosts. `*` in `name` stands for either word; hosts have no service column. */
function pairEntries(name: string, columns: readonly string[], serviceWord = 'SERVICE'): [Entry, Entry] {
  return [
    [name.replace('*', serviceWord), columns],
    [name.replace('*', 'HOST'), columns.filter((column) => !column.endsWith(':nagios_service}'))],
  ];
}

const STATE = 'hostname service state';

const LOG_ENTRIES: readonly Entry[] = [
  ...pairEntries('CURRENT_*_STATE', captureRow(`${STATE} statetype statecode`, 'message')),
  ...pairEntries('*_NOTIFICATION', captureRow(`notifyname ${STATE} contact`, 'message')),
  ...pairEntries('*_ALERT', [
    ...captureColumns(`${STATE} statelevel`),
    ...captureAs('NUMBER', 'attempt'),
    ...captureAs('GREEDYDATA', 'message'),
  ]),
  ...pairEntries('*_FLAPPING_ALERT', captureRow(STATE, 'message')),
  ...pairEntries('*_DOWNTIME_ALERT', captureRow(STATE, 'comment')),
  ...pairEntries('PASSIVE_*_CHECK', captureRow(STATE, 'comment')),
  ...pairEntries('*_EVENT_HANDLER', captureColumns(`${STATE} statelevel event_handler_name`)),
  ['TIMEPERIOD_TRANSITION', captureColumns('service unknown1 unknown2')],
];

const SWITCHES = ['DISABLE', 'ENABLE'];
const CHECK_COMMANDS = SWITCHES.map((verb) =>
  pairEntries(`${verb}_*_CHECK`, captureColumns('hostname service'), 'SVC'),
);

/** In the order in which `NAGIOSLOGLINE` tries them, which decides the numbers of its groups. */
const COMMANDS: readonly Entry[] = [
  ...CHECK_COMMANDS.map(([service]) => service),
  ...CHECK_COMMANDS.map(([, host]) => host),
  ...pairEntries('PROCESS_*_CHECK_RESULT', captureRow(STATE, 'check_result')).reverse(),
  [
    'SCHEDULE_HOST_DOWNTIME',
    [
      ...captureColumns('hostname'),
      ...captureAs('NUMBER', 'start_time end_time fixed trigger_id duration'),
      ...captureEach('DATA', 'author comment'),
    ],
  ],
  ...['HOST_SVC', 'HOST', 'SVC'].flatMap((scope) =>
    SWITCHES.map(
      (verb): Entry => [
        `${verb}_${scope}_NOTIFICATIONS`,
        scope === 'SVC' ? captureRow('hostname', 'service') : captureAs('GREEDYDATA', 'hostname'),
      ],
    ),
  ),
];

type NamedPattern = readonly [name: string, GrokPattern];

const toLabel = (type: string): string => type.replaceAll('_', ' ');
const matchEntry = (type: string, columns: readonly string[]): string =>
  `%{NAGIOS_TYPE_${type}:nagios_type}: ${columns.join(';')}`;

const KEYWORDS: readonly NamedPattern[] = [
  ...[...LOG_ENTRIES.map(([type]) => type), 'EXTERNAL_COMMAND'].map(
    (type): NamedPattern => [`NAGIOS_TYPE_${type}`, [`The words ${toLabel(type)}`, toLabel(type)]],
  ),
  ...[...COMMANDS.map(([command]) => command), 'SCHEDULE_SERVICE_DOWNTIME'].map(
    (command): NamedPattern => [`NAGIOS_EC_${command}`, [`The command name ${command}`, command]],
  ),
];

const MESSAGES: readonly NamedPattern[] = [
  ['NAGIOS_WARNING', ['A warning', String.raw`Warning:\s*%{GREEDYDATA:nagios_message}`]],
  ...LOG_ENTRIES.map(
    ([type, columns]): NamedPattern => [
      `NAGIOS_${type}`,
      [`An entry of type ${toLabel(type)}`, matchEntry(type, columns)],
    ],
  ),
  ...COMMANDS.map(
    ([command, columns]): NamedPattern => [
      `NAGIOS_EC_LINE_${command}`,
      [
        `The external command ${command}, with its arguments`,
        matchEntry('EXTERNAL_COMMAND', [`%{NAGIOS_EC_${command}:nagios_command}`, ...columns]),
      ],
    ],
  ),
];

export const NAGIOS: GrokFamily = {
  NAGIOSTIME: ['A Unix timestamp in brackets', bracket('%{NUMBER:nagios_epoch}')],
  ...Object.fromEntries([...KEYWORDS, ...MESSAGES]),
  NAGIOSLOGLINE: [
    'A Nagios line with any of these entries',
    `%{NAGIOSTIME} (?:${matchAny(MESSAGES.map(([name]) => name))})`,
  ],
};
