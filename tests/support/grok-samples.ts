/**
 * A sample for each built-in grok pattern, which the pattern must match from start to end. `‹name=text›` marks
 * the text that the field `name` captures, and may be nested. Text between `«` and `»` is context outside the match.
 */
const TIMESTAMP = '‹timestamp=Feb  9 18:04:31›';
const ISO = '2025-02-09T18:04:31.250Z';
const APACHE_DATE = '[‹timestamp=Sun Feb 09 18:04:31 2025›]';
const ACCESS = `‹clientip=192.0.2.8› ‹ident=-› ‹auth=kim› [‹timestamp=09/Feb/2025:18:04:31 +0100›] "‹verb=GET› ‹request=/a?b=1› HTTP/‹httpversion=1.1›" ‹response=200› ‹bytes=512›`;
const ERROR_20 = `${APACHE_DATE} [‹loglevel=error›] [client ‹clientip=192.0.2.8›] ‹errormsg=no such file›`;
const SYSLOG_BASE = `${TIMESTAMP} ‹logsource=gw-2› ‹program=agent›[‹pid=77›]:`;

const GENERAL = {
  WORD: 'cart_7',
  NOTSPACE: 'a/b:c« d»',
  SPACE: ' \t',
  DATA: '«anything»',
  GREEDYDATA: 'all of it«\nbut not this»',
  QUOTEDSTRING: '"a \\"b\\""',
  QS: "'tea'",
  UUID: '123e4567-e89b-12d3-a456-426614174000',
  EXTRACTJSON: '«got »‹json={"a": [1, null]}›',
  CHINAID: '11010519900307123X',
  INT: '-42',
  POSINT: '«0 »42',
  NONNEGINT: '0',
  BASE10NUM: '-.5',
  NUMBER: '1.50',
  BASE16NUM: '0xFF',
  BASE16FLOAT: '0x1.8',
  USERNAME: 'kim.w-2',
  USER: 'kim_w',
  EMAILLOCALPART: 'kim+logs',
  EMAILADDRESS: 'kim@example.com',
  HTTPDUSER: 'kim@example.com',
  CISCOMAC: '0000.5e00.5301',
  WINDOWSMAC: '00-00-5E-00-53-01',
  COMMONMAC: '00:00:5e:00:53:01',
  MAC: '00:00:5e:00:53:02',
  IPV4: '192.0.2.8',
  IPV6: '2001:db8::8',
  IP: '2001:db8:0:1::8',
  HOSTNAME: 'gw-2.example.com',
  IPORHOST: 'gw-2',
  HOSTPORT: 'example.com:8443',
  UNIXPATH: '/var/log/app.log',
  WINPATH: 'C:\\logs\\app.log',
  PATH: '/srv/data',
  TTY: '/dev/pts/3',
  URIPROTO: 'git+ssh',
  URIHOST: 'example.com:‹port=8443›',
  URIPATH: '/a/b.html',
  URIPARAM: '?a=1&b=2',
  URIPATHPARAM: '/a?b=1',
  URI: 'https://kim@example.com:‹port=8443›/a?b=1',
  YEAR: '2025',
  MONTH: 'February',
  MONTHNUM: '2',
  MONTHNUM2: '02',
  MONTHDAY: '31',
  DAY: 'Sunday',
  HOUR: '23',
  MINUTE: '04',
  SECOND: '31.250',
  TIME: '18:04:31',
  TZ: 'PST',
  DATE_US: '2/19/2025',
  DATE_EU: '19.02.2025',
  DATE: '19.2.25',
  DATESTAMP: '2/19/2025 18:04:31',
  ISO8601_TIMEZONE: '+05:30',
  ISO8601_SECOND: '31,5',
  TIMESTAMP_ISO8601: ISO,
  DATESTAMP_RFC822: 'Sun Feb 9 2025 18:04:31 UTC',
  DATESTAMP_RFC2822: 'Sun, 9 Feb 2025 18:04:31 +0100',
  DATESTAMP_OTHER: 'Sun Feb 9 18:04:31 UTC 2025',
  DATESTAMP_EVENTLOG: '20250209180431',
  HTTPDERROR_DATE: 'Sun Feb 09 18:04:31 2025',
  HTTPDATE: '09/Feb/2025:18:04:31 +0100',
  SYSLOGTIMESTAMP: 'Feb  9 18:04:31',
  LOGLEVEL: 'Warning',
  PROG: 'postfix/smtpd',
  SYSLOGPROG: '‹program=agent›[‹pid=77›]',
  SYSLOGHOST: '192.0.2.8',
  SYSLOGFACILITY: '<‹facility=4›.‹priority=6›>',
  SYSLOGBASE: SYSLOG_BASE,
  COMMONAPACHELOG: ACCESS,
  COMBINEDAPACHELOG: `${ACCESS} ‹referrer="-"› ‹agent="curl/8.5"›`,
  HTTPD20_ERRORLOG: ERROR_20,
  HTTPD24_ERRORLOG: `${APACHE_DATE} [‹module=core›:‹loglevel=info›] [pid ‹pid=7›:tid ‹tid=8›] [client ‹client=192.0.2.8›:‹clientport=5100›] ‹errorcode=AH00128›: ‹message=no such file›`,
  HTTPD_ERRORLOG: ERROR_20,
};

