import { captureEach, type GrokFamily, parenthesize } from '../family.ts';

const SIDES = ['src', 'dst'];

/** Matches `key=value`, and captures the value under the key's name unless `fieldName` is given. */
const capturePair = (patternName: string, key: string, fieldName = key): string =>
  `${key}=%{${patternName}:${fieldName}}`;

const captureFlow = (prefix = ''): string =>
  SIDES.map((side) => `%{IP:${prefix}${side}_ip}/%{INT:${prefix}${side}_port}`).join('->');

const EVENT = '%{RT_FLOW_EVENT:event}:';
const SERVICE_FLOW = `${captureFlow()} %{DATA:service}`;
const POLICY = captureEach('DATA', 'policy_name from_zone to_zone').join(' ');
const SESSION = [
  SERVICE_FLOW,
  captureFlow('nat_'),
  ...SIDES.map((side) => `%{DATA:${side}_nat_rule_name}`),
  '%{INT:protocol_id}',
  POLICY,
  '%{INT:session_id}',
].join(' ');
const TRAFFIC = captureEach('DATA', 'sent received')
  .map((byteCount) => String.raw`\d+${parenthesize(byteCount)}`)
  .join(' ');

export const JUNIPER: GrokFamily = {
  NETSCREENSESSIONLOG: [
    "A NetScreen firewall's session line",
    [
      '%{SYSLOGTIMESTAMP:date} %{IPORHOST:device} %{IPORHOST}: NetScreen',
      `${capturePair('WORD', 'device_id')}%{DATA}:`,
      capturePair('QUOTEDSTRING', 'start_time'),
      ...['duration', 'policy_id'].map((key) => capturePair('INT', key)),
      capturePair('DATA', 'service'),
      capturePair('INT', 'proto'),
      ...SIDES.map((side) => capturePair('WORD', `${side} zone`, `${side}_zone`)),
      capturePair('WORD', 'action'),
      ...['sent', 'rcvd'].map((key) => capturePair('INT', key)),
      ...SIDES.map((side) => capturePair('IPORHOST', side, `${side}_ip`)),
      ...SIDES.map((side) => capturePair('INT', `${side}_port`)),
      ...SIDES.flatMap((side) => [
        capturePair('IPORHOST', `${side}-xlated ip`, `${side}_xlated_ip`),
        capturePair('INT', 'port', `${side}_xlated_port`),
      ]),
      capturePair('INT', 'session_id'),
      capturePair('GREEDYDATA', 'reason'),
    ].join(' '),
  ],
  RT_FLOW_EVENT: ['The type of a Junos session event', '(RT_FLOW_SESSION_(?:CLOSE|CREATE|DENY))'],
  // The vendor's field names here have hyphens, which a group name cannot have. These have underscores.
  RT_FLOW1: [
    'Junos closed a session',
    `${EVENT} %{GREEDYDATA:close_reason}: ${SESSION} ${TRAFFIC} %{INT:elapsed_time} .*`,
  ],
  RT_FLOW2: ['Junos created a session', `${EVENT} session created ${SESSION} .*`],
  RT_FLOW3: [
    'Junos denied a session',
    `${EVENT} session denied ${SERVICE_FLOW} %{INT:protocol_id}${parenthesize(String.raw`\d`)} ${POLICY} .*`,
  ],
};
