/** What an editor asks of the language. Each function takes text and offsets, half-typed too, and gives plain data. */
export { lint } from '../lint/index.ts';
export { type Completion, type Completions, complete, type FieldInfo, type Surroundings } from './complete.ts';
export { format, syntaxErrors } from './format.ts';
export { type Hover, hover, type SignatureHelp, signatureHelp } from './help.ts';
export { type Highlight, type HighlightKind, highlight } from './highlight.ts';
export { type ExampleInfo, type FunctionInfo, type ParameterInfo, type Reference, reference } from './reference.ts';
