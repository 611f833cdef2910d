import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

function formatNotice(directory: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(path.join(directory, 'package.json'), 'utf8'));
  const texts = readdirSync(directory)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(path.join(directory, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  const terms =
    texts.join('\n\n') || `By ${author?.name ?? author ?? 'its authors'}. The package holds no licence file.`;
  return `${name} ${version} (${license})\n\n${terms}\n`;
}

/** Returns Sluice's licence and that of every package with a file in `bundledPaths`, the inputs of an esbuild metafile. */
export function formatLicences(bundledPaths: readonly string[]): string {
  const directories = new Set(bundledPaths.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return ['.', ...[...directories].sort()].map(formatNotice).join(`\n${'-'.repeat(80)}\n\n`);
}
