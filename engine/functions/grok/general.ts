import { HEX, HOSTNAME, hardwareAddress, IPV4, IPV6 } from './addresses.ts';
import { captureRequestLine, type GrokFamily } from './family.ts';

const r = String.raw;

const JSON_STRING = r`"(?:\\"|[^"])+"`;
const JSON_DIGITS = r`(0|[1-9]\d*)`;
const JSON_NUMBER = r`[+-]?${JSON_DIGITS}(?:\.[+-]?${JSON_DIGITS})?(?:[Ee][+-]?${JSON_DIGITS})?`;
const JSON_VALUE = `(?:(?P>json)|${JSON_STRING}|${JSON_NUMBER}|true|false|null)`;
const commaList = (item: string): string => r`\s*${item}(?:\s*,\s*${item})*\s*`;
const JSON_OBJECT = r`\{${commaList(r`${JSON_STRING}\s*:\s*${JSON_VALUE}`)}\}`;

const ID_REGION = r`[1-9]\d{5}`;
const ID_BIRTHDAY = r`\d\d((0[1-9])|(1[0-2]))(([0-2][1-9])|[1-3]0|31)\d{3}`;

const quoted = (mark: string): string => r`${mark}[^\\${mark}]*(?:\\.[^\\${mark}]*)*${mark}`;
const URI_CHARACTERS = "a-zA-Z0-9!#$%'()*+,.:;=@_{}~\\-";

/** Each word with or without a capital, or all in capitals. */
function levels(words: readonly string[]): string {
  const forms = words.map((word) => `[${word[0]}${word[0]?.toUpperCase()}]${word.slice(1)}|${word.toUpperCase()}`);
  return `(${forms.join('|')})`;
}

