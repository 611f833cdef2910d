import { PARAMETER_SECRETS, type ShopClient, START_TIME, WRITER_KEY } from '../shop.ts';
import { waitUntil } from './release.ts';

const ROLE_ARN = 'acs:ram::1001:role/pipeline';
const WRITER_AUTH = { accessKeyId: WRITER_KEY.id, accessKeySecret: WRITER_KEY.secret };

const createSink = (logstore: string, auth = {}) => ({ name: logstore, project: 'shop', logstore, ...auth });

function createTransformation(name: string, sinks: object[], configuration = {}) {
  return { name, type: 'ETL', configuration: { script: '', logstore: 'raw', sinks, ...configuration } };
}

function createOrdersJob(amountExpression: string, salt: string) {
  return createTransformation(
    'orders',
    [createSink('orders', { roleArn: ROLE_ARN }), createSink('large', WRITER_AUTH)],
    {
      script: [
        `e_set("zone", "\${zone}", "digest", md5_encoding("\${salt}"), "amount", ct_int(${amountExpression}))`,
        'e_if(ct_int(v("amount")) > 100, e_coutput("large"))',
      ].join('\n'),
      parameters: { zone: 'east', salt },
      openParameters: ['zone'],
    },
  );
}

/** Two windows of one minute. */
function createSqlJob(name: string, destLogstore: string, sourceLogstore = 'raw') {
  return {
    name,
    type: 'ScheduledSQL',
    displayName: 'Orders per minute',
    schedule: { type: 'FixedRate', interval: '1m', delay: 30 },
    configuration: {
      script: '* | SELECT count(*) AS orders FROM log',
      sourceLogstore,
      destProject: 'shop',
      destLogstore,
      destAccessKeyId: WRITER_KEY.id,
      destAccessKeySecret: WRITER_KEY.secret,
      fromTimeExpr: '@m-1m',
      toTimeExpr: '@m',
      fromTime: START_TIME + 60,
      toTime: START_TIME + 180,
      maxRetries: 1,
      maxRunTimeInSeconds: 60,
    },
  };
}

export async function createLogstores({ call, createLogstore, writeEvents }: ShopClient): Promise<void> {
  await call('POST /', { projectName: 'shop', description: 'A bookshop' });
  for (const name of ['raw', 'orders', 'large', 'copies', 'totals']) await createLogstore(name);
  await createLogstore('sharded', { shardCount: 2, ttl: 90, autoSplit: true, maxSplitShard: 8 });
  await call('POST /logstores/raw/index', { keys: { amount: { type: 'long', doc_value: true } } });
  const orders = [
    { id: '1', amount: '5' },
    { id: '2', amount: '500' },
    { id: '3', amount: '7 EUR' },
    { id: '4', amount: 'many' },
  ];
  await writeEvents('raw', orders);
  await writeEvents('raw', [{ id: '5', amount: '9', note: '书店 \x1d\x1e\x1f "\n', empty: '' }], START_TIME + 60);
  for (const id of ['a', 'b', 'c']) await writeEvents('sharded', [{ id }]);
}

export async function createJobs({ call, readEvents }: ShopClient): Promise<void> {
  const getJob = (name: string) => call(`GET /jobs/${name}`);
  const listFailedEvents = () => call('GET /jobs/orders/failedevents');

  // Events 3 and 4 fail. After the update, the replay delivers event 3, and event 4 fails again.
  await call('POST /jobs', createOrdersJob('v("amount")', PARAMETER_SECRETS.replaced));
  await waitUntil(async () => (await listFailedEvents()).total === 2 && (await readEvents('orders')).length === 3);
  await call('PUT /jobs/orders', createOrdersJob('str_replace(v("amount"), " EUR", "")', PARAMETER_SECRETS.current));
  await call('PUT /jobs/orders/failedevents?action=REPLAY');
  await waitUntil(() => listFailedEvents().then(({ total, replaying }) => total === 1 && !replaying));

  await call('POST /jobs', createTransformation('copy', [createSink('copies')]));
  await call('POST /jobs', createTransformation('held', [createSink('absent')]));
  await waitUntil(async () => (await getJob('held')).holds.length > 0 && (await readEvents('copies')).length === 5);

  await call('POST /jobs', createSqlJob('totals', 'totals'));
  await call('POST /jobs', createSqlJob('failing', 'absent-totals'));
  await waitUntil(async () => (await getJob('totals')).finished && (await getJob('failing')).finished);

  const parameters = { token: PARAMETER_SECRETS.deletedJob };
  await call('POST /jobs', createTransformation('deleted', [createSink('absent')], { parameters }));
}

/** From store format 3: replaced rows, a late window, a wait, a run that started over, and a job that will lose events. */
export async function createRecoveryJobs({ call, createLogstore, readEvents, writeEvents }: ShopClient): Promise<void> {
  const waitForJob = (name: string, predicate) => waitUntil(async () => predicate(await call(`GET /jobs/${name}`)));
  for (const name of ['visits', 'visit-totals', 'visit-copies', 'gated']) await createLogstore(name);
  await writeEvents('visits', [{ id: 'v1' }]);
  await call('POST /jobs', createSqlJob('revised', 'visit-totals', 'visits'));
  await waitForJob('revised', ({ finished }) => finished);
  await writeEvents('visits', [{ id: '2' }]);
  const query = { from: 0, to: 2 ** 31, query: 'orders: 2' };
  await waitUntil(async () => (await call('POST /logstores/visit-totals/logs', query)).data.length === 1);
  // The rows have been consumed after this read, so the next late event is only reported.
  await readEvents('visit-totals');
  await writeEvents('visits', [{ id: '3' }]);
  await waitForJob('revised', ({ health }) => health.lateEvents === 1);

  const script = 'e_set("id", ct_int(v("id")))';
  await call('POST /jobs', createTransformation('rerun', [createSink('visit-copies')], { logstore: 'visits', script }));
  await waitUntil(async () => (await readEvents('visit-copies')).length === 2);
  await call('PUT /jobs/rerun?action=RERUN');
  await waitUntil(async () => (await readEvents('visit-copies')).length === 4);

  const sinks = [createSink('never-created'), createSink('gated')];
  await call('POST /jobs', createTransformation('feeder', sinks, { logstore: 'visits' }));
  await waitForJob('feeder', ({ holds }) => holds.length > 0);
  await call('POST /jobs', createSqlJob('waiting', 'visit-totals', 'gated'));
  await waitForJob('waiting', ({ waiting }) => waiting);

  await createLogstore('expiring', { ttl: 1 });
  await call('POST /jobs', createTransformation('lossy', [createSink('gated')], { logstore: 'expiring' }));
  await call('PUT /jobs/lossy?action=STOP');
  await waitForJob('lossy', ({ status }) => status === 'STOPPED');
}

/** The changes that an embedded store's fixture has only in its write-ahead log. */
export async function changeJobs({ call }: ShopClient): Promise<void> {
  await call('DELETE /jobs/deleted');
  const parameters = { token: PARAMETER_SECRETS.uncheckpointed };
  await call('POST /jobs', createTransformation('stopped', [createSink('absent')], { parameters }));
  await call('PUT /jobs/stopped?action=STOP');
  await waitUntil(async () => (await call('GET /jobs/stopped')).status === 'STOPPED');
  await waitUntil(async () => (await call('GET /jobs/held')).holds.length > 0);
  for (const name of ['orders', 'copy'])
    await waitUntil(async () => (await call(`GET /jobs/${name}`)).status === 'RUNNING');
}
