import { type GrokFamily, parenthesize } from '../family.ts';

const CLOCK = ['%{HOUR}', '%{MINUTE}', '%{SECOND}'].join(':?');
const CLASS = '%{JAVACLASS:class}';
const MESSAGE = '%{JAVALOGMESSAGE:logmessage}';

/** The vendor defines JAVACLASS, JAVAFILE and JAVASTACKTRACEPART twice. These follow the later definitions. */
export const JAVA: GrokFamily = {
  JAVACLASS: ["A class's name with its package", '(?:[-0-9A-Za-z]+[.])+[$0-9A-Za-z]+'],
  JAVAFILE: ["A source file's name", '%{USERNAME}'],
  JAVAMETHOD: ["A method's name, or <init>", '[$A-Z_a-z][$0-9A-Z_a-z]*|(<init>)'],
  JAVASTACKTRACEPART: [
    'A stack frame with its file and line',
    `at ${CLASS}[.]%{WORD:method}${parenthesize('%{JAVAFILE:file}:%{NUMBER:line}')}`,
  ],
  JAVATHREAD: ['Such as TP-Processor3', String.raw`[A-Z][A-Z]-Processor\d+`],
  JAVALOGMESSAGE: ['The rest of the line', '(%{GREEDYDATA})'],
  CATALINA_DATESTAMP: ['Such as May 6, 2024 7:08:09 AM', `%{MONTH} %{MONTHDAY}, 20%{YEAR} ${CLOCK} [AP]M`],
  TOMCAT_DATESTAMP: [
    'Such as 2024-05-06 07:08:09,123 +0200',
    `20%{YEAR}-%{MONTHNUM}-%{MONTHDAY} ${CLOCK} %{ISO8601_TIMEZONE}`,
  ],
  CATALINALOG: ['A line of catalina.out', `%{CATALINA_DATESTAMP:timestamp} ${CLASS} ${MESSAGE}`],
  TOMCATLOG: [
    'A Tomcat line with | between its parts',
    ['%{TOMCAT_DATESTAMP:timestamp}', '%{LOGLEVEL:level}', `${CLASS} - ${MESSAGE}`].join(' [|] '),
  ],
};