const S3_REQUEST = '‹verb=PUT› ‹request=/media/a.png› HTTP/‹httpversion=1.1›';
const ELB_URI = '‹proto=https›://‹urihost=example.com:‹port=443››‹path=/cart›‹params=?id=3›';
const ELB_REQUEST = `‹verb=GET› ‹request=${ELB_URI}› HTTP/‹httpversion=2.0›`;

const AWS = {
  S3_REQUEST_LINE: S3_REQUEST,
  S3_ACCESS_LOG: `‹owner=7ab1› ‹bucket=media› [‹timestamp=09/Feb/2025:18:04:31 +0000›] ‹clientip=192.0.2.8› ‹requester=kim› ‹request_id=9F2C› ‹operation=REST.PUT.OBJECT› ‹key=a.png› "${S3_REQUEST}" ‹response=403› ‹error_code=AccessDenied› ‹bytes=243› - ‹request_time_ms=12› ‹turnaround_time_ms=9› ‹referrer="-"› ‹agent="curl/8.5"› -`,
  ELB_URIPATHPARAM: '‹path=/cart›‹params=?id=3›',
  ELB_URI,
  ELB_REQUEST_LINE: ELB_REQUEST,
  ELB_ACCESS_LOG: `‹timestamp=${ISO}› ‹elb=front› ‹clientip=192.0.2.8›:‹clientport=5100› ‹backendip=10.0.0.4›:‹backendport=80› ‹request_processing_time=0.001› ‹backend_processing_time=0.02› ‹response_processing_time=0.003› ‹response=200› ‹backend_response=201› ‹received_bytes=0› ‹bytes=57› "${ELB_REQUEST}"`,
};

const VOLUME = '"‹volume=Full-0007›"';
const DEVICE = 'on device "‹device=Disk1›" (/srv/backup)';

const BACULA = {
  BACULA_TIMESTAMP: '09-Feb 18:04',
  BACULA_HOST: 'vault-sd',
  BACULA_VOLUME: 'Full-0007',
  BACULA_DEVICE: 'Disk1',
  BACULA_DEVICEPATH: '/srv/backup',
  BACULA_CAPACITY: '5,368,709,120',
  BACULA_VERSION: '9.6.7',
  BACULA_JOB: 'Nightly.2025-02-09_18.04.31_05',
  BACULA_LOG_MAX_CAPACITY: `User defined maximum volume capacity 1,000,000 exceeded ${DEVICE}`,
  BACULA_LOG_END_VOLUME: `End of medium on Volume ${VOLUME} Bytes=999,936 Blocks=16 at 09-Feb-2025 18:04.`,
  BACULA_LOG_NEW_VOLUME: `Created new Volume ${VOLUME} in catalog.`,
  BACULA_LOG_NEW_LABEL: `Labeled new Volume ${VOLUME} ${DEVICE}.`,
  BACULA_LOG_WROTE_LABEL: `Wrote label to prelabeled Volume ${VOLUME} on device "Disk1" (/srv/backup)`,
  BACULA_LOG_NEW_MOUNT: `New volume ${VOLUME} mounted ${DEVICE} at 09-Feb-2025 18:04.`,
  BACULA_LOG_NOOPEN: '  Cannot open /etc/app.key: ERR=‹berror=Permission denied›',
  BACULA_LOG_NOOPENDIR: '  Could not open directory /srv/old: ERR=‹berror=Permission denied›',
  BACULA_LOG_NOSTAT: '  Could not stat /srv/gone: ERR=‹berror=No such file›',
  BACULA_LOG_NOJOBS: `There are no more Jobs associated with Volume ${VOLUME}. Marking it purged.`,
  BACULA_LOG_ALL_RECORDS_PRUNED: `All records pruned from Volume ${VOLUME}; marking it "Purged"`,
  BACULA_LOG_BEGIN_PRUNE_JOBS: 'Begin pruning Jobs older than 6 month 2 days .',
  BACULA_LOG_BEGIN_PRUNE_FILES: 'Begin pruning Files.',
  BACULA_LOG_PRUNED_JOBS: 'Pruned 1 Job for client ‹client=web-fd› from catalog.',
  BACULA_LOG_PRUNED_FILES: 'Pruned Files from 3 Jobs for client ‹client=web-fd› from catalog.',
  BACULA_LOG_ENDPRUNE: 'End auto prune.',
  BACULA_LOG_STARTJOB: 'Start Backup JobId 41, Job=‹job=Nightly.05›',
  BACULA_LOG_STARTRESTORE: 'Start Restore Job ‹job=Restore.06›',
  BACULA_LOG_USEDEVICE: 'Using Device "‹device=Disk1›"',
  BACULA_LOG_DIFF_FS: '  /srv/nfs is a different filesystem. Will not descend from /srv into it.',
  BACULA_LOG_JOBEND: 'Job write elapsed time = ‹elapsed=00:02:10›, Transfer rate = 8.5 M Bytes/second',
  BACULA_LOG_NOPRUNE_JOBS: 'No Jobs found to prune.',
  BACULA_LOG_NOPRUNE_FILES: 'No Files found to prune.',
  BACULA_LOG_VOLUME_PREVWRITTEN: `Volume ${VOLUME} previously written, moving to end of data.`,
  BACULA_LOG_READYAPPEND: `Ready to append to end of Volume ${VOLUME} size=4096`,
  BACULA_LOG_CANCELLING: 'Cancelling duplicate JobId=42.',
  BACULA_LOG_MARKCANCEL: 'JobId 42, Job ‹job=Nightly.07› marked to be canceled.',
  BACULA_LOG_CLIENT_RBJ: 'shell command: run ClientRunBeforeJob "‹runjob=/opt/dump --all›"',
  BACULA_LOG_VSS: 'VSS Writer',
  BACULA_LOG_MAXSTART: 'Fatal error: Job canceled because max start delay time exceeded.',
  BACULA_LOG_DUPLICATE: 'Fatal error: JobId ‹duplicate=41› already running. Duplicate job not allowed.',
  BACULA_LOG_NOJOBSTAT: 'Fatal error: No Job status returned from FD.',
  BACULA_LOG_FATAL_CONN:
    'Fatal error: bsock.c:133 Unable to connect to Client: ‹client=web-fd› on web.example.com:9102. ERR=‹berror=Timed out›',
  BACULA_LOG_NO_CONNECT: 'Warning: bsock.c:127 Could not connect to Storage daemon on vault:9103. ERR=‹berror=Refused›',
  BACULA_LOG_NO_AUTH: 'Fatal error: Unable to authenticate with File daemon at web.example.com. Possible causes:',
  BACULA_LOG_NOSUIT: 'No prior or suitable Full backup found in catalog. Doing FULL backup.',
  BACULA_LOG_NOPRIOR: 'No prior Full backup Job record found.',
  BACULA_LOG_JOB: 'Error: Bacula vault-dir 9.6.7 (10Dec20):',
  BACULA_LOGLINE: `‹bts=09-Feb 18:04› ‹hostname=vault-sd› JobId ‹jobid=41›: Labeled new Volume ${VOLUME} ${DEVICE}.`,
};

