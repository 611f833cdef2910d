import { expect, it } from 'vitest';
import { Frozen } from './frozen.ts';

it('gives the bytes that version 0.1.0 gave for a seed, which rule tests have stored', () => {
  const frozen = new Frozen(0, 'seed é');
  let eventIndex = 0;
  frozen.follow(() => eventIndex);
  expect(frozen.randomBytes(16).toHex()).toBe('8ad2d8d270b4a38de9755fbbf334c58a');
  expect(frozen.randomBytes(8).toHex()).toBe('90fcf92472bdc950');
  eventIndex = 3;
  expect(frozen.randomBytes(16).toHex()).toBe('5cf26f9410b639346de608072ff09cfb');
});
