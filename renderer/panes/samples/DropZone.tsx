import './samples.css';
import { FileDown } from 'lucide-react';
import { useEffect, useState } from 'react';
import { importFilesInto } from '../../commands/stores.tsx';
import { ide, useIde } from '../../store/index.ts';
import { runExclusive } from '../../ui/activation.ts';
import { Empty } from '../../ui/Empty.tsx';
import { addFiles, addPasted } from './intake.ts';

const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

function onPaste({ target, clipboardData }: ClipboardEvent): void {
  if (target instanceof Element && target.closest('input, textarea, [contenteditable], dialog')) return;
  const text = clipboardData?.getData('text/plain');
  if (clipboardData?.files.length) void runExclusive(() => addFiles(clipboardData.files));
  else if (text?.trim()) void runExclusive(() => addPasted(text));
}

/** Makes a sample of a file dropped anywhere, and of what is pasted outside a text box. */
export function DropZone() {
  const [dragging, setDragging] = useState(false);
  const logstore = useIde((state) => state.queryPage?.place.logstore);

  useEffect(() => {
    const listening = new AbortController();
    // Capturing gets there before the editor, which would insert the file's text.
    const options = { signal: listening.signal, capture: true };
    const onDrag = (event: DragEvent): void => {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      setDragging(event.type === 'dragover');
      if (event.type !== 'drop') return;
      const { queryPage } = ide();
      if (queryPage) importFilesInto(queryPage.place, event.dataTransfer?.files);
      else void addFiles(event.dataTransfer?.files);
    };
    addEventListener('dragover', onDrag, options);
    addEventListener('drop', onDrag, options);
    addEventListener('dragleave', (event) => event.relatedTarget ?? setDragging(false), options);
    addEventListener('paste', onPaste, options);
    return () => listening.abort();
  }, []);

  if (!dragging) return null;
  return (
    <div className="drop-zone">
      <Empty icon={FileDown} title={logstore ? `Drop to import into ${logstore}` : 'Drop to use as the sample'}>
        A log file of any size, plain or gzipped.
      </Empty>
    </div>
  );
}