/** Turns space-separated `name=text` pairs into captures with `separator` between them. */
const markColumns = (separator: string, pairs: string): string =>
  pairs
    .split(' ')
    .map((pair) => `‹${pair}›`)
    .join(separator);

const BRO_START = 'ts=1739124271.25 uid=Cx7 orig_h=192.0.2.8 orig_p=5100 resp_h=198.51.100.4 resp_p=80';

const BRO = {
  BRO_HTTP: markColumns(
    '\t',
    `${BRO_START} trans_depth=1 method=GET domain=example.com uri=/a referrer=/b user_agent=curl request_body_len=0 response_body_len=57 status_code=200 status_msg=OK info_code=100 info_msg=Continue filename=a.txt bro_tags=(empty) username=kim password=- proxied=via orig_fuids=Fa orig_mime_types=text/csv resp_fuids=Fb resp_mime_types=text/html`,
  ),
  BRO_DNS: markColumns(
    '\t',
    `${BRO_START} proto=udp trans_id=311 query=example.com qclass=1 qclass_name=C_INTERNET qtype=28 qtype_name=AAAA rcode=0 rcode_name=NOERROR AA=F TC=F RD=T RA=T Z=0 answers=2001:db8::4 TTLs=60.0 rejected=F`,
  ),
  BRO_CONN: markColumns(
    '\t',
    `${BRO_START} proto=tcp service=http duration=0.5 orig_bytes=70 resp_bytes=900 conn_state=SF local_orig=T missed_bytes=0 history=ShADadfF orig_pkts=6 orig_ip_bytes=390 resp_pkts=4 resp_ip_bytes=1116 tunnel_parents=(empty)`,
  ),
  BRO_FILES: markColumns(
    '\t',
    'ts=1739124271.25 fuid=Fb tx_hosts=198.51.100.4 rx_hosts=192.0.2.8 conn_uids=Cx7 source=HTTP depth=0 analyzers=MD5 mime_type=text/html filename=a.html duration=0.1 local_orig=F is_orig=T seen_bytes=57 total_bytes=60 missing_bytes=3 overflow_bytes=0 timedout=F parent_fuid=Fa md5=aa sha1=bb sha256=cc extracted=-',
  ),
};

const SRC_IP = '‹src_ip=192.0.2.8›';
const DST_IP = '‹dst_ip=198.51.100.4›';
const SRC = `${SRC_IP}/‹src_port=5100›`;
const DST = `${DST_IP}/‹dst_port=443›`;
const [OUTSIDE, INSIDE] = ['‹src_interface=outside›', '‹dst_interface=inside›'];
const TCP = '‹protocol=TCP›';
const ACL = `access-list ‹policy_id=edge_in› ‹action=permitted› ${TCP}`;
const ACL_FLOW = `${OUTSIDE}/${SRC_IP}(‹src_port=5100›) -> ${INSIDE}/${DST_IP}(‹dst_port=443›) hit-cnt ‹hit_count=3›`;
const HASHES = '[‹hashcode1=0x1f›, ‹hashcode2=0x0›]';
const DMZ = '‹interface_name=dmz›';

