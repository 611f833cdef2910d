import { bracket, type GrokFamily, parenthesize } from '../family.ts';

const r = String.raw;

// `side` is the prefix of an endpoint's fields, such as `src` or `err_dst`.
const captureIp = (side: string): string => `%{IP:${side}_ip}`;
const captureSocket = (side: string): string => `${captureIp(side)}/%{INT:${side}_port}`;
const captureInterface = (side: string): string => `%{DATA:${side}_interface}`;
const captureInterfaceSocket = (side: string): string => `${captureInterface(side)}:${captureSocket(side)}`;
const captureUser = (side: string): string => `(${parenthesize(`%{DATA:${side}_fwuser}`)})?`;
const captureOptionalPort = (side: string): string => `(/%{INT:${side}_port})?`;
const captureSocketUser = (side: string): string => captureSocket(side) + captureUser(side);
const captureIcmpHost = (side: string): string => `${captureInterface(side)}:${captureIp(side)}${captureUser(side)}`;
const captureNamedHost = (side: string): string =>
  `${captureInterface(side)}:%{DATA:${side}_ip}${captureOptionalPort(side)}${captureUser(side)}`;
const captureAclSocket = (side: string): string =>
  `${captureInterface(side)}/${captureIp(side)}${parenthesize(`%{INT:${side}_port}`)}`;
const captureMappedSocket = (side: string): string =>
  `${captureInterfaceSocket(side)}( ${parenthesize(captureSocket(`${side}_mapped`))})?${captureUser(side)}`;
const captureIcmpType = (prefix = ''): string =>
  parenthesize(`type %{INT:${prefix}icmp_type}, code %{INT:${prefix}icmp_code}`);
const captureRate = (label: string, suffix: string): string =>
  `Current ${label} rate is %{INT:drop_rate_current_${suffix}} per second, max configured rate is %{INT:drop_rate_max_${suffix}}`;
const captureNatStatus = (side: string): string => r`end\s*%{DATA:is_${side}_natted}\s*behind a NAT device`;

type EndpointBuilder = (side: string) => string;
const captureFromTo = (source: EndpointBuilder, destination = source): string =>
  `from ${source('src')} to ${destination('dst')}`;
const captureSrcDst = (endpoint: EndpointBuilder, prefix = ''): string =>
  `src ${endpoint(`${prefix}src`)} dst ${endpoint(`${prefix}dst`)}`;

const matchFailover = (text: string): string => `${parenthesize('(?:Secondary|Primary)')} ${text}`;

const ACTION = '%{CISCO_ACTION:action}';
const DIRECTION = '%{CISCO_DIRECTION:direction}';
const PROTOCOL = '%{WORD:protocol}';
const REASON = '%{CISCO_REASON:reason}';
const FAILOVER_INTERFACE = '[iI]nterface %{GREEDYDATA:interface_name}';
const SWITCH_REASON = '- %{GREEDYDATA:switch_reason}';
const LAST_INTERFACE = 'on interface %{GREEDYDATA:interface}';
const HASH_CODES = bracket('%{DATA:hashcode1}, %{DATA:hashcode2}');
const ACL_START = `access-list %{NOTSPACE:policy_id} ${ACTION} ${PROTOCOL}`;
const ACL_END = `hit-cnt %{INT:hit_count} %{CISCO_INTERVAL:interval} ${HASH_CODES}`;
const CONNECTION_START = `${ACTION}(?: ${DIRECTION})? ${PROTOCOL} connection`;
const CONNECTION_USER = `( ${parenthesize('%{DATA:user}')})?`;
const VPN_USER = parenthesize('user= %{DATA:user}');

const ACTIONS = [
  ...['Built', 'Teardown', 'created', 'deleted', 'requested', 'permitted', 'est-allowed'],
  ...['Den(?:y|ied)', 'denied(?: by ACL)??', 'discarded', 'Dropping'],
];
const REASONS = [
  'DNS (?:Query|Response)',
  'Duplicate TCP SYN',
  'Failed to locate egress interface',
  'Invalid transport field',
  'No matching connection',
  r`(?:%{WORD}\s*)*`,
];

