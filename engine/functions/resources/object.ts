import { decodeBytes } from '../../python/codecs.ts';
import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { t } from '../../runtime/types.ts';
import { encodingParam, errorsParam } from '../codec-params.ts';
import { inflate, zlib } from '../encoding/compression.ts';
import { fixtureOf } from './fixture.ts';
import { credential, firstRetry, longestRetry, seconds, securityToken, setting, textOf, timingOf } from './params.ts';
import { readLive } from './requests.ts';

export const ossFile = defineFunction({
  name: 'res_oss_file',
  doc: 'Gives an object from OSS, as text or bytes. Offline, it comes from the fixture named after `file`.',
  params: {
    endpoint: p.required(setting, "The bucket's endpoint."),
    ak_id: p.optional(setting, "The access key's id; a public object needs none."),
    ak_key: p.optional(credential, "The access key's secret."),
    bucket: p.required(setting, 'The bucket.'),
    file: p.required(t.string, "The object's path, without a leading slash."),
    format: p.default(t.oneOf(['text', 'binary']), 'text', 'Whether to give text or bytes.'),
    change_detect_interval: {
      ...seconds(0, 'Seconds between checks for a change; 0 reads once.'),
      aliases: ['fetch_interval'],
    },
    base_retry_back_off: firstRetry,
    max_retry_back_off: { ...longestRetry, aliases: ['refresh_retry_max'] },
    encoding: encodingParam(),
    error: errorsParam('ignore'),
    decompress: p.optional(t.oneOf(['gzip']), 'How the object is compressed.'),
    region: p.optional(setting, "The bucket's region, if `endpoint` does not name it. Only on Sluice."),
    security_token: securityToken,
  },
  returns: ['str', 'bytes'],
  needs: [zlib],
  examples: [
    {
      source: 'res_oss_file("oss.example.com", bucket="lists", file="zones.csv")',
      resources: { res_oss_file: { 'zones.csv': 'zone,region' } },
      gives: "'zone,region'",
    },
  ],
  run(args, { environment }) {
    const { file, format, encoding, error, decompress } = args;
    const stored = environment.live
      ? readLive(environment.live, {
          reader: 'res_oss_file',
          endpoint: textOf(args.endpoint),
          user: textOf(args.ak_id),
          secret: textOf(args.ak_key),
          securityToken: textOf(args.security_token),
          region: textOf(args.region),
          bucket: textOf(args.bucket),
          file,
          timing: timingOf(args.change_detect_interval, args),
        })
      : t.bytes.convert(fixtureOf(environment, 'res_oss_file', file));
    const bytes = decompress ? inflate(decompress, stored) : stored;
    return format === 'binary' ? bytes : decodeBytes(bytes, encoding, error);
  },
});
