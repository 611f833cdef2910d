import { captureEach, type GrokFamily } from '../family.ts';

const joinColumns = (...columns: (string | string[])[]): string => ['%{NUMBER:ts}', ...columns.flat()].join('\\t');

/**
 * Captures a run of text columns. The first one takes any surplus columns, so the others can exclude tabs: the
 * captures are those of GREEDYDATA in every column, without its exponential backtracking.
 */
function captureText(...fieldNameLists: string[]): string[] {
  const fieldNames = fieldNameLists.flatMap((list) => list.split(' '));
  return fieldNames.map((name, index) => (index === 0 ? `%{GREEDYDATA:${name}}` : String.raw`(?P<${name}>[^\t\n]*)`));
}

const CONNECTION = ['%{NOTSPACE:uid}', ...['orig', 'resp'].flatMap((side) => [`%{IP:${side}_h}`, `%{INT:${side}_p}`])];

export const BRO: GrokFamily = {
  BRO_HTTP: [
    'A row of http.log',
    joinColumns(
      CONNECTION,
      '%{INT:trans_depth}',
      captureText('method domain uri referrer user_agent'),
      captureEach('NUMBER', 'request_body_len response_body_len'),
      captureText(
        'status_code status_msg info_code info_msg filename bro_tags username password proxied',
        'orig_fuids orig_mime_types resp_fuids resp_mime_types',
      ),
    ),
  ],
  BRO_DNS: [
    'A row of dns.log',
    joinColumns(
      CONNECTION,
      '%{WORD:proto}',
      '%{INT:trans_id}',
      captureText('query qclass qclass_name qtype qtype_name rcode rcode_name AA TC RD RA Z answers TTLs rejected'),
    ),
  ],
  BRO_CONN: [
    'A row of conn.log',
    joinColumns(
      CONNECTION,
      '%{WORD:proto}',
      captureText('service'),
      captureEach('NUMBER', 'duration orig_bytes resp_bytes'),
      captureText(
        'conn_state local_orig missed_bytes history',
        'orig_pkts orig_ip_bytes resp_pkts resp_ip_bytes tunnel_parents',
      ),
    ),
  ],
  BRO_FILES: [
    'A row of files.log',
    joinColumns(
      '%{NOTSPACE:fuid}',
      captureEach('IP', 'tx_hosts rx_hosts'),
      '%{NOTSPACE:conn_uids}',
      captureText(
        'source depth analyzers mime_type filename duration local_orig is_orig',
        'seen_bytes total_bytes missing_bytes overflow_bytes timedout parent_fuid md5 sha1 sha256 extracted',
      ),
    ),
  ],
};
