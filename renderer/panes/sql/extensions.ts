import type { Extension } from '@codemirror/state';
import { ide } from '../../store/index.ts';
import { queryCompletion } from '../query/completion.ts';
import { queryLanguage } from '../query/language.ts';
import { basics } from '../rules/extensions/basics.ts';
import { diagnostics } from '../rules/extensions/diagnostics.ts';
import { syntaxColours } from '../rules/extensions/syntax.ts';
import { textSync } from '../rules/extensions/text-sync.ts';

/** The editor's features for query.sql. */
export const SQL_EXTENSIONS: Extension = [
  textSync,
  diagnostics,
  queryCompletion(() => ide().sqlSample?.fields),
  basics('SQL', 'search | SQL, or SQL alone, such as  * | SELECT count(*) AS events LIMIT 1'),
  queryLanguage,
  syntaxColours,
];