const CISCO = {
  CISCOTIMESTAMP: 'Feb  9 2025 18:04:31',
  CISCOTAG: 'ASA-6-302013',
  CISCO_TAGGED_SYSLOG:
    '<‹syslog_pri=166›>‹timestamp=Feb 09 2025 18:04:31› ‹sysloghost=fw-1› : %‹ciscotag=ASA-6-302013›:',
  CISCO_ACTION: 'denied« by ACL»',
  CISCO_REASON: 'DNS Query« timeout»',
  CISCO_DIRECTION: 'Outbound',
  CISCO_INTERVAL: '300-second interval',
  CISCO_XLATE_TYPE: 'static',
  CISCOFW104001: '(Primary) Switching to ACTIVE - ‹switch_reason=peer is down›',
  CISCOFW104002: '(Secondary) Switching to STANDBY - ‹switch_reason=set by command›',
  CISCOFW104003: '(Primary) Switching to FAILED.',
  CISCOFW104004: '(Primary) Switching to OK.',
  CISCOFW105003: `(Primary) Monitoring on interface ${DMZ} waiting`,
  CISCOFW105004: `(Primary) Monitoring on Interface ${DMZ} normal`,
  CISCOFW105005: `(Secondary) Lost Failover communications with mate on interface ${DMZ}`,
  CISCOFW105008: `(Primary) Testing Interface ${DMZ}`,
  CISCOFW105009: `(Primary) Testing on interface ${DMZ} Passed`,
  CISCOFW106001: `‹direction=Inbound› ${TCP} connection ‹action=denied› from ${SRC} to ${DST} flags ‹tcp_flags=SYN ACK› on interface ‹interface=outside›`,
  CISCOFW106006_106007_106010: `‹action=Deny› ‹direction=inbound› ‹protocol=UDP› from ${SRC}(‹src_fwuser=kim›) to ${DST} due to ‹reason=DNS Response›`,
  CISCOFW106014: `‹action=Deny› ‹direction=inbound› ‹protocol=icmp› src ${OUTSIDE}:${SRC_IP} dst ${INSIDE}:${DST_IP}(‹dst_fwuser=kim›) (type ‹icmp_type=8›, code ‹icmp_code=0›)`,
  CISCOFW106015: `‹action=Deny› ${TCP} (‹policy_id=no connection›) from ${SRC} to ${DST} flags ‹tcp_flags=RST›  on interface ‹interface=outside›`,
  CISCOFW106021: `‹action=Deny› ${TCP} reverse path check from ${SRC_IP} to ${DST_IP} on interface ‹interface=outside›`,
  CISCOFW106023: `‹action=Deny› ${TCP} src ${OUTSIDE}:${SRC} dst ${INSIDE}:${DST} by access-group "‹policy_id=edge_in›" ${HASHES}`,
  CISCOFW106100_2_3: `${ACL} for user '‹src_fwuser=kim›' ${ACL_FLOW} ‹interval=first hit› ${HASHES}`,
  CISCOFW106100: `${ACL} ${ACL_FLOW} ‹interval=300-second interval› ${HASHES}`,
  CISCOFW110002: `‹reason=Failed to locate egress interface› for ${TCP} from ${OUTSIDE}:${SRC} to ${DST}`,
  CISCOFW302010: '‹connection_count=12› in use, ‹connection_count_max=90› most used',
  CISCOFW302013_302014_302015_302016: `‹action=Teardown› ${TCP} connection ‹connection_id=905› for ${OUTSIDE}:${SRC} (‹src_mapped_ip=203.0.113.1›/‹src_mapped_port=6100›) to ${INSIDE}:${DST} duration ‹duration=0:01:02› bytes ‹bytes=880› ‹reason=TCP FINs›`,
  CISCOFW302020_302021: `‹action=Built› ‹direction=outbound› ‹protocol=ICMP› connection for faddr ${DST_IP}/‹icmp_seq_num=7› gaddr ‹src_xlated_ip=203.0.113.1›/‹icmp_code_xlated=1› laddr ${SRC_IP}/‹icmp_code=2› (‹user=kim›)`,
  CISCOFW305011: `‹action=Built› ‹xlate_type=dynamic› ${TCP} translation from ${OUTSIDE}:${SRC} to ‹src_xlated_interface=dmz›:‹src_xlated_ip=203.0.113.1›/‹src_xlated_port=›«6100»`,
  CISCOFW313001_313004_313008: `‹action=Denied› ‹protocol=ICMP› type=‹icmp_type=3›, code=‹icmp_code=1› from ${SRC_IP} on interface ‹interface=›«outside»`,
  CISCOFW313005:
    '‹reason=No matching connection› for ICMP error message: ‹err_protocol=icmp› src ‹err_src_interface=outside›:‹err_src_ip=192.0.2.8› dst ‹err_dst_interface=inside›:‹err_dst_ip=198.51.100.4› (type ‹err_icmp_type=3›, code ‹err_icmp_code=1›) on ‹interface=outside› interface.  Original IP payload: ‹protocol=udp› src ‹orig_src_ip=198.51.100.4›/‹orig_src_port=53› dst ‹orig_dst_ip=192.0.2.8›/‹orig_dst_port=5100›',
  CISCOFW321001: "Resource '‹resource_name=conns›' limit of ‹resource_limit=1000› reached for system",
  CISCOFW402117: `‹protocol=IPSEC›: Received a non-IPSec packet (protocol= ‹orig_protocol=UDP›) from ${SRC_IP} to ${DST_IP}`,
  CISCOFW402119: `‹protocol=IPSEC›: Received an ‹orig_protocol=ESP› packet (SPI= ‹spi=0x5A›, sequence number= ‹seq_num=0x2B›) from ${SRC_IP} (user= ‹user=kim›) to ${DST_IP} that failed anti-replay checking`,
  CISCOFW419001: `‹action=Dropping› ${TCP} packet from ${OUTSIDE}:${SRC} to ${INSIDE}:${DST}, reason: ‹reason=MSS exceeded›`,
  CISCOFW419002: `‹reason=Duplicate TCP SYN› from ${OUTSIDE}:${SRC} to ${INSIDE}:${DST} with different initial sequence number`,
  CISCOFW500004: `‹reason=Invalid transport field› for protocol=${TCP}, from ${SRC} to ${DST}`,
  CISCOFW602303_602304: `‹protocol=IPSEC›: An ‹direction=outbound› ‹tunnel_type=remote access› SA (SPI= ‹spi=0x5A›) between ${SRC_IP} and ${DST_IP} (user= ‹user=kim›) has been ‹action=created›`,
  CISCOFW710001_710002_710003_710005_710006: `${TCP} access ‹action=denied by ACL› from ${SRC} to ${INSIDE}:${DST}`,
  CISCOFW713172: `Group = ‹group=staff›, IP = ${SRC_IP}, Automatic NAT Detection Status:  Remote end  ‹is_remote_natted=IS›  behind a NAT device  This  end ‹is_local_natted=is NOT› behind a NAT device`,
  CISCOFW733100:
    '[ ‹drop_type=Scanning›] drop ‹drop_rate_id=rate-1› exceeded. Current burst rate is ‹drop_rate_current_burst=12› per second, max configured rate is ‹drop_rate_max_burst=10›; Current average rate is ‹drop_rate_current_avg=6› per second, max configured rate is ‹drop_rate_max_avg=5›; Cumulative total count is ‹drop_total_count=3900›',
};

