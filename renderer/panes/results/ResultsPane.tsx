import './results.css';
import { ScrollText, Search } from 'lucide-react';
import { tabColour } from '../../design/colours.ts';
import { formatCount } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { isStale, shownTabOf, summaryOf, tabsOf } from '../../store/selectors.ts';
import { Button } from '../../ui/Button.tsx';
import { Empty, Failure, Loading } from '../../ui/Empty.tsx';
import { Swatch } from '../../ui/Swatch.tsx';
import { Tab, TabList, TabPanel, Tabs } from '../../ui/Tabs.tsx';
import { AdvancedBar, HeldPreview } from '../advanced/AdvancedBar.tsx';
import { ExportMenu } from '../export/controls.tsx';
import { ValueFilterBadge } from '../fields/ValueFilterBadge.tsx';
import { RouteFilterBadge } from '../flow/RouteFilterBadge.tsx';
import { RESULT_VIEWS } from '../index.ts';
import { MissingTarget } from '../job/MissingTarget.tsx';
import { LiveBar } from '../samples/LiveBar.tsx';
import { FilterBadge } from './FilterBadge.tsx';
import { FilterInput } from './FilterInput.tsx';
import { Ledger } from './Ledger.tsx';

/** No tab of the engine's has an empty id. */
const ALL = '';

export function ResultsPane() {
  return (
    <div className="pane">
      <AdvancedBar />
      <LiveBar />
      <Results />
    </div>
  );
}

function Results() {
  const hasPreview = useIde((state) => state.preview !== undefined);
  const tabs = useIde(tabsOf);
  const shown = useIde((state) => shownTabOf(state)?.id ?? ALL);
  const stale = useIde(isStale);
  const isCounting = useIde((state) => summaryOf(state)?.status === 'running');
  const viewId = useIde((state) => state.view);
  const view = RESULT_VIEWS.find(({ id }) => id === viewId);
  if (!hasPreview) return <NoPreview />;
  return (
    <Tabs
      className={stale ? 'pane results stale' : 'pane results'}
      selected={shown}
      onSelect={(id) => ide().narrowEvents({ tab: id || undefined, route: undefined })}
    >
      <Ledger />
      <TabList label="Targets" holdsHeight={isCounting}>
        <Tab id={ALL}>All</Tab>
        {tabs.map(({ id, name, count, missing }) => (
          <Tab key={id} id={id} title={missing ? `${name}: job.yml has no target of this name` : name}>
            <Swatch colour={tabColour(tabs, id)} hollow={missing} />
            <span className="clip">{name}</span> <span className="tab-count count">({formatCount(count)})</span>
          </Tab>
        ))}
      </TabList>
      <TabPanel id={shown}>
        <MissingTarget />
        <FilterBar />
        {view && <view.Content />}
      </TabPanel>
    </Tabs>
  );
}

function NoPreview() {
  const sample = useIde((state) => state.sample);
  const fault = useIde((state) => state.previewFault);
  if (!sample) {
    return (
      <Empty icon={ScrollText} title="No sample yet">
        Paste some logs anywhere, or drop a file on the window, to see where the rules send each event.
      </Empty>
    );
  }
  if (fault?.kind === 'invalid') {
    return <Failure title="The rules have errors">Mend those under Problems, and the preview appears.</Failure>;
  }
  if (fault?.kind === 'held') return <HeldPreview />;
  if (fault?.kind === 'failed') {
    return (
      <Failure title="The preview did not finish" action={<Button onClick={ide().runPreview}>Try again</Button>}>
        {fault.message}
      </Failure>
    );
  }
  return <Loading title={`Reading ${sample.name}`} />;
}

function FilterBar() {
  const view = useIde((state) => state.view);
  const Bar = RESULT_VIEWS.find(({ id }) => id === view)?.Bar ?? Filters;
  return (
    <div className="pane-bar filter-bar">
      <Bar />
      <fieldset className="segments" aria-label="View">
        {RESULT_VIEWS.map(({ id, title }) => (
          <button key={id} type="button" aria-pressed={id === view} onClick={() => ide().showView(id)}>
            {title}
          </button>
        ))}
      </fieldset>
    </div>
  );
}

function Filters() {
  const { line } = useIde((state) => state.query);
  const filteredLine = useIde((state) => state.filteredLine);
  return (
    <>
      <Search className="faint" />
      {line && (
        <FilterBadge of="line" tone={filteredLine ? 'hint' : 'warning'}>
          {line.outcome === 'missed' ? 'warned' : line.outcome} at{' '}
          {filteredLine ? `line ${filteredLine}` : 'a line that was removed'}
        </FilterBadge>
      )}
      <RouteFilterBadge />
      <ValueFilterBadge />
      <FilterInput />
      <ExportMenu />
    </>
  );
}
