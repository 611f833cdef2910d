import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildBin, buildIpdb, ipv6Prefix } from '../support/geo-databases.ts';
import { evaluate } from '../support/rules.ts';
import { type Comparison, expectAgreement, json, textOf } from './calls.ts';
import { askPython } from './python.ts';

const PRELUDE = `
from IPy import IP
def or_default(work):
    try:
        return work()
    except Exception:
        return ""
`;

const pick = <T>(...options: T[]) => fc.noBias(fc.constantFrom(...options));
const joined = (separator: string, ...parts: fc.Arbitrary<unknown>[]) =>
  fc.tuple(...parts).map((texts) => texts.join(separator));

const byte = pick(0, 0, 0, 1, 10, 16, 32, 64, 100, 127, 128, 168, 169, 172, 192, 224, 254, 255);
const ipv4 = joined('.', byte, byte, pick(0, 0, 1, 255), pick(0, 0, 128, 255));
const mask = pick('255.0.0.0', '255.255.255.0', '255.255.255.255', '0.0.0.0', '255.0.255.0', '255.240');
const hex = (max: number, step = 1) => fc.noBias(fc.nat(max)).map((value) => (value * step).toString(16));
const group = pick('0', '0', '0', '1', 'ffff', '0DB8');
const ipv6 = fc.oneof(
  joined(':', ...Array(8).fill(group)),
  joined('', hex(255, 256), pick('::', '::1')),
  joined('', pick('2001:'), hex(127, 512), pick('::')),
  joined('', pick('2001:', '2003:', '2610:', '2620:', '64:ff9b::'), hex(40), pick('::', '')),
  joined('', pick('ff', '20', '24', '26', '28', '2a', '2c', 'fe'), hex(255), pick('::')),
  joined('', pick('::ffff:', '::', '1:2:3:4:5:6:', '2001:db8::'), ipv4),
);
const network4 = fc.oneof(
  ipv4,
  joined('/', ipv4, fc.oneof(pick(0, 1, 8, 12, 16, 24, 25, 32, 33), mask)),
  joined('-', ipv4, ipv4),
);
const network6 = fc.oneof(ipv6, joined('/', ipv6, pick(0, 3, 16, 32, 64, 128, 129)));
const odd = fc.oneof(
  textOf([...'0019af..::/- ', '255', '256', '0x', '::'], 7),
  fc.nat(2 ** 33),
  fc.nat(2 ** 33).map(String),
);
const network = json(fc.oneof(network4, network6, odd, pick('0123456789abcdef'.repeat(2), '192.0.2.0-192.0.2.63')));

it.each<Comparison>([
  ['ip_version($0)', 'or_default(lambda: f"IPv{IP($0).version()}")', network],
  ['ip_type($0)', 'or_default(lambda: IP($0).iptype().lower())', json(fc.oneof(network4, ipv6, ipv6, ipv6))],
  ['ip_to_format($0, $1)', 'or_default(lambda: IP($0).strNormal($1))', network, json(fc.nat(3))],
  ['ip_makenet($0)', 'or_default(lambda: str(IP($0, make_net=True)))', network],
  [
    'ip_makenet($0, $1)',
    'or_default(lambda: str(IP($0).make_net($1)))',
    json(fc.oneof(ipv4, ipv6)),
    json(fc.oneof(mask, fc.nat(130))),
  ],
  ['ip_cidrmatch($0, $1)', 'or_default(lambda: IP($1) in IP($0))', network, network],
  ['ip_cidrmatch($0, $1)', 'or_default(lambda: IP($1) in IP($0))', json(network4), json(network4)],
  ['ip_overlaps($0, $1)', 'or_default(lambda: IP($0).overlaps($1))', json(network4), json(network4)],
  ['ip_overlaps($0, $1)', 'or_default(lambda: IP($0).overlaps($1))', json(network6), json(network6)],
  ['(ip2long($0), long2ip(ip2long($0)))', '(IP($0).int(), $0)', json(fc.ipV4())],
])('%s', (...comparison) => expectAgreement(comparison, PRELUDE));

/** The makers' readers open a database by its path. */
const WITH_FILE = `
import tempfile
def answer(hex, *row):
    with tempfile.NamedTemporaryFile() as file:
        file.write(bytes.fromhex(hex))
        file.flush()
        return read(file.name, *row)
`;

const locate = (file: Buffer, ip: string, keys: string[]) =>
  evaluate(
    `geo_parse("${ip}", keep_fields=${JSON.stringify(keys)})`,
    {},
    { resources: { geo_parse: { 'SLS-GeoIP': file } } },
  );

it("reads every IP2Location product as its maker's library does", async () => {
  const keys = `country_short country_long region city latitude longitude isp domain zipcode timezone netspeed idd_code
    area_code weather_code weather_name mcc mnc mobile_brand elevation usage_type`.split(/\s+/);
  const reader = `${WITH_FILE}
import IP2Location
def read(path, ip, keys):
    found = vars(IP2Location.IP2Location(path).get_all(ip))
    return {key: float(found[key]) if key.endswith("itude") else found[key] for key in keys if key in found}
`;
  const rows = Array.from({ length: 26 }, (_, at) => at + 1).flatMap((product) => {
    const hasDegrees = product >= 5 && product !== 7;
    const row = (first: bigint, name: string) =>
      [
        first,
        name,
        `${name} land`,
        ...Array.from({ length: 26 }, (_, at) => (hasDegrees && at >> 1 === 1 ? at + 0.1 : name + at)),
      ] as const;
    const file = buildBin(
      product,
      [row(0n, 'AA'), row(0xc000_0200n, 'BB')],
      [row(0n, 'CC'), row(0x2001_0db8n << 96n, 'DD')],
    );
    const ips = [
      '192.0.1.255',
      '192.0.2.0',
      '255.255.255.255',
      '::ffff:192.0.2.1',
      '2002:c000:201::',
      '100::',
      '2001:db8::',
    ];
    return ips.map((ip) => ({ file, ip }));
  });
  const expected = askPython(
    reader,
    rows.map(({ file, ip }) => [file.toString('hex'), ip, keys]),
  );
  expect(await Promise.all(rows.map(({ file, ip }) => locate(file, ip, keys)))).toEqual(expected);
});

it("reads an IPIP file as its maker's library does", async () => {
  const fields = ['country_name', 'region_name', 'city_name'];
  const file = buildIpdb(
    fields,
    { EN: 0, CN: 3 },
    {
      [ipv6Prefix(`${'0'.repeat(20)}ffffc00002`)]: ['A', 'B', 'C', '甲', '乙', '丙'],
      [ipv6Prefix('20010db8')]: ['D', 'E', '', '丁', '戊', ''],
    },
  );
  const ips = ['192.0.2.0', '192.0.2.255', '2001:db8::1'];
  const reader = `${WITH_FILE}\nimport ipdb\ndef read(path, ip):\n    return ipdb.City(path).find_map(ip, "CN")`;
  const expected = askPython(
    reader,
    ips.map((ip) => [file.toString('hex'), ip]),
  );
  expect(await Promise.all(ips.map((ip) => locate(file, ip, fields)))).toEqual(expected);
});
