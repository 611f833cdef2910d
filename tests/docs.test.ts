import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { accessJsonSchema } from '../engine/access/file-format.ts';
import { jobJsonSchema } from '../engine/workspace/definition.ts';
import { testJsonSchema } from '../engine/workspace/test-format.ts';
import { PAGES } from './docs-pages.ts';
import { referencePage } from './support/reference-page.ts';

describe('generated files are current (`npm run docs` rewrites them)', () => {
  it('the function reference', async () => {
    await expect(referencePage()).toMatchFileSnapshot('../docs/functions.md');
  });

  it("job.yml's schema", async () => {
    await expect(`${JSON.stringify(jobJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../docs/job.schema.json');
  });

  it("the access file's schema", async () => {
    await expect(`${JSON.stringify(accessJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../docs/access.schema.json');
  });

  it("a rule test's schema", async () => {
    await expect(`${JSON.stringify(testJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../docs/test.schema.json');
  });
});

it.each(PAGES)('%s links only to files that exist', (page) => {
  const prose = readFileSync(page, 'utf8').replace(/```.*?```|`[^`\n]*`/gs, '');
  const links = Array.from(prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, link]) => link);
  expect(links.filter((link) => !existsSync(path.join(path.dirname(page), link)))).toEqual([]);
});
