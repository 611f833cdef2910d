import { type GrokFamily, type GrokPattern, matchAny, parenthesize } from '../family.ts';

const VOLUME = '"%{BACULA_VOLUME:volume}"';
const DEVICE = '"%{BACULA_DEVICE:device}"';
const DEVICE_PATH = parenthesize('%{BACULA_DEVICEPATH}');
const ON_DEVICE = `on device ${DEVICE} ${DEVICE_PATH}`;
const CLIENT = '%{BACULA_HOST:client}';
const JOB = '%{BACULA_JOB:job}';
const SIZE = '%{BACULA_CAPACITY}';
const CLOCK = '%{HOUR}:%{MINUTE}';
const AT_TIME = `at %{MONTHDAY}-%{MONTH}-%{YEAR} ${CLOCK}`;
const INDENT = String.raw`\s+`;
const ERROR_TEXT = 'ERR=%{GREEDYDATA:berror}';
const PRUNED_JOBS = `%{INT} Jobs* for client ${CLIENT} from catalog.`;

const matchFatalError = (text: string): string => `Fatal error: ${text}`;
const matchFileError = (action: string): string => `${INDENT}${action} %{DATA}: ${ERROR_TEXT}`;
const matchSocketError = (sourceLine: number, action: string): string =>
  `bsock.c:${sourceLine} ${action} to (Client: ${CLIENT}|Storage daemon) on %{HOSTNAME}:%{POSINT}. ${ERROR_TEXT}`;

