import { FlaskConical, Pin, PinOff } from 'lucide-react';
import { makeTest } from '../../commands/tests.ts';
import { formatCount } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { selectedPinOf } from '../../store/pins.ts';
import { reportsOf, shownTestOf } from '../../store/tests.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Keys } from '../../ui/Keys.tsx';
import { Item, Section } from '../sidebar/Section.tsx';
import { StatusIcon } from './StatusIcon.tsx';

export function TestsSection() {
  const job = useIde((state) => state.job);
  const names = useIde((state) => state.testNames);
  const reports = new Map(useIde(reportsOf).map((test) => [test.name, test]));
  const shown = useIde((state) => state.tool === 'tests' && shownTestOf(state));
  if (!job) return null;
  return (
    <Section title="Tests">
      {names.map((name) => (
        <Item
          key={name}
          icon={<StatusIcon test={reports.get(name)} />}
          label={name}
          current={name === shown}
          onClick={() => ide().showTest(name)}
        />
      ))}
      {names.length === 0 && <li className="item-none">None yet</li>}
    </Section>
  );
}

export function PinsSection() {
  const pins = useIde((state) => state.pins);
  const current = useIde(selectedPinOf);
  if (pins.length === 0) return null;
  return (
    <Section title="Pinned">
      {pins.map((pin) => {
        const part = pin.identity.at(-1)?.startsWith('copy') ? 'copy' : pin.identity[0];
        const label = `Event ${formatCount(pin.input + 1)}${part ? `, ${part}` : ''}`;
        const unpin = () => ide().unpin([pin]);
        return (
          <Item
            key={pin.id}
            icon={<Pin />}
            label={label}
            title={`${label} of ${pin.sample}\n\n${pin.glimpse}`}
            current={pin === current}
            note={<span className="clip pin-sample">{pin.sample}</span>}
            action={<IconButton className="item-action" icon={PinOff} label={`Unpin ${label}`} onClick={unpin} />}
            onClick={() => ide().showPin(pin)}
          />
        );
      })}
      <Item
        icon={<FlaskConical />}
        label="Make a test"
        current={false}
        note={<Keys keys={makeTest.keys} />}
        onClick={makeTest.run}
      />
    </Section>
  );
}