const EXIM = {
  EXIM_MSGID: '1thB7k-0004Xy-2Q',
  EXIM_FLAGS: '=>',
  EXIM_DATE: '‹exim_year=2025›-‹exim_month=02›-‹exim_day=09› ‹exim_time=18:04:31›',
  EXIM_PID: '[812]',
  EXIM_QT: '1d2h5s',
  EXIM_EXCLUDE_TERMS: ' no host name found for IP address ',
  EXIM_REMOTE_HOST: 'H=‹remote_hostname=mx.example.com› (‹remote_heloname=mx›) [‹remote_host=192.0.2.8›]',
  EXIM_INTERFACE: 'I=[‹exim_interface=198.51.100.4›]:‹exim_interface_port=25›',
  EXIM_PROTOCOL: 'P=‹protocol=esmtps›',
  EXIM_MSG_SIZE: 'S=‹exim_msg_size=2048›',
  EXIM_HEADER_ID: 'id=‹exim_header_id=7f@example.com›',
  EXIM_SUBJECT: 'T=‹exim_subject="Your order"›',
};

const HAPROXY_TIME = '‹haproxy_hour=18›:‹haproxy_minute=04›:‹haproxy_second=31›';
const HAPROXY_DATE = `‹haproxy_monthday=09›/‹haproxy_month=Feb›/‹haproxy_year=2025›:‹haproxy_time=${HAPROXY_TIME}›.‹haproxy_milliseconds=250›`;
const HAPROXY_ROUTE = `‹client_ip=192.0.2.8›:‹client_port=5100› [‹accept_date=${HAPROXY_DATE}›] ‹frontend_name=www› ‹backend_name=shop›/‹server_name=s1›`;
const HAPROXY_STATE = `‹termination_state=----› ${markColumns('/', 'actconn=9 feconn=8 beconn=7 srvconn=6 retries=+1')} ‹srv_queue=0›/‹backend_queue=2›`;
const HAPROXY_HTTP = `${HAPROXY_ROUTE} ${markColumns('/', 'time_request=1 time_queue=0 time_backend_connect=2 time_backend_response=30 time_duration=33')} ‹http_status_code=200› ‹bytes_read=512› ‹captured_request_cookie=-› ‹captured_response_cookie=sid=1› ${HAPROXY_STATE} {‹captured_request_headers=example.com›} {‹captured_response_headers=gzip›} "‹http_verb=GET› ‹http_request=/cart?id=3› HTTP/‹http_version=1.1›"`;
const HAPROXY_PROCESS = '‹syslog_server=lb-1› ‹program=haproxy›[‹pid=77›]:';

