import * as fc from 'fast-check';

const words = (text: string) => fc.constantFrom(...text.split(' '));

const atoms = words(String.raw`a a b b A é 😀 1 - \n . \d \w \W \s \S [ab] [^a] [a-z] [\W\d] [^\S\n] \1`);
const anchors = words(String.raw`^ $ \A \Z \b \B (?<=a) (?<!\w) (?<=(.)) (?<=\ba)`);
const repeats = words('* + ? *? +? ?? {2} {0,2} {1,2}? {0}');
const openers = words('( ( ( (?: (?: (?> (?= (?! (?i: (?s: (?-i:');

const { choice } = fc.letrec<{ item: string; sequence: string; choice: string }>((tie) => ({
  item: fc.oneof(
    { maxDepth: 2, depthSize: 'medium' },
    { arbitrary: atoms, weight: 3 },
    anchors,
    { arbitrary: fc.tuple(atoms, fc.oneof(repeats, words('*+ ++'))).map((parts) => parts.join('')), weight: 2 },
    {
      arbitrary: fc
        .tuple(openers, tie('choice'), fc.option(repeats, { nil: '', freq: 2 }))
        .map(([open, body, repeat]) => `${open}${body})${repeat}`),
      weight: 4,
    },
  ),
  sequence: fc.array(tie('item'), { maxLength: 3 }).map((items) => items.join('')),
  choice: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((items) => items.join('|')),
}));

/** Patterns that are nearly all well formed. */
export const patterns = fc
  .tuple(fc.constantFrom('', '', '', '(?i)', '(?m)', '(?s)', '(?a)'), choice)
  .map((parts) => parts.join(''));

/** Pieces of syntax in any order. */
export const patternSoup = fc.string({
  unit: fc.constantFrom(
    ...'aab1 0,-^$.*+?|()()[][]{}\\#\n',
    ...String.raw`(?x) (?i) (?: (?# (?<= (?(1) (a) \x41 \x \d \b \1 \01 {1,2} (?P=n)`.split(' '),
  ),
  maxLength: 7,
});

export const texts = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'aaabbA1 -\n'), maxLength: 8 }),
  fc.string({ unit: fc.constantFrom(...'aabAéÉ😀日٤² \n'), maxLength: 6 }),
);
