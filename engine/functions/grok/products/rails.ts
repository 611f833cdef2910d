import { HEX } from '../addresses.ts';
import type { GrokFamily } from '../family.ts';

const r = String.raw;
const captureMilliseconds = (prefix: string): string => `%{NUMBER:${prefix}ms}ms`;

const TIMESTAMP = ['%{YEAR}-%{MONTHNUM}-%{MONTHDAY}', '%{HOUR}:%{MINUTE}:%{SECOND}', '%{ISO8601_TIMEZONE}'].join(' ');
const PARAMETERS = r`\W*Parameters: \{%{DATA:params}\}\W*`;

export const RAILS: GrokFamily = {
  // The vendor's definition uses \h, which is a hex digit in Ruby but horizontal white space in Python's `regex`.
  RUUID: ['A request ID of 32 hex digits', `${HEX}{32}`],
  RCONTROLLER: ['The fields controller and action', '(?P<controller>[^#]+)#(?P<action>\\w+)'],
  RAILS3HEAD: [
    'The Started line of a request',
    [
      'Started %{WORD:verb}',
      '"%{URIPATHPARAM:request}"',
      'for %{IPORHOST:clientip}',
      `at (?P<timestamp>${TIMESTAMP})`,
    ].join(' '),
  ],
  RPROCESSING: [
    'The Processing and Parameters lines of a request',
    r`\W*Processing by %{RCONTROLLER} as %{NOTSPACE:format}(?:${PARAMETERS})?`,
  ],
  RAILS3PROFILE: [
    'The time spent in views and in ActiveRecord',
    r`(?:\((?:Views: ${captureMilliseconds('view')} \| )?ActiveRecord: ${captureMilliseconds('activerecord')})?`,
  ],
  RAILS3FOOT: [
    'The Completed line of a request',
    `Completed %{NUMBER:response}.*? in ${captureMilliseconds('total')} %{RAILS3PROFILE}.*`,
  ],
  RAILS3: ['All the lines of a request', r`%{RAILS3HEAD}%{RPROCESSING}?(?P<context>(?:.*\n)*)%{RAILS3FOOT}?`],
};