const HAPROXY = {
  HAPROXYTIME: HAPROXY_TIME,
  HAPROXYDATE: HAPROXY_DATE,
  HAPROXYCAPTUREDREQUESTHEADERS: '‹captured_request_headers=›«example.com»',
  HAPROXYCAPTUREDRESPONSEHEADERS: '‹captured_response_headers=›«gzip»',
  HAPROXYHTTPBASE: HAPROXY_HTTP,
  HAPROXYHTTP: `‹syslog_timestamp=Feb  9 18:04:31› ${HAPROXY_PROCESS} ${HAPROXY_HTTP}`,
  HAPROXYTCP: `‹timestamp8601=${ISO}› ${HAPROXY_PROCESS} ${HAPROXY_ROUTE} ‹time_queue=0›/‹time_backend_connect=2›/‹time_duration=+33› ‹bytes_read=512› ${HAPROXY_STATE}`,
};

const JAVA = {
  JAVACLASS: 'com.example.Order$Line',
  JAVAFILE: 'Order.java',
  JAVAMETHOD: '<init>',
  JAVASTACKTRACEPART: '«\t»at ‹class=com.example.Order›.‹method=submit›(‹file=Order.java›:‹line=88›)',
  JAVATHREAD: 'TP-Processor12',
  JAVALOGMESSAGE: 'pool is empty',
  CATALINA_DATESTAMP: 'Feb 9, 2025 6:04:31 PM',
  TOMCAT_DATESTAMP: '2025-02-09 18:04:31,250 +0100',
  CATALINALOG: '‹timestamp=Feb 9, 2025 6:04:31 PM› ‹class=com.example.Boot› ‹logmessage=server started›',
  TOMCATLOG:
    '‹timestamp=2025-02-09 18:04:31,250 +0100› | ‹level=WARN› | ‹class=com.example.Pool› - ‹logmessage=is empty›',
};

const JUNOS_FLOW = `${SRC}->${DST} ‹service=junos-https›`;
const JUNOS_POLICY = '‹policy_name=web› ‹from_zone=trust› ‹to_zone=untrust›';
const JUNOS_SESSION = `${JUNOS_FLOW} ‹nat_src_ip=203.0.113.1›/‹nat_src_port=6100›->‹nat_dst_ip=198.51.100.5›/‹nat_dst_port=8443› ‹src_nat_rule_name=r1› ‹dst_nat_rule_name=None› ‹protocol_id=6› ${JUNOS_POLICY} ‹session_id=905›`;

const FIREWALLS = {
  NETSCREENSESSIONLOG: `‹date=Feb  9 18:04:31› ‹device=fw-1› fw-1: NetScreen device_id=‹device_id=ns5› [Root]system-notification-00257(traffic): start_time=‹start_time="2025-02-09 18:04:01"› duration=‹duration=30› policy_id=‹policy_id=4› service=‹service=https› proto=‹proto=6› src zone=‹src_zone=Trust› dst zone=‹dst_zone=Untrust› action=‹action=Permit› sent=‹sent=70› rcvd=‹rcvd=900› src=${SRC_IP} dst=${DST_IP} src_port=‹src_port=5100› dst_port=‹dst_port=443› src-xlated ip=‹src_xlated_ip=203.0.113.1› port=‹src_xlated_port=6100› dst-xlated ip=‹dst_xlated_ip=198.51.100.5› port=‹dst_xlated_port=8443› session_id=‹session_id=905› reason=‹reason=Close - TCP FIN›`,
  RT_FLOW_EVENT: 'RT_FLOW_SESSION_DENY',
  RT_FLOW1: `‹event=RT_FLOW_SESSION_CLOSE›: ‹close_reason=session closed TCP FIN›: ${JUNOS_SESSION} 6(‹sent=390›) 4(‹received=1116›) ‹elapsed_time=30› UNKNOWN`,
  RT_FLOW2: `‹event=RT_FLOW_SESSION_CREATE›: session created ${JUNOS_SESSION} N/A`,
  RT_FLOW3: `‹event=RT_FLOW_SESSION_DENY›: session denied ${JUNOS_FLOW} ‹protocol_id=6›(0) ${JUNOS_POLICY} UNKNOWN`,
  SHOREWALL: `${TIMESTAMP} ‹nf_host=gw› kernel: [8.1] Shorewall:‹nf_action1=net2fw›:‹nf_action2=DROP›:IN=‹nf_in_interface=eth0› OUT= MAC=‹nf_dst_mac=00:00:5e:00:53:01›:‹nf_src_mac=00:00:5e:00:53:02›:08:00 SRC=‹nf_src_ip=192.0.2.8› DST=‹nf_dst_ip=198.51.100.4› LEN=‹nf_len=60› TOS=‹nf_tos=0x00› PREC=‹nf_prec=0x20› TTL=‹nf_ttl=52› ID=‹nf_id=311› DF PROTO=‹nf_protocol=TCP› SPT=‹nf_src_port=5100› DPT=‹nf_dst_port=22› SYN`,
};

const HOST = 'nagios_hostname=db-1';
const SERVICE = `${HOST} nagios_service=disk`;
const markNagiosEntry = (type: string, pairs: string): string => `‹nagios_type=${type}›: ${markColumns(';', pairs)}`;

