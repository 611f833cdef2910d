import { bracket, captureEach, type GrokFamily } from '../family.ts';

const captureCounters = (fieldNames: string): string => captureEach('INT', fieldNames).join('/');
const matchHeaders = (kind: string): string => String.raw`(\{%{HAPROXYCAPTURED${kind}HEADERS}\})?( )?`;

const SYSLOG_HEADER = [
  '(?:%{SYSLOGTIMESTAMP:syslog_timestamp}|%{TIMESTAMP_ISO8601:timestamp8601})',
  '%{IPORHOST:syslog_server}',
  '%{SYSLOGPROG}:',
].join(' ');
const ROUTE = [
  '%{IP:client_ip}:%{INT:client_port}',
  bracket('%{HAPROXYDATE:accept_date}'),
  '%{NOTSPACE:frontend_name}',
  captureEach('NOTSPACE', 'backend_name server_name').join('/'),
].join(' ');
// HAProxy may put + before these values, so they are not integers.
const DURATION = '%{NOTSPACE:time_duration}';
const BYTE_COUNT = '%{NOTSPACE:bytes_read}';
const SESSION_STATE = [
  '%{NOTSPACE:termination_state}',
  `${captureCounters('actconn feconn beconn srvconn')}/%{NOTSPACE:retries}`,
  captureCounters('srv_queue backend_queue'),
].join(' ');
const REQUEST = [
  '%{WORD:http_verb} ',
  '(%{URIPROTO:http_proto}://)?',
  '(?:%{USERNAME:http_user}(?::[^@]*)?@)?',
  '%{URIHOST:http_host}?',
  '%{URIPATHPARAM:http_request}?',
  '( HTTP/%{NUMBER:http_version})?',
].join('');

export const HAPROXY: GrokFamily = {
  HAPROXYTIME: [
    'A time, as fields',
    `${['HOUR', 'MINUTE', 'SECOND'].map((unit) => `%{${unit}:haproxy_${unit.toLowerCase()}}`).join(':')}(?![0-9])`,
  ],
  HAPROXYDATE: [
    'Such as 06/May/2024:07:08:09.123, as fields',
    [
      ['MONTHDAY', 'MONTH', 'YEAR'].map((unit) => `%{${unit}:haproxy_${unit.toLowerCase()}}`).join('/'),
      '%{HAPROXYTIME:haproxy_time}.%{INT:haproxy_milliseconds}',
    ].join(':'),
  ],
  HAPROXYCAPTUREDREQUESTHEADERS: [
    'The captured request headers; replace it with `extend` to split them',
    '%{DATA:captured_request_headers}',
  ],
  HAPROXYCAPTUREDRESPONSEHEADERS: [
    'The captured response headers; replace it with `extend` to split them',
    '%{DATA:captured_response_headers}',
  ],
  HAPROXYHTTPBASE: [
    'An httplog line without a syslog header',
    [
      ROUTE,
      `${captureCounters('time_request time_queue time_backend_connect time_backend_response')}/${DURATION}`,
      '%{INT:http_status_code}',
      BYTE_COUNT,
      ...captureEach('DATA', 'captured_request_cookie captured_response_cookie'),
      SESSION_STATE,
      `${matchHeaders('REQUEST')}${matchHeaders('RESPONSE')}"(<BADREQ>|(${REQUEST}))?"`,
    ].join(' '),
  ],
  HAPROXYHTTP: ['An httplog line', `${SYSLOG_HEADER} %{HAPROXYHTTPBASE}`],
  HAPROXYTCP: [
    'A tcplog line',
    [
      SYSLOG_HEADER,
      ROUTE,
      `${captureCounters('time_queue time_backend_connect')}/${DURATION}`,
      BYTE_COUNT,
      SESSION_STATE,
    ].join(' '),
  ],
};
