import './design/base.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { bindKeys } from './commands/index.ts';
import { joinDesktop } from './desktop/join.ts';
import { App } from './shell/App.tsx';
import { ide, studio } from './store/index.ts';
import { installActivationFilter } from './ui/activation.ts';
import { Failure } from './ui/Empty.tsx';

// A new token in the address means a new studio, and a browser does not reload for a fragment.
addEventListener('hashchange', () => location.reload());
installActivationFilter();
bindKeys();
joinDesktop();
ide().followPreview();
void ide().openWorkspace();

const root = createRoot(document.getElementById('root') as HTMLElement);
root.render(<App />);
studio.refused.addEventListener('abort', () =>
  root.render(
    <Failure title="This address is incomplete or out of date">
      Open the whole address that Sluice printed when it last started, with the part after #.
    </Failure>,
  ),
);
