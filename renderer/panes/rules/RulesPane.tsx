import './rules.css';
import './tooltips.css';
import { EditorView } from '@codemirror/view';
import { useEffect, useRef } from 'react';
import { saveRules } from '../../commands/rules.ts';
import { ide, useIde } from '../../store/index.ts';
import { hasQuery, isStale, isUnsaved } from '../../store/selectors.ts';
import { Button } from '../../ui/Button.tsx';
import { Keys } from '../../ui/Keys.tsx';
import { RulesConflict } from '../job/RulesConflict.tsx';
import { UnkeptEdits } from '../job/UnkeptEdits.tsx';
import { SQL_EXTENSIONS } from '../sql/extensions.ts';
import { StarterPrompt } from '../starter/StarterPrompt.tsx';
import { EXTENSIONS } from './extensions/index.ts';
import { EDITOR_ID } from './handle.ts';
import { OutsideEditNotice } from './OutsideEditNotice.tsx';

export function RulesPane() {
  const documentId = useIde((state) => state.documentId);
  const formatStatus = useIde((state) => state.formatStatus);
  const file = useIde((state) => state.job?.scriptFile);
  const isSql = useIde(hasQuery);
  const unsaved = useIde(isUnsaved);
  const stale = useIde(isStale);
  const host = useRef<HTMLDivElement>(null);

  // Each job gets a new editor, so that undo never brings back another's text.
  useEffect(() => {
    if (!documentId || !host.current) return;
    const extensions = isSql ? SQL_EXTENSIONS : EXTENSIONS;
    const view = new EditorView({ parent: host.current, doc: ide().rules ?? '', extensions });
    return () => view.destroy();
  }, [documentId, isSql]);

  return (
    <section className="pane">
      <div className="pane-bar">
        <h2>{isSql ? 'SQL' : 'Rules'}</h2>
        <span className="faint">{file}</span>
        {unsaved && (
          <span className="badge" data-tone="warning">
            Draft
          </span>
        )}
        {formatStatus && (
          <span className="clip faint" role="status">
            {formatStatus}
          </span>
        )}
        {unsaved ? (
          <Button className="push" look="quiet" onClick={saveRules.run}>
            {saveRules.label} <Keys keys={saveRules.keys} />
          </Button>
        ) : (
          <span className="push faint saved">Saved</span>
        )}
      </div>
      {!isSql && <StarterPrompt />}
      <RulesConflict />
      <OutsideEditNotice />
      <UnkeptEdits />
      <div id={EDITOR_ID} ref={host} className="editor" data-stale={stale} />
    </section>
  );
}
