import { Ellipsis, FileClock, FileText, FolderInput, Radio, Trash2 } from 'lucide-react';
import { useShallow } from 'zustand/shallow';
import { LIVE_CONTROLS, REPLAYS } from '../../commands/live.ts';
import { changeReading } from '../../commands/samples.ts';
import { formatBytes } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import type { Sample } from '../../store/samples.ts';
import { hasRules } from '../../store/selectors.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { Item, Section } from './Section.tsx';

export function SamplesSection() {
  const job = useIde((state) => state.job);
  const samples = useIde((state) => state.samples);
  const current = useIde((state) => state.sample);
  if (!job) return null;
  return (
    <Section title="Samples">
      {samples.map((sample) => (
        <Item
          key={`${sample.live?.feed ?? sample.scratch} ${sample.name}`}
          icon={sample.live ? <Radio /> : sample.scratch ? <FileClock /> : <FileText />}
          label={sample.name}
          title={sample.scratch ? `${sample.name}: a scratch copy, outside the workspace` : sample.name}
          current={sample === current}
          note={!sample.live && formatBytes(sample.bytes)}
          action={<SampleMenu sample={sample} />}
          onClick={() => ide().selectSample(sample)}
        />
      ))}
      {samples.length === 0 && <li className="item-none">None yet</li>}
    </Section>
  );
}

function SampleMenu({ sample }: { sample: Sample }) {
  const { name, scratch, live } = sample;
  const controls = useIde(useShallow((state) => LIVE_CONTROLS.filter(({ when }) => live && when(state))));
  const ofFile = [...(hasRules(ide()) ? REPLAYS : []), changeReading].map((command) => ({
    ...command,
    run() {
      ide().selectSample(sample);
      return command.run();
    },
  }));
  const ofScratch = [
    { label: 'Keep in the job', icon: FolderInput, run: () => ide().keepSample(name) },
    { label: 'Discard', icon: Trash2, run: () => ide().discardSample(name) },
  ];
  return (
    <Menu items={live ? controls : [...ofFile, ...(scratch ? ofScratch : [])]}>
      <IconButton className="item-action" icon={Ellipsis} label={`Actions for ${name}`} />
    </Menu>
  );
}