/** By type. A last column that is lazy in the cloud captures nothing, so its text is context. */
const NAGIOS_ENTRIES = {
  'CURRENT SERVICE STATE': `${SERVICE} nagios_state=OK nagios_statetype=HARD nagios_statecode=1 nagios_message=a;b`,
  'CURRENT HOST STATE': `${HOST} nagios_state=UP nagios_statetype=HARD nagios_statecode=1 nagios_message=a;b`,
  'SERVICE NOTIFICATION': `nagios_notifyname=ops ${SERVICE} nagios_state=WARNING nagios_contact=mail nagios_message=91%`,
  'HOST NOTIFICATION': `nagios_notifyname=ops ${HOST} nagios_state=DOWN nagios_contact=mail nagios_message=lost`,
  'SERVICE ALERT': `${SERVICE} nagios_state=WARNING nagios_statelevel=SOFT nagios_attempt=2 nagios_message=91%`,
  'HOST ALERT': `${HOST} nagios_state=DOWN nagios_statelevel=SOFT nagios_attempt=2 nagios_message=lost`,
  'SERVICE FLAPPING ALERT': `${SERVICE} nagios_state=STARTED nagios_message=23%`,
  'HOST FLAPPING ALERT': `${HOST} nagios_state=STOPPED nagios_message=4%`,
  'SERVICE DOWNTIME ALERT': `${SERVICE} nagios_state=STARTED nagios_comment=resize`,
  'HOST DOWNTIME ALERT': `${HOST} nagios_state=STOPPED nagios_comment=reboot`,
  'PASSIVE SERVICE CHECK': `${SERVICE} nagios_state=0 nagios_comment=fine`,
  'PASSIVE HOST CHECK': `${HOST} nagios_state=0 nagios_comment=fine`,
  'SERVICE EVENT HANDLER': `${SERVICE} nagios_state=OK nagios_statelevel=SOFT nagios_event_handler_name=«clean»`,
  'HOST EVENT HANDLER': `${HOST} nagios_state=UP nagios_statelevel=SOFT nagios_event_handler_name=«ping»`,
  'TIMEPERIOD TRANSITION': 'nagios_service=24x7 nagios_unknown1=-1 nagios_unknown2=«1»',
};

const NAGIOS_COMMANDS = {
  DISABLE_SVC_CHECK: `${HOST} nagios_service=«disk»`,
  ENABLE_SVC_CHECK: `${HOST} nagios_service=«disk»`,
  DISABLE_HOST_CHECK: 'nagios_hostname=«db-1»',
  ENABLE_HOST_CHECK: 'nagios_hostname=«db-1»',
  PROCESS_SERVICE_CHECK_RESULT: `${SERVICE} nagios_state=0 nagios_check_result=fine`,
  PROCESS_HOST_CHECK_RESULT: `${HOST} nagios_state=0 nagios_check_result=fine`,
  SCHEDULE_HOST_DOWNTIME: `${HOST} nagios_start_time=1739124000 nagios_end_time=1739127600 nagios_fixed=1 nagios_trigger_id=0 nagios_duration=3600 author=ops comment=«reboot»`,
  DISABLE_HOST_SVC_NOTIFICATIONS: HOST,
  ENABLE_HOST_SVC_NOTIFICATIONS: HOST,
  DISABLE_HOST_NOTIFICATIONS: HOST,
  ENABLE_HOST_NOTIFICATIONS: HOST,
  DISABLE_SVC_NOTIFICATIONS: SERVICE,
  ENABLE_SVC_NOTIFICATIONS: SERVICE,
};

const NAGIOS = {
  NAGIOSTIME: '[‹nagios_epoch=1739124271›]',
  NAGIOS_WARNING: 'Warning: ‹nagios_message=a check timed out›',
  NAGIOS_TYPE_EXTERNAL_COMMAND: 'EXTERNAL COMMAND',
  NAGIOS_EC_SCHEDULE_SERVICE_DOWNTIME: 'SCHEDULE_SERVICE_DOWNTIME',
  NAGIOSLOGLINE: `[‹nagios_epoch=1739124271›] ${markNagiosEntry('HOST ALERT', NAGIOS_ENTRIES['HOST ALERT'])}`,
  ...Object.fromEntries([
    ...Object.entries(NAGIOS_ENTRIES).flatMap(([type, pairs]) => [
      [`NAGIOS_TYPE_${type.replaceAll(' ', '_')}`, type],
      [`NAGIOS_${type.replaceAll(' ', '_')}`, markNagiosEntry(type, pairs)],
    ]),
    ...Object.entries(NAGIOS_COMMANDS).flatMap(([command, pairs]) => [
      [`NAGIOS_EC_${command}`, command],
      [`NAGIOS_EC_LINE_${command}`, markNagiosEntry('EXTERNAL COMMAND', `nagios_command=${command} ${pairs}`)],
    ]),
  ]),
};