export const CISCO: GrokFamily = {
  CISCOTIMESTAMP: [
    'Such as May  6 2024 07:08:09, with or without the year',
    '%{MONTH} +%{MONTHDAY} (?:%{YEAR} )?%{TIME}',
  ],
  CISCOTAG: ['Such as ASA-6-302013', '[0-9A-Z]+-%{INT}-[0-9A-Z_]+'],
  CISCO_TAGGED_SYSLOG: [
    "A syslog line's header, up to the message tag",
    [
      '^<%{POSINT:syslog_pri}>',
      '%{CISCOTIMESTAMP:timestamp}',
      '( %{IPORHOST:sysloghost})?',
      ' ?: [%]%{CISCOTAG:ciscotag}:',
    ].join(''),
  ],
  CISCO_ACTION: ['An action such as Built or Deny', ACTIONS.join('|')],
  CISCO_REASON: ['A known reason, or any words', REASONS.join('|')],
  CISCO_DIRECTION: ['Inbound or outbound', '(?:[iI]n|[oO]ut)bound'],
  CISCO_INTERVAL: ['The period of a hit count', '%{INT}-second interval|first hit'],
  CISCO_XLATE_TYPE: ['The kind of address translation', 'dynamic|static'],

  CISCOFW104001: ['Failover: the unit becomes active', matchFailover(`Switching to ACTIVE ${SWITCH_REASON}`)],
  CISCOFW104002: ['Failover: the unit becomes standby', matchFailover(`Switching to STANDBY ${SWITCH_REASON}`)],
  CISCOFW104003: ['Failover: the unit failed', matchFailover('Switching to FAILED[.]')],
  CISCOFW104004: ['Failover: the unit recovered', matchFailover('Switching to OK[.]')],
  CISCOFW105003: ['Failover: monitoring is waiting', matchFailover(`Monitoring on ${FAILOVER_INTERFACE} waiting`)],
  CISCOFW105004: ['Failover: monitoring is normal', matchFailover(`Monitoring on ${FAILOVER_INTERFACE} normal`)],
  CISCOFW105005: [
    'Failover: the peer is unreachable',
    matchFailover(`Lost Failover communications with mate on ${FAILOVER_INTERFACE}`),
  ],
  CISCOFW105008: ['Failover: an interface test began', matchFailover(`Testing ${FAILOVER_INTERFACE}`)],
  CISCOFW105009: [
    'Failover: an interface test ended',
    matchFailover(`Testing on ${FAILOVER_INTERFACE} (?:Fail|Pass)ed`),
  ],

  CISCOFW106001: [
    'A TCP connection was denied',
    `${DIRECTION} ${PROTOCOL} connection ${ACTION} ${captureFromTo(captureSocket)} flags %{GREEDYDATA:tcp_flags} ${LAST_INTERFACE}`,
  ],
  CISCOFW106006_106007_106010: [
    'An inbound packet was denied',
    [
      `${ACTION} ${DIRECTION} ${PROTOCOL}`,
      `(?:src|from) ${captureSocketUser('src')}`,
      `(?:dst|to) ${captureSocketUser('dst')}`,
      `(?:on interface %{DATA:interface}|due to ${REASON})`,
    ].join(' '),
  ],
  CISCOFW106014: [
    'An inbound ICMP packet was denied',
    `${ACTION} ${DIRECTION} ${PROTOCOL} ${captureSrcDst(captureIcmpHost)} ${captureIcmpType()}`,
  ],
  CISCOFW106015: [
    'A TCP packet with no connection was denied',
    `${ACTION} ${PROTOCOL} ${parenthesize('%{DATA:policy_id}')} ${captureFromTo(captureSocket)} flags %{DATA:tcp_flags}  ${LAST_INTERFACE}`,
  ],
  CISCOFW106021: [
    'A reverse path check failed',
    `${ACTION} ${PROTOCOL} reverse path check ${captureFromTo(captureIp)} ${LAST_INTERFACE}`,
  ],
  CISCOFW106023: [
    'An access group denied a packet',
    [
      `${ACTION}( protocol)? ${PROTOCOL}`,
      `${captureSrcDst(captureNamedHost)}( ${captureIcmpType()})?`,
      `by access-group "?%{DATA:policy_id}"? ${HASH_CODES}`,
    ].join(' '),
  ],
  CISCOFW106100_2_3: [
    "An access list matched a user's packet",
    `${ACL_START} for user '%{DATA:src_fwuser}' ${['src', 'dst'].map(captureAclSocket).join(' -> ')} ${ACL_END}`,
  ],
  // As in the cloud, the user of either side is captured as src_fwuser.
  CISCOFW106100: [
    'An access list matched a packet',
    `${ACL_START} ${['src', 'dst'].map((side) => captureAclSocket(side) + captureUser('src')).join(' -> ')} ${ACL_END}`,
  ],
  CISCOFW110002: [
    'No egress interface was found',
    `${REASON} for ${PROTOCOL} ${captureFromTo(captureInterfaceSocket, captureSocket)}`,
  ],
  CISCOFW302010: [
    'The count of connections',
    ['%{INT:connection_count} in use', '%{INT:connection_count_max} most used'].join(', '),
  ],
  CISCOFW302013_302014_302015_302016: [
    'A TCP or UDP connection was opened or closed',
    [
      `${CONNECTION_START} %{INT:connection_id} for ${['src', 'dst'].map(captureMappedSocket).join(' to ')}`,
      '( duration %{TIME:duration} bytes %{INT:bytes})?',
      `(?: ${REASON})?`,
      CONNECTION_USER,
    ].join(''),
  ],
  CISCOFW302020_302021: [
    'An ICMP connection was opened or closed',
    [
      `${CONNECTION_START} for`,
      `faddr ${captureIp('dst')}/%{INT:icmp_seq_num}(?:${parenthesize('%{DATA:fwuser}')})?`,
      `gaddr ${captureIp('src_xlated')}/%{INT:icmp_code_xlated}`,
      `laddr ${captureIp('src')}/%{INT:icmp_code}${CONNECTION_USER}`,
    ].join(' '),
  ],
  CISCOFW305011: [
    'An address translation was created',
    [
      `${ACTION} %{CISCO_XLATE_TYPE:xlate_type} ${PROTOCOL} translation`,
      `from ${captureInterface('src')}:${captureIp('src')}${captureOptionalPort('src')}${captureUser('src')}`,
      `to ${captureInterface('src_xlated')}:${captureIp('src_xlated')}/%{DATA:src_xlated_port}`,
    ].join(' '),
  ],
  CISCOFW313001_313004_313008: [
    'An ICMP packet was denied',
    [
      `${ACTION} ${PROTOCOL} type=%{INT:icmp_type}, code=%{INT:icmp_code}`,
      `from ${captureIp('src')} on interface %{DATA:interface}( to ${captureIp('dst')})?`,
    ].join(' '),
  ],
  CISCOFW313005: [
    'An ICMP error matched no connection',
    [
      `${REASON} for ${PROTOCOL} error message:`,
      `%{WORD:err_protocol} ${captureSrcDst(captureIcmpHost, 'err_')} ${captureIcmpType('err_')}`,
      'on %{DATA:interface} interface[.] ',
      `Original IP payload: ${PROTOCOL} ${captureSrcDst(captureSocketUser, 'orig_')}`,
    ].join(' '),
  ],
  CISCOFW321001: [
    'A resource reached its limit',
    ["Resource '%{WORD:resource_name}'", 'limit of %{POSINT:resource_limit}', 'reached for system'].join(' '),
  ],
  CISCOFW402117: [
    'A packet lacked IPsec',
    `${PROTOCOL}: Received a non-IPSec packet ${parenthesize('protocol= %{WORD:orig_protocol}')} ${captureFromTo(captureIp)}`,
  ],
  CISCOFW402119: [
    'An IPsec packet failed the replay check',
    [
      `${PROTOCOL}: Received an %{WORD:orig_protocol} packet`,
      parenthesize('SPI= %{DATA:spi}, sequence number= %{DATA:seq_num}'),
      `from ${captureIp('src')} ${VPN_USER} to ${captureIp('dst')} that failed anti-replay checking`,
    ].join(' '),
  ],
  CISCOFW419001: [
    'A TCP packet was dropped',
    `${ACTION} ${PROTOCOL} packet ${captureFromTo(captureInterfaceSocket)}, reason: %{GREEDYDATA:reason}`,
  ],
  CISCOFW419002: [
    'A duplicate TCP SYN arrived',
    `${REASON} ${captureFromTo(captureInterfaceSocket)} with different initial sequence number`,
  ],
  CISCOFW500004: [
    'A transport field was invalid',
    `${REASON} for protocol=${PROTOCOL}, ${captureFromTo(captureSocket)}`,
  ],
  CISCOFW602303_602304: [
    'A security association was created or deleted',
    [
      `${PROTOCOL}: An ${DIRECTION} %{GREEDYDATA:tunnel_type} SA ${parenthesize('SPI= %{DATA:spi}')}`,
      `between ${captureIp('src')} and ${captureIp('dst')} ${VPN_USER} has been ${ACTION}`,
    ].join(' '),
  ],
  CISCOFW710001_710002_710003_710005_710006: [
    'A request to the appliance itself',
    `${PROTOCOL} (?:access|request) ${ACTION} ${captureFromTo(captureSocket, captureInterfaceSocket)}`,
  ],
  CISCOFW713172: [
    'The result of NAT detection',
    [
      `Group = %{GREEDYDATA:group}, IP = ${captureIp('src')}, Automatic NAT Detection Status:`,
      `Remote ${captureNatStatus('remote')}`,
      'This',
      captureNatStatus('local'),
    ].join(r`\s+`),
  ],
  CISCOFW733100: [
    'A drop rate was exceeded',
    [
      `${bracket(r`\s*%{DATA:drop_type}\s*`)} drop %{DATA:drop_rate_id} exceeded. ${captureRate('burst', 'burst')}`,
      captureRate('average', 'avg'),
      'Cumulative total count is %{INT:drop_total_count}',
    ].join('; '),
  ],
};
