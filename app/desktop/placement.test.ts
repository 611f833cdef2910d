import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { place } from './placement.ts';

const box = (x, y, width, height) => ({ x, y, width, height });
const primary = box(0, 30, 1920, 1050);
const left = box(-1280, 0, 1280, 720);

it.each([
  ['centres the first window', undefined, box(277, 155, 1366, 800)],
  ['leaves a window where it was', box(100, 90, 1000, 700), box(100, 90, 1000, 700)],
  ['leaves a window on a second screen', box(-1200, 20, 1000, 600), box(-1200, 20, 1000, 600)],
  ['centres a window whose screen has gone', box(2500, 90, 1000, 700), box(460, 205, 1000, 700)],
  ['moves a window to the screen with most of it', box(-800, 50, 1000, 600), box(-1000, 50, 1000, 600)],
  ['brings a title bar back into reach', box(100, -300, 1000, 700), box(100, 30, 1000, 700)],
  ['shrinks a window to its screen', box(-1280, 0, 1400, 900), left],
  ['enlarges a window that is too small to use', box(100, 90, 5, 5), box(100, 90, 900, 560)],
])('%s', (_name, last, placed) => {
  expect(place(last, primary, [primary, left])).toEqual(placed);
});

it('always puts the window wholly on one screen', async () => {
  const [position, size] = [fc.integer({ min: -4000, max: 4000 }), fc.integer({ min: 1, max: 4000 })];
  const anyBox = fc.record({ x: position, y: position, width: size, height: size });
  await fc.assert(
    fc.property(anyBox, fc.array(anyBox, { minLength: 1 }), (last, screens) => {
      const { x, y, width, height } = place(last, screens[0], screens);
      return screens.some((s) => x >= s.x && y >= s.y && x + width <= s.x + s.width && y + height <= s.y + s.height);
    }),
  );
});
