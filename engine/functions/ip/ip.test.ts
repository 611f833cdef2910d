import { BlockList } from 'node:net';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileRules, evaluate } from '../../../tests/support/rules.ts';

it.each([
  ['ip_cidrmatch("192.0.2.0/24", "192.0.2.128/25")', 'True'],
  ['ip_cidrmatch("192.0.2.0/25", "192.0.2.0/24")', 'False'],
  ['ip_cidrmatch("192.0.2.1/24", "192.0.2.1")', "''"],
  ['ip_cidrmatch("0.0.0.0/0", "::1")', 'False'],
  ['ip_cidrmatch("10/8", v("absent"), default=None)', 'None'],
  ['ip_version("192.0.2.256")', "''"],
  ['ip_version("1::2::3")', "''"],
  ['ip_version(4294967296)', "'IPv6'"],
  ['ip_type("100.64.0.1")', "'carrier_grade_nat'"],
  ['ip_type("::ffff:192.0.2.1")', "'ipv4map'"],
  ['ip_type("fe80::1")', "'linklocal'"],
  ['ip_makenet("192.0.2.7")', "'192.0.2.7'"],
  ['ip_makenet("192.0.2.7/28")', "'192.0.2.0/28'"],
  ['ip_makenet("192.0.2.7", "255.0.255.0")', "''"],
  ['ip_makenet("192.0.2.1-192.0.2.2")', "''"],
  ['ip_makenet("2001:db8:0:0:1:0:0:0")', "'2001:db8:0:0:1::'"],
  ['ip_to_format("192.0.2.0/24")', "'192.0.2.0'"],
  ['ip_to_format("2001:db8::/32", 1)', "'2001:db8:0:0:0:0:0:0/32'"],
  ['ip_overlaps("192.0.2.128/25", "192.0.2.0/24")', '-1'],
  ['ip_overlaps("0.0.0.0/0", "::/0")', '0'],
  ['ip2long("255.255.255.255")', '4294967295'],
  ['ip2long("192.0.2", "short")', "'short'"],
  ['ip2long("::1")', '0'],
  ['long2ip(0)', "'0.0.0.0'"],
  ['long2ip("-1")', "''"],
])('%s gives %s', async (source, result) => expect(await evaluate(source)).toBe(result));

it.each([
  ['ipv4', fc.ipV4(), 32],
  ['ipv6', fc.ipV6(), 128],
] as const)('matches %s subnets as Node does', async (family, address, bits) => {
  const run = await compileRules('e_set("in", ip_cidrmatch(ip_makenet(v("member"), v("prefix")), v("ip")))');
  await fc.assert(
    fc.property(address, fc.oneof(fc.nat(3), fc.nat(bits)), address, (member, prefix, other) => {
      const subnet = new BlockList();
      subnet.addSubnet(member, prefix, family);
      for (const ip of [member, other])
        expect(run({ member, prefix: String(prefix), ip })[0]?.fields.in).toBe(String(subnet.check(ip, family)));
    }),
  );
});
