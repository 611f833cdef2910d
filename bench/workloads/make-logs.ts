// Writes input for a script of this directory to standard output: `node make-logs.ts NAME LINES`.
import { once } from 'node:events';

let seed = 2463534242;
function draw(limit: number): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) % limit;
}

const oneOf = <T>(...choices: T[]): T | undefined => choices[draw(choices.length)];
/** Mostly small, now and then large. */
const longTailed = (limit: number): number => draw(1 + draw(1 + draw(limit)));
const id = (): string => draw(2 ** 32).toString(16);
const host = (): string => `${oneOf('192.0.2', '198.51.100')}.${1 + draw(254)}`;
const topic = (): string | undefined => oneOf('maps', 'tickets', 'weather', 'rooms', 'trains', 'guides', 'account');

let milliseconds = Date.UTC(2026, 2, 1, 23);
function moment(): string {
  milliseconds += draw(60);
  return new Date(milliseconds).toISOString();
}

function agent(): string | undefined {
  const [major, build] = [132 - longTailed(30), 6000 + longTailed(300)];
  const system = oneOf('Windows NT 10.0; Win64; x64', 'X11; Linux x86_64', 'Macintosh; Intel Mac OS X 10_15_7');
  const chrome = `Mozilla/5.0 (${system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${major}.0.${build}.0 Safari/537.36`;
  return oneOf(
    chrome,
    chrome,
    `${chrome} Edg/${major}.0.${build}.0`,
    `Mozilla/5.0 (${system}; rv:${major}.0) Gecko/20100101 Firefox/${major}.0`,
    `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.${draw(6)} Safari/605.1.15`,
    'Mozilla/5.0 (compatible; Googlebot/2.1; +http://example.com/bot.html)',
  );
}

const makers: Record<string, () => string | object> = {
  balancer() {
    const accepted = moment().slice(0, 19).replace('T', ' ').replaceAll('-', '/');
    const query = oneOf(
      '',
      `?from=${oneOf('Oslo', 'Porto', '%E5%8C%97%E4%BA%AC')}&seats=${1 + draw(6)}`,
      `?ref=${id()}`,
    );
    const answer = `${longTailed(6000)} ${oneOf(200, 200, 200, 302, 404, 503)} ${draw(90_000)} ${oneOf('--', '--', '--', 'CD', 'SH', 'PR')}`;
    const request = `${oneOf('GET', 'GET', 'POST')} /v2/${topic()}/${id()}${query}`;
    return `${host()}:${1024 + draw(64_000)} [${accepted}] https-in ${topic()}-pool/web${draw(12)} ${answer} "${request}"`;
  },
  tiers: () => ({
    at: moment(),
    trace: id() + id(),
    account: `user${longTailed(20_000)}`,
    plan: oneOf('free', 'free', 'team', 'enterprise'),
    endpoint: `/v2/${topic()}`,
    latency: longTailed(3000),
    cached: draw(4) === 0,
    ...(draw(10) === 0 && { error: `upstream "${topic()}" timed out` }),
    client: host(),
  }),
  browsers: () => ({ at: moment(), visitor: id(), page: `/${topic()}/${draw(500)}`, client: host(), agent: agent() }),
  shipments() {
    const parcels = Array.from({ length: 1 + longTailed(8) }, () => ({
      code: `P${id()}`,
      grams: 50 + draw(30_000),
      packing: oneOf(20, 150, 900),
    }));
    const payload = { shipment: id(), phone: `555-${1000 + draw(9000)}`, to: oneOf('Malmö', 'Graz', '成都'), parcels };
    const kind = oneOf('booked', 'booked', 'loaded', 'delivered', 'heartbeat');
    return { sent: moment(), queue: `depot-${draw(9)}`, kind, payload: JSON.stringify(payload) };
  },
  firewall() {
    const flow = `proto=${oneOf('tcp', 'udp')} from=${host()} to=${host()} dport=${oneOf(22, 53, 443, 443, 5432, 8080)}`;
    const detail = `zone=${oneOf('inside', 'outside', 'dmz')} ${flow} rule="${topic()} policy ${draw(40)}"`;
    return `${moment()} fw${draw(16)}.example.com ${oneOf('INFO', 'INFO', 'WARN')} ${oneOf('allow', 'allow', 'deny')} ${detail}`;
  },
};

const [name = '', lines] = process.argv.slice(2);
const make = makers[name];
if (!make) throw new Error(`Name one of ${Object.keys(makers).join(', ')}.`);
for (let left = Number(lines); left > 0; left -= 1000) {
  const made = Array.from({ length: Math.min(left, 1000) }, make);
  const text = made.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}
