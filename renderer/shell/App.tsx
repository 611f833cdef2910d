import './shell.css';
import { FolderOpen, X } from 'lucide-react';
import { useLayoutEffect } from 'react';
import { browseJobs, pullJob } from '../commands/publishing.ts';
import { editJob, newJob } from '../commands/workspace.ts';
import { EventPane } from '../panes/event/EventPane.tsx';
import { RESULT_VIEWS, SIDEBAR_SECTIONS, STATUS_ITEMS, shownToolOf } from '../panes/index.ts';
import { JobPage } from '../panes/job-page/JobPage.tsx';
import { QueryPage } from '../panes/query/QueryPage.tsx';
import { ResultsPane } from '../panes/results/ResultsPane.tsx';
import { RulesPane } from '../panes/rules/RulesPane.tsx';
import { DropZone } from '../panes/samples/DropZone.tsx';
import { RunsPane } from '../panes/sql/RunsPane.tsx';
import { WindowPane } from '../panes/sql/WindowPane.tsx';
import { ide, useIde } from '../store/index.ts';
import { hasQuery } from '../store/selectors.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Empty, Failure, Loading } from '../ui/Empty.tsx';
import { ConfirmationDialog } from './ConfirmationDialog.tsx';
import { Split } from './Split.tsx';
import { TitleBar } from './TitleBar.tsx';
import { ToolsPane } from './ToolsPane.tsx';

export function App() {
  const theme = useIde((state) => state.appearance.theme);
  const ready = useIde((state) => state.workspace !== undefined);
  const fault = useIde((state) => state.workspaceFault);
  const OpenDialog = useIde((state) => state.dialog);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  if (fault) {
    return <Failure title="The workspace cannot be opened">{fault}</Failure>;
  }
  if (!ready) return <Loading title="Opening the workspace" />;
  return (
    <div className="app">
      <TitleBar />
      <Split id="window" direction="horizontal" firstSize="176px" firstLeast={160} secondLeast={600} fixedFirst>
        <nav className="sidebar" aria-label="Workspace">
          {SIDEBAR_SECTIONS.map(({ id, Content }) => (
            <Content key={id} />
          ))}
        </nav>
        <main className="work">
          <Work />
          <JobPage />
          <QueryPage />
        </main>
      </Split>
      <footer className="status-bar">
        {STATUS_ITEMS.map(({ id, Content }) => (
          <Content key={id} />
        ))}
      </footer>
      {OpenDialog && <OpenDialog />}
      <ConfirmationDialog />
      <Alert />
    </div>
  );
}

function Work() {
  const id = useIde((state) => state.jobId);
  const fault = useIde((state) => state.jobFault);
  const toolHeight = useIde((state) => shownToolOf(state)?.leastHeight);
  const isSql = useIde(hasQuery);
  const Detail = useIde(({ view }) => RESULT_VIEWS.find(({ id }) => id === view)?.Detail) ?? EventPane;
  if (fault) {
    return (
      <Failure title="This job cannot be opened" action={<Button onClick={editJob.run}>Edit job.yml</Button>}>
        {fault}
      </Failure>
    );
  }
  if (id === undefined) {
    return (
      <Empty
        icon={FolderOpen}
        title="No jobs in this folder"
        action={
          <>
            <Button icon={newJob.icon} onClick={newJob.run}>
              Create the first job
            </Button>
            <Button icon={pullJob.icon} onClick={browseJobs.run}>
              Pull a published job
            </Button>
          </>
        }
      >
        A job reads one logstore, and its rules send each event to a target. It is a folder that holds job.yml and
        rules.sls.
      </Empty>
    );
  }
  return (
    <>
      <Split id="work" direction="horizontal" firstSize="49.4%" firstLeast={260} secondLeast={340}>
        <Split id="rules" direction="vertical" firstSize="80%" secondLeast={toolHeight}>
          <RulesPane />
          <ToolsPane />
        </Split>
        <Split id="results" direction="vertical" firstSize="56%" firstLeast={180}>
          {isSql ? <WindowPane /> : <ResultsPane />}
          {isSql ? <RunsPane /> : <Detail />}
        </Split>
      </Split>
      <DropZone />
    </>
  );
}

function Alert() {
  const alert = useIde((state) => state.alert);
  if (!alert) return null;
  return (
    <div className="alert" role="alert">
      <p>{alert}</p>
      <IconButton icon={X} label="Dismiss" onClick={ide().dismissAlert} />
    </div>
  );
}