const DATABASES = {
  MONGO_LOG: `${TIMESTAMP} [‹component=conn4›] ‹message=end connection›`,
  MONGO_QUERY: '{ id: { $gt: 3 } }« ntoreturn:0»',
  MONGO_WORDDASH: 'order-lines',
  MONGO_SLOWQUERY:
    'query ‹database=shop›.‹collection=order-lines› query: ‹query={ id: 3 }› ntoreturn:‹ntoreturn=0› ntoskip:‹ntoskip=5› nscanned:‹nscanned=900› keyUpdates:0 nreturned:‹nreturned=1› reslen:64 ‹duration=130›ms',
  MONGO3_SEVERITY: 'W',
  MONGO3_COMPONENT: '-',
  MONGO3_LOG: `‹timestamp=${ISO}› ‹severity=I› ‹component=NETWORK›  [‹context=conn4›] ‹message=end connection›`,
  POSTGRESQL: '‹timestamp=02/09/2025 18:04:31› UTC ‹user_id=shop› ‹connection_id=67a8e.32c› ‹pid=812›',
  REDISTIMESTAMP: '09 Feb 18:04:31.250',
  REDISLOG: '[‹pid=812›] ‹timestamp=09 Feb 18:04:31.250› *« DB saved on disk»',
};

const RAILS_HEAD =
  'Started ‹verb=GET› "‹request=/cart?id=3›" for ‹clientip=192.0.2.8› at ‹timestamp=2025-02-09 18:04:31 +0100›';
const RAILS_PROCESSING =
  'Processing by ‹controller=CartsController›#‹action=show› as ‹format=HTML›\n  Parameters: {‹params="id"=>"3"›}\n  ';
const RAILS_FOOT =
  'Completed ‹response=200› OK in ‹totalms=33›ms (Views: ‹viewms=20.5›ms | ActiveRecord: ‹activerecordms=4.1›ms)';

const RUBY = {
  RUUID: '0123456789abcdef0123456789ABCDEF',
  RCONTROLLER: '‹controller=Admin::CartsController›#‹action=show›',
  RAILS3HEAD: RAILS_HEAD,
  RPROCESSING: RAILS_PROCESSING,
  RAILS3PROFILE: '(ActiveRecord: ‹activerecordms=4.1›ms«)»',
  RAILS3FOOT: RAILS_FOOT,
  RAILS3: `${RAILS_HEAD}\n${RAILS_PROCESSING}‹context=Rendered show.erb\n›${RAILS_FOOT}`,
  RUBY_LOGLEVEL: 'FATAL',
  RUBY_LOGGER:
    'W, [‹timestamp=2025-02-09T18:04:31.250› #‹pid=812›]  ‹loglevel=WARN› -- ‹progname=shop›: ‹message=slow: 3 s›',
  MCOLLECTIVE: 'I, [‹timestamp=2025-02-09T18:04:31.250› #‹pid=812›]  ‹event_level=INFO›« -- : ready»',
  MCOLLECTIVEAUDIT: `‹timestamp=${ISO}›:« reqid=7»`,
};

const RFC_5424 = `<‹syslog5424_pri=34›>‹syslog5424_ver=1› ‹syslog5424_ts=${ISO}› ‹syslog5424_host=gw-2› ‹syslog5424_app=shop› - ‹syslog5424_msgid=M7› ‹syslog5424_sd=[meta a="1"]›`;

const SYSLOG = {
  SYSLOGBASE2: `‹timestamp8601=${ISO}› <‹facility=4›.‹priority=6›> ‹logsource=gw-2›`,
  SYSLOGLINE: `${SYSLOG_BASE} ‹message=reloaded: 3 rules›`,
  SYSLOGPAMSESSION: `${SYSLOG_BASE} ‹message=‹pam_module=pam_unix›(‹pam_caller=su:session›): session ‹pam_session_state=opened› for user ‹username=kim› by ‹pam_by=(uid=0)››`,
  CRON_ACTION: 'BEGIN EDIT',
  CRONLOG: `${SYSLOG_BASE} (‹user=root›) ‹action=CMD› (‹message=/opt/rotate --all›)`,
  SYSLOG5424PRINTASCII: 'a~b!« c»',
  SYSLOG5424PRI: '<‹syslog5424_pri=34›>',
  SYSLOG5424SD: '[meta a="1"]',
  SYSLOG5424BASE: RFC_5424,
  SYSLOG5424LINE: `${RFC_5424} ‹syslog5424_msg=order placed›`,
};

export interface GrokSample {
  readonly name: string;
  readonly line: string;
  readonly match: string;
  readonly captures: Record<string, string>;
}

function parseSample([name, marked]: [string, string]): GrokSample {
  const stripCaptureMarks = (text: string) => text.replace(/‹\w+=|›/g, '');
  const innermostCapture = /‹(\w+)=([^‹›]*)›/;
  const captures: Record<string, string> = {};
  let match = marked.replace(/«[^»]*»/g, '');
  while (innermostCapture.test(match))
    match = match.replace(innermostCapture, (_, field: string, text: string) => (captures[field] = text));
  return { name, line: stripCaptureMarks(marked).replace(/[«»]/g, ''), match, captures };
}

export const GROK_SAMPLES = [
  GENERAL,
  AWS,
  BACULA,
  BRO,
  CISCO,
  EXIM,
  HAPROXY,
  JAVA,
  FIREWALLS,
  NAGIOS,
  DATABASES,
  RUBY,
  SYSLOG,
]
  .flatMap((samples) => Object.entries<string>(samples))
  .map(parseSample);
