import type { GrokFamily } from '../family.ts';

const captureInGroup = (patternName: string, suffix: string): string => `(%{${patternName}:nf_${suffix}})`;

const HEADER_ITEMS = [
  ['SRC', 'IPV4', 'src_ip'],
  ['DST', 'IPV4', 'dst_ip'],
  ['LEN', 'WORD', 'len'],
  ['TOS', 'WORD', 'tos'],
  ['PREC', 'WORD', 'prec'],
  ['TTL', 'INT', 'ttl'],
  ['ID', 'INT', 'id'],
  ['PROTO', 'WORD', 'protocol'],
] as const;

export const SHOREWALL: GrokFamily = {
  // The vendor's definition has the invalid quantifier `.?*` between some items. Here any text may separate them.
  SHOREWALL: [
    'A packet that Shorewall logged',
    [
      `(%{SYSLOGTIMESTAMP:timestamp}) ${captureInGroup('WORD', 'host')} kernel:`,
      `Shorewall:${captureInGroup('WORD', 'action1')}?:${captureInGroup('WORD', 'action2')}?`,
      `IN=${captureInGroup('USERNAME', 'in_interface')}?`,
      `(OUT= *MAC=${captureInGroup('COMMONMAC', 'dst_mac')}:${captureInGroup('COMMONMAC', 'src_mac')}?|OUT=%{USERNAME:nf_out_interface})`,
      ...HEADER_ITEMS.map(([key, patternName, suffix]) => `${key}=${captureInGroup(patternName, suffix)}`),
      'SPT=(%{INT:nf_src_port}?',
      'DPT=%{INT:nf_dst_port}?',
      ')',
    ].join('.*'),
  ],
};