/** By the name after `BACULA_LOG_`, in the order in which `BACULA_LOGLINE` tries them. */
const MESSAGES: Readonly<Record<string, GrokPattern>> = {
  MAX_CAPACITY: [
    'A volume reached its size limit',
    `User defined maximum volume capacity ${SIZE} exceeded ${ON_DEVICE}`,
  ],
  END_VOLUME: ['A volume is full', `End of medium on Volume ${VOLUME} Bytes=${SIZE} Blocks=${SIZE} ${AT_TIME}.`],
  NEW_VOLUME: ['A volume was created', `Created new Volume ${VOLUME} in catalog.`],
  NEW_LABEL: ['A volume was labelled', `Labeled new Volume ${VOLUME} ${ON_DEVICE}.`],
  WROTE_LABEL: [
    'A prelabelled volume was labelled',
    `Wrote label to prelabeled Volume ${VOLUME} on device "%{BACULA_DEVICE}" ${DEVICE_PATH}`,
  ],
  NEW_MOUNT: ['A volume was mounted', `New volume ${VOLUME} mounted ${ON_DEVICE} ${AT_TIME}.`],
  NOOPEN: ['A file could not be opened', matchFileError('Cannot open')],
  NOOPENDIR: ['A directory could not be opened', matchFileError('Could not open directory')],
  NOSTAT: ["A file's status could not be read", matchFileError('Could not stat')],
  NOJOBS: ['A volume has no jobs left', `There are no more Jobs associated with Volume ${VOLUME}. Marking it purged.`],
  ALL_RECORDS_PRUNED: ['A volume has no records left', `All records pruned from Volume ${VOLUME}; marking it "Purged"`],
  BEGIN_PRUNE_JOBS: ['Pruning of jobs began', 'Begin pruning Jobs older than %{INT} month %{INT} days .'],
  BEGIN_PRUNE_FILES: ['Pruning of files began', 'Begin pruning Files.'],
  PRUNED_JOBS: ['Jobs were pruned', `Pruned ${PRUNED_JOBS}`],
  PRUNED_FILES: ['Files were pruned', `Pruned Files from ${PRUNED_JOBS}`],
  ENDPRUNE: ['Pruning ended', 'End auto prune.'],
  STARTJOB: ['A backup began', `Start Backup JobId %{INT}, Job=${JOB}`],
  STARTRESTORE: ['A restore began', `Start Restore Job ${JOB}`],
  USEDEVICE: ['A device was chosen', `Using Device ${DEVICE}`],
  DIFF_FS: [
    'Another file system was skipped',
    `${INDENT}%{UNIXPATH} is a different filesystem. Will not descend from %{UNIXPATH} into it.`,
  ],
  JOBEND: [
    "A job's duration and transfer rate",
    'Job write elapsed time = %{DATA:elapsed}, Transfer rate = %{NUMBER} ([GKM])? Bytes/second',
  ],
  NOPRUNE_JOBS: ['No jobs needed pruning', 'No Jobs found to prune.'],
  NOPRUNE_FILES: ['No files needed pruning', 'No Files found to prune.'],
  VOLUME_PREVWRITTEN: ['A volume already has data', `Volume ${VOLUME} previously written, moving to end of data.`],
  READYAPPEND: ['A volume is ready for appending', `Ready to append to end of Volume ${VOLUME} size=%{INT}`],
  CANCELLING: ['A duplicate job is being cancelled', 'Cancelling duplicate JobId=%{INT}.'],
  MARKCANCEL: ['A job will be cancelled', `JobId %{INT}, Job ${JOB} marked to be canceled.`],
  CLIENT_RBJ: ["A client's command ran before the job", 'shell command: run ClientRunBeforeJob "%{GREEDYDATA:runjob}"'],
  VSS: ['A Volume Shadow Copy message', '(Generate )?VSS (Writer)?'],
  MAXSTART: ['A job started too late', matchFatalError('Job canceled because max start delay time exceeded.')],
  DUPLICATE: [
    'A duplicate job was refused',
    matchFatalError('JobId %{INT:duplicate} already running. Duplicate job not allowed.'),
  ],
  NOJOBSTAT: ['The file daemon returned no status', matchFatalError('No Job status returned from FD.')],
  FATAL_CONN: ['A connection failed permanently', matchFatalError(matchSocketError(133, 'Unable to connect'))],
  NO_CONNECT: ['A connection attempt failed', `Warning: ${matchSocketError(127, 'Could not connect')}`],
  NO_AUTH: [
    'Authentication failed',
    matchFatalError('Unable to authenticate with File daemon at %{HOSTNAME}. Possible causes:'),
  ],
  NOSUIT: ['A backup became a full one', 'No prior or suitable Full backup found in catalog. Doing FULL backup.'],
  JOB: [
    "The heading of a job's report",
    `(Error: )?Bacula %{BACULA_HOST} %{BACULA_VERSION} ${parenthesize('%{BACULA_VERSION}')}:`,
  ],
  NOPRIOR: ['No earlier full backup exists', 'No prior Full backup Job record found.'],
};

const MESSAGE_PATTERNS: GrokFamily = Object.fromEntries(
  Object.entries(MESSAGES).map(([suffix, pattern]) => [`BACULA_LOG_${suffix}`, pattern]),
);

export const BACULA: GrokFamily = {
  BACULA_TIMESTAMP: ['Such as 06-May 07:08', `%{MONTHDAY}-%{MONTH} ${CLOCK}`],
  BACULA_HOST: ["A daemon's name", '[-0-9A-Za-z]+'],
  BACULA_VOLUME: ["A volume's name", '%{USERNAME}'],
  BACULA_DEVICE: ["A device's name", '%{USERNAME}'],
  BACULA_DEVICEPATH: ["A device's path", '%{UNIXPATH}'],
  BACULA_CAPACITY: ['A number with thousands separators', '%{INT}{1,3}(,%{INT}%{INT}%{INT})*'],
  BACULA_VERSION: ['A version or a release date', '%{USERNAME}'],
  BACULA_JOB: ["A job's name", '%{USERNAME}'],
  ...MESSAGE_PATTERNS,
  BACULA_LOGLINE: [
    'A Bacula line with any of the BACULA_LOG_ messages',
    `%{BACULA_TIMESTAMP:bts} %{BACULA_HOST:hostname} JobId %{INT:jobid}: (${matchAny(Object.keys(MESSAGE_PATTERNS))})`,
  ],
};
