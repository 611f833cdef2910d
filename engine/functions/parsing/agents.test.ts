import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { runRules } from '../../../tests/support/rules.ts';
import { agentDatabase, PREFILTER_COST, RuleSet, readRules } from './agent-rules.ts';

await agentDatabase.load();
const database = parse(agentDatabase.get());
const reference = createRequire(import.meta.url)('uap-ref-impl')(database);

it.each(['user_agent_parsers', 'os_parsers', 'device_parsers'] as const)('reads %s as YAML does', (section) => {
  expect(readRules(section)).toEqual(database[section]);
});

it.each(['user_agent_parsers', 'os_parsers', 'device_parsers'] as const)(
  'finds the first of %s that fits',
  async (section) => {
    const rules = readRules(section);
    const regexes = rules.map(({ regex, regex_flag }) => new RegExp(regex, regex_flag));
    // The generator knows no word boundaries, empty groups or empty alternatives.
    const simpler = (regex) => new RegExp(regex.replace(/\\b|\(\)/g, '').replace(/(\(\?:|\(|\|)\|/g, '$1x{0}|'));
    const samples = rules.map(({ regex }) =>
      fc.sample(fc.stringMatching(simpler(regex), { size: 'xsmall' }), { numRuns: 2 }),
    );
    const agents = (await Promise.all(samples)).flat();
    const ruleSet = new RuleSet(section);
    for (let search = 0; search < PREFILTER_COST; search++) ruleSet.firstMatch('');
    for (const agent of [...agents, ...agents.map((each) => each.toUpperCase())])
      expect(ruleSet.firstMatch(agent)?.[0]).toEqual(rules[regexes.findIndex((regex) => regex.test(agent))]);
  },
);

const present = (part: object) => Object.fromEntries(Object.entries(part).filter(([, value]) => value));

describe("ua_parse_all agrees with the database's reference parser", () => {
  it.each([
    'Mozilla/5.0 (Windows NT 6.1; WOW64; Trident/7.0; rv:11.0) like Gecko',
    'Mozilla/5.0 (iPad; CPU OS 16_3_1 like Mac OS X) AppleWebKit/605.1.15 CriOS/110.0.5481.83 Mobile/15E148',
    'Mozilla/5.0 (Linux; U; Android 4.4.2.1; en-us; HUAWEI G750-T01 Build/KOT49H) Version/4.0 Mobile Safari/534.30',
    'Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:109.0) Gecko/20100101 Firefox/115.0',
    'Mozilla/5.0 (compatible; ExampleBot/2.1; +https://example.com/bot)',
    'Reader/31 CFNetwork/1240.0.4 Darwin/20.6.0',
    'curl/8.4.0',
    '-',
  ])('%s', async (agent) => {
    const [output] = await runRules('e_set("parts", ua_parse_all(v("agent")))', { agent });
    const { ua, os, device } = reference.parse(agent);
    const { patchMinor, ...system } = os;
    expect(JSON.parse(output.fields.parts)).toEqual({
      device: present(device),
      os: present({ ...system, patch_minor: patchMinor }),
      user_agent: present(ua),
    });
  });
});
