import { allowHyphen, bracket, captureEach, captureRequestLine, type GrokFamily } from '../family.ts';

const captureEndpoint = (role: string, separator: string): string => `%{IP:${role}ip}${separator}%{INT:${role}port}`;

export const AWS: GrokFamily = {
  S3_REQUEST_LINE: ['The request in an S3 access line', captureRequestLine('NOTSPACE')],
  S3_ACCESS_LOG: [
    'An S3 server access line',
    [
      '%{WORD:owner}',
      '%{NOTSPACE:bucket}',
      bracket('%{HTTPDATE:timestamp}'),
      '%{IP:clientip}',
      ...captureEach('NOTSPACE', 'requester request_id operation key'),
      ...['"%{S3_REQUEST_LINE}"', '%{INT:response}'].map(allowHyphen),
      // NOTSPACE matches a hyphen too, so the hyphen is tried first.
      '(?:-|%{NOTSPACE:error_code})',
      ...captureEach('INT', 'bytes object_size request_time_ms turnaround_time_ms').map(allowHyphen),
      ...['%{QUOTEDSTRING:referrer}', '"?%{QUOTEDSTRING:agent}"?'].map(allowHyphen),
      '(?:-|%{NOTSPACE:version_id})',
    ].join(' '),
  ],
  ELB_URIPATHPARAM: ['The fields path and params', '%{URIPATH:path}%{URIPARAM:params}?'],
  ELB_URI: [
    'A URI, with its parts as fields',
    '%{URIPROTO:proto}://(?:%{USERNAME}(?::[^@]*)?@)?%{URIHOST:urihost}?%{ELB_URIPATHPARAM}?',
  ],
  ELB_REQUEST_LINE: ["The request in a load balancer's access line", captureRequestLine('ELB_URI')],
  ELB_ACCESS_LOG: [
    "A Classic Load Balancer's access line",
    [
      '%{TIMESTAMP_ISO8601:timestamp}',
      '%{NOTSPACE:elb}',
      captureEndpoint('client', ':'),
      allowHyphen(`(${captureEndpoint('backend', '::?')})`),
      ...['request', 'backend', 'response'].map((phase) => `%{NUMBER:${phase}_processing_time}`),
      ...captureEach('INT', 'response backend_response received_bytes bytes'),
      '"%{ELB_REQUEST_LINE}"',
    ].join(' '),
  ],
};
