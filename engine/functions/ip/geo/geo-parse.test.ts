import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { buildBin, buildIpdb, buildMmdb, ipv6Prefix } from '../../../../tests/support/geo-databases.ts';
import { evaluate } from '../../../../tests/support/rules.ts';
import { attempt } from '../../../python/errors.ts';
import { mmdbReader } from './mmdb.ts';
import { openDatabase } from './open.ts';

const ipdb = buildIpdb(
  ['country_name', 'region_name', 'city_name', 'latitude', 'longitude'],
  { EN: 0 },
  {
    [ipv6Prefix(`${'0'.repeat(20)}ffffc00002`)]: ['Aland', 'North', 'Aton', '1.5', '-2.25'],
    [ipv6Prefix('20010db8')]: ['Bland', 'South', 'Bton', '', ''],
  },
);

const bin = buildBin(
  5,
  [
    [0xc000_0200n, 'AA', 'Aland', 'North', 'Aton', 1.5, -2.25],
    [0xc000_0300n, '-', '-', '-', '-', 0, 0],
  ],
  [[0x2001_0db8n << 96n, 'BB', 'Bland', 'South', 'Bton', 0, 0]],
);

const named = (en: string) => ({ names: { en } });
const mmdb = buildMmdb({
  [ipv6Prefix(`${'0'.repeat(24)}c00002`)]: {
    country: { iso_code: 'AA', ...named('Aland') },
    subdivisions: [named('North')],
    city: named('Aton'),
    location: { latitude: 1.5, longitude: -2.25 },
  },
  [ipv6Prefix('20010db8')]: {
    country: { iso_code: 'BB', names: { en: 'Bland', 'zh-CN': '乙国' } },
    city: named('Bton'),
  },
});

const builtIn = (file: Uint8Array | string, args: string) =>
  evaluate(`geo_parse(${args})`, {}, { resources: { geo_parse: { 'SLS-GeoIP': file } } });

const given = (file: Buffer, args: string) =>
  evaluate(`geo_parse(${args}, ip_db=b"${file.toString('hex').replace(/../g, '\\x$&')}")`);

describe.each([
  ['IPIP', ipdb, 'ipip'],
  ['IP2Location', bin, 'ip2location'],
  ['MaxMind', mmdb, 'ipip'],
])('%s', (_, file, provider) => {
  it.each(['192.0.2.0', '192.0.2.255', ' ::ffff:192.0.2.7 '])('finds %s in the file given', async (ip) => {
    expect(await given(file, `"${ip}", provider="${provider}"`)).toBe(
      "{'city': 'Aton', 'province': 'North', 'country': 'Aland'}",
    );
  });

  it('stands in for the built-in database', async () => {
    expect(await builtIn(file, '"192.0.2.7"')).toContain(
      "'country': 'Aland', 'province': 'North', 'city': 'Aton', 'lat': 1.5, 'lon': -2.25}",
    );
  });

  it('maps several addresses, with None for those it does not know', async () => {
    expect(await builtIn(file, '"2001:db8::1, 192.0.1.255,-,", keep_fields=(("city", "c"),), ip_sep=","')).toBe(
      "{'2001:db8::1': {'c': 'Bton'}, '192.0.1.255': None, '-': None}",
    );
  });

  it('leaves out keys that it lacks', async () => {
    expect(await builtIn(file, '"192.0.2.7", keep_fields=("isp", "constructor", "city")')).toBe("{'city': 'Aton'}");
  });

  it('answers with a place or a Python error when a byte is damaged', async () => {
    await mmdbReader.load();
    await fc.assert(
      fc.property(fc.noBias(fc.nat(file.length - 1)), fc.nat(255), (at, byte) => {
        const damaged = Uint8Array.from(file).with(at, byte);
        expect(() => attempt(() => openDatabase(damaged).inEnglish('192.0.2.7'))).not.toThrow();
      }),
    );
  });
});

it('gives Chinese names for the built-in database, as the cloud does', async () => {
  expect(await builtIn(mmdb, '"2001:db8::1", keep_fields=("country", "country_en")')).toBe(
    "{'country': '乙国', 'country_en': 'BB'}",
  );
});

it.each([
  ['a file that needs another provider', () => given(bin, '"192.0.2.7"'), 'needs provider="ip2location"'],
  ['a cut IPIP file', () => builtIn(ipdb.subarray(0, -1), '"192.0.2.7"'), 'is damaged'],
  ['a cut IP2Location file', () => builtIn(bin.subarray(0, -50), '"192.0.2.7"'), 'is damaged'],
  ['an archive', () => builtIn(Buffer.from('PK\x03\x04'), '"192.0.2.7"'), 'unpack it first'],
  ['an empty file', () => builtIn(Buffer.alloc(0), '"192.0.2.7"'), 'none of these databases'],
  ['a file given as text', () => builtIn('text', '"192.0.2.7"'), 'must be given as bytes'],
  ['a database read as text', () => evaluate('geo_parse("192.0.2.7", "text")'), 'format="binary"'],
])('explains %s', async (_, run, message) => {
  await expect(run()).rejects.toThrow(message);
});