export const GENERAL: GrokFamily = {
  WORD: ['A whole word', r`\b\w+\b`],
  NOTSPACE: ['Anything up to a blank', r`\S+`],
  SPACE: ['Any blanks, or none', r`\s*`],
  DATA: ['As little of the line as possible', '.*?'],
  GREEDYDATA: ['As much of the line as possible', '.*'],
  QUOTEDSTRING: ['Quoted text, with its quotes', r`(?<!\\)(?:${['"', "'", '`'].map(quoted).join('|')})`],
  QS: ['Short for QUOTEDSTRING', '%{QUOTEDSTRING}'],
  UUID: ['A UUID', `${HEX}{8}(?:-${HEX}{4}){3}-${HEX}{12}`],
  EXTRACTJSON: ['A JSON object or array, as the field json', r`(?P<json>${JSON_OBJECT}|\[${commaList(JSON_VALUE)}\])`],
  // Unbalanced, as in the cloud: the parentheses around it make the region a group of its own.
  CHINAID: [
    'A Chinese ID number; write (%{CHINAID})',
    r`${ID_REGION})((1[89]|([23]\d))${ID_BIRTHDAY}[0-9xX]$)|(^${ID_REGION}${ID_BIRTHDAY}`,
  ],

  INT: ['An integer, signed or not', '[-+]?[0-9]+'],
  POSINT: ['An integer above zero', r`\b[1-9][0-9]*\b`],
  NONNEGINT: ['An integer with no sign', r`\b[0-9]+\b`],
  BASE10NUM: ['A decimal number', r`(?<![-+.0-9])[-+]?(?:[0-9]*\.[0-9]+|[0-9]+(?!\.[0-9]))(?![0-9])`],
  NUMBER: ['A decimal number', '%{BASE10NUM}'],
  BASE16NUM: ['A hexadecimal integer', `(?<!${HEX})[-+]?(?:0x)?${HEX}+`],
  BASE16FLOAT: ['A hexadecimal number', r`\b(?<!\.|${HEX})[-+]?(?:0x)?(?:\.${HEX}+|${HEX}+(?:\.${HEX}*)?)\b`],

  USERNAME: ['A login name', '[-._0-9a-zA-Z]+'],
  USER: ['Short for USERNAME', '%{USERNAME}'],
  EMAILLOCALPART: ['What precedes the @ of an email address', '[a-zA-Z][+-=_a-zA-Z]+'],
  EMAILADDRESS: ['An email address', '%{EMAILLOCALPART}@%{HOSTNAME}'],
  HTTPDUSER: ['An email address or a login name', '%{EMAILADDRESS}|%{USERNAME}'],

  CISCOMAC: ['A MAC address with dots', hardwareAddress(4, r`\.`)],
  WINDOWSMAC: ['A MAC address with hyphens', hardwareAddress(2, '-')],
  COMMONMAC: ['A MAC address with colons', hardwareAddress(2, ':')],
  MAC: ['A MAC address in any form', '%{COMMONMAC}|%{WINDOWSMAC}|%{CISCOMAC}'],
  IPV4: ['An IPv4 address', IPV4],
  IPV6: ['An IPv6 address', IPV6],
  IP: ['An IPv4 or IPv6 address', '%{IPV6}|%{IPV4}'],
  HOSTNAME: ['A host name', HOSTNAME],
  IPORHOST: ['An IP address or a host name', '%{IP}|%{HOSTNAME}'],
  HOSTPORT: ['A host, a colon and a port', '%{IPORHOST}:%{POSINT}'],

  // The lookbehinds stop a run from being split between rounds, which would take exponential time.
  UNIXPATH: ['An absolute Unix path', r`(/((?:(?<=/)|(?<=\\.))[\w!$%,.:@~-]+|\\.)*)+`],
  WINPATH: ['A Windows path', r`(?:\\|[a-zA-Z]+:)(?:\\[^*?\\]*)+`],
  PATH: ['A Unix or Windows path', '%{UNIXPATH}|%{WINPATH}'],
  TTY: ["A terminal's device", r`/dev/(pts|tty(p|q)?)(\w+)?/?[0-9]+`],
  URIPROTO: ["A URI's scheme", r`[a-zA-Z]+(\+[+a-zA-Z]+)?`],
  URIHOST: ["A URI's host, and its port as the field port", '%{IPORHOST}(?::%{POSINT:port})?'],
  URIPATH: ["A URI's path", `/[/${URI_CHARACTERS}]*`],
  URIPARAM: ["A URI's query, from the ?", r`\?[&/<>?|\[\]${URI_CHARACTERS}]*`],
  URIPATHPARAM: ["A URI's path and query", '%{URIPATH}%{URIPARAM}?'],
  URI: ['A whole URI', '%{URIPROTO}://(?:%{USERNAME}(?::[^@]*)?@)?%{URIHOST}?%{URIPATHPARAM}?'],

  YEAR: ['A year of two or four digits', r`\d\d(?:\d\d)?`],
  MONTH: [
    "A month's English or German name, full or short",
    r`\b(?:J(?:an(?:uary?)?|un[ei]?|uly?)|Feb(?:ruary?)?|M(?:[aä]?r(?:ch|z)?|a[iy]?)|A(?:pr(?:il)?|ug(?:ust)?)|Sep(?:tember)?|O[ck]?t(?:ober)?|(?:Nov|De[cz])(?:ember)?)\b`,
  ],
  MONTHNUM: ['A month from 1 to 12', '0?[1-9]|1[012]'],
  MONTHNUM2: ['A month from 01 to 12', '0[1-9]|1[012]'],
  MONTHDAY: ['A day from 1 to 31', '3[01]|[12][0-9]|0?[1-9]'],
  DAY: [
    "A weekday's name, full or short",
    '(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?',
  ],
  HOUR: ['An hour from 0 to 23', '2[0-3]|[01]?[0-9]'],
  MINUTE: ['A minute from 00 to 59', '[0-5][0-9]'],
  SECOND: ['A second, with any fraction', '(?:[0-5][0-9]|[0-9]|60)(?:[,.:][0-9]+)?'],
  TIME: ['A time such as 09:30:15', '%{HOUR}:%{MINUTE}:%{SECOND}(?![0-9])'],
  TZ: ['UTC or a US zone such as PST', 'UTC|[CEMP][DS]T'],
  DATE_US: ['Month, day and year', '%{MONTHNUM}[-/]%{MONTHDAY}[-/]%{YEAR}'],
  DATE_EU: ['Day, month and year', '%{MONTHDAY}[-./]%{MONTHNUM}[-./]%{YEAR}'],
  DATE: ['A US or European date', '%{DATE_US}|%{DATE_EU}'],
  DATESTAMP: ['A US or European date and a time', '%{DATE}[ -]%{TIME}'],
  ISO8601_TIMEZONE: ['Z or an offset such as +08:00', '[-+]%{HOUR}:?%{MINUTE}|Z'],
  ISO8601_SECOND: ['A second, with any fraction', '%{SECOND}'],
  TIMESTAMP_ISO8601: [
    'Such as 2024-05-06T07:08:09Z',
    '%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[ T]%{HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?',
  ],
  DATESTAMP_RFC822: ['Such as Mon May 6 2024 07:08:09 UTC', '%{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}'],
  DATESTAMP_RFC2822: [
    'Such as Mon, 6 May 2024 07:08:09 +0000',
    '%{DAY}, %{MONTHDAY} %{MONTH} %{YEAR} %{TIME} %{ISO8601_TIMEZONE}',
  ],
  DATESTAMP_OTHER: ['Such as Mon May 6 07:08:09 UTC 2024', '%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{TZ} %{YEAR}'],
  DATESTAMP_EVENTLOG: ['Such as 20240506070809', '%{YEAR}%{MONTHNUM2}%{MONTHDAY}%{HOUR}%{MINUTE}%{SECOND}'],
  HTTPDERROR_DATE: ['Such as Mon May 06 07:08:09 2024', '%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{YEAR}'],
  HTTPDATE: ['Such as 06/May/2024:07:08:09 +0000', '%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}'],
  SYSLOGTIMESTAMP: ['Such as May  6 07:08:09', '%{MONTH} +%{MONTHDAY} %{TIME}'],

  LOGLEVEL: [
    'A level such as INFO or warning',
    levels(
      'trace debug info notice warn?(?:ing)? err?(?:or)? crit?(?:ical)? alert fatal severe emerg(?:ency)?'.split(' '),
    ),
  ],
  PROG: ["A program's name", r`[!-Z\\^-~]+`],
  SYSLOGPROG: ['The fields program and pid', r`%{PROG:program}(?:\[%{POSINT:pid}\])?`],
  SYSLOGHOST: ['An IP address or a host name', '%{IPORHOST}'],
  SYSLOGFACILITY: ['The fields facility and priority', '<%{NONNEGINT:facility}.%{NONNEGINT:priority}>'],
  SYSLOGBASE: [
    "A syslog line's header, as fields",
    '%{SYSLOGTIMESTAMP:timestamp} (?:%{SYSLOGFACILITY} )?%{IPORHOST:logsource} %{SYSLOGPROG}:',
  ],
  COMMONAPACHELOG: [
    'An access line in the common format, as fields',
    [
      r`%{IPORHOST:clientip} %{HTTPDUSER:ident} %{USERNAME:auth} \[%{HTTPDATE:timestamp}\]`,
      `"(?:${captureRequestLine('NOTSPACE')})"`,
      '%{NUMBER:response} (?:%{NUMBER:bytes}|-)',
    ].join(' '),
  ],
  COMBINEDAPACHELOG: [
    'An access line in the combined format, as fields',
    '%{COMMONAPACHELOG} %{QUOTEDSTRING:referrer} %{QUOTEDSTRING:agent}',
  ],
  HTTPD20_ERRORLOG: [
    'An Apache 2.0 error line, as fields',
    r`\[%{HTTPDERROR_DATE:timestamp}\] \[%{LOGLEVEL:loglevel}\](?: \[client %{IPORHOST:clientip}\])? %{GREEDYDATA:errormsg}`,
  ],
  HTTPD24_ERRORLOG: [
    'An Apache 2.4 error line, as fields',
    [
      r`\[%{HTTPDERROR_DATE:timestamp}\] \[%{WORD:module}:%{LOGLEVEL:loglevel}\]`,
      r` \[pid %{POSINT:pid}:tid %{NUMBER:tid}\]`,
      r`( \(%{POSINT:proxy_errorcode}\)%{DATA:proxy_errormessage}:)?`,
      r`( \[client %{IPORHOST:client}:%{POSINT:clientport}\])?`,
      ' %{DATA:errorcode}: %{GREEDYDATA:message}',
    ].join(''),
  ],
  HTTPD_ERRORLOG: ['An Apache error line of either version, as fields', '%{HTTPD20_ERRORLOG}|%{HTTPD24_ERRORLOG}'],
};
