import { Float, type Value } from '../../../python/values.ts';
import { type Address, BITS } from '../address.ts';
import type { Format } from './database.ts';

const LAST_PRODUCT = 26;

/** The columns after the country, in their order, and which of the products DB1 to DB26 have them. */
const COLUMNS: readonly (readonly [string, string])[] = [
  ['province city', '3-26'],
  ['latitude longitude', '5-6 8-26'],
  ['zipcode', '9-12 14-16 18 20-22 24-26'],
  ['timezone', '11-18 20-22 24-26'],
  ['isp', '2 4 6-8 10 12 14 16 18-20 22-26'],
  ['domain', '7-8 10 12 14 16 18-20 22-26'],
  ['netspeed', '13-14 16-18 20 22 24-26'],
  ['idd_code area_code', '15-16 18 20-22 24-26'],
  ['weather_code weather_name', '17-18 20 22 24-26'],
  ['mcc mnc mobile_brand', '19-20 22-26'],
  ['elevation', '21-22 24-26'],
  ['usage_type', '23-26'],
];

function columnsOf(product: number): string[] {
  const covers = (range: string): boolean => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return product >= first && product <= last;
  };
  return COLUMNS.flatMap(([names, products]) => (products.split(' ').some(covers) ? names.split(' ') : []));
}

/** 6to4 and Teredo addresses are filed under the IPv4 address that they carry. */
function untunnelled(address: Address): Address {
  const { value } = address;
  if (value >> 112n === 0x2002n) return { version: 4, value: BigInt.asUintN(32, value >> 80n) };
  return value >> 96n === 0x2001_0000n ? { version: 4, value: BigInt.asUintN(32, ~value) } : address;
}

/**
 * IP2Location's format, little-endian. The header gives the product, the number of columns, a date, and for each IP
 * version the count and position (from 1) of its rows. A row is the first address of a range, then four bytes a
 * column: a float, or the position of a text that starts with its length.
 */
export const ip2location: Format = {
  name: 'IP2Location (.BIN)',
  provider: 'ip2location',
  recognises(file) {
    const [product = 0, columnCount = 0, , month = 0] = file;
    return product >= 1 && product <= LAST_PRODUCT && columnCount >= 2 + columnsOf(product).length && month <= 12;
  },
  open(file) {
    const columns = columnsOf(file.readUInt8(0));
    const tableAt = (header: number, addressSize: number) => {
      const rowSize = addressSize + 4 * (file.readUInt8(1) - 1);
      const table = { count: file.readUInt32LE(header), start: file.readUInt32LE(header + 4) - 1, rowSize };
      if (table.start + table.count * rowSize > file.length) throw new Error('it ends before its last row');
      return table;
    };
    const tables = { 4: tableAt(5, 4), 6: tableAt(13, 16) };
    const textAt = (at: number): string => file.toString('latin1', at + 1, at + 1 + file.readUInt8(at));

    const findCells = ({ version, value }: Address): number | undefined => {
      const { count, start, rowSize } = tables[version];
      // The highest address only marks the end of the last range.
      const sought = value === (1n << BigInt(BITS[version])) - 1n ? value - 1n : value;
      let low = 0;
      for (let high = count; low < high;) {
        const middle = (low + high) >>> 1;
        const at = start + middle * rowSize;
        const first =
          version === 4 ? file.readUInt32LE(at) : (file.readBigUInt64LE(at + 8) << 64n) | file.readBigUInt64LE(at);
        if (first <= sought) low = middle + 1;
        else high = middle;
      }
      return low === 0 ? undefined : start + (low - 1) * rowSize + BITS[version] / 8;
    };

    return (address) => {
      const cells = findCells(untunnelled(address));
      if (cells === undefined) return undefined;
      const countryAt = file.readUInt32LE(cells);
      const place: Record<string, Value> = { country_short: textAt(countryAt), country: textAt(countryAt + 3) };
      columns.forEach((name, index) => {
        const at = cells + 4 * (index + 1);
        const isDegrees = name === 'latitude' || name === 'longitude';
        place[name] = isDegrees ? new Float(Number(file.readFloatLE(at).toFixed(6))) : textAt(file.readUInt32LE(at));
      });
      const { country, country_short, province, city, latitude, longitude } = place;
      const builtInKeys = {
        country_en: country_short,
        province_en: province,
        city_en: city,
        lat: latitude,
        lon: longitude,
      };
      return { ...place, ...builtInKeys, country_long: country, region: province };
    };
  },
};
