import { useState } from 'react';
import type { SecretEntry } from '../../../engine/workspace/secrets.ts';
import { ide, studio } from '../../store/index.ts';
import { connectionOf } from '../../store/publishing.ts';
import { FormDialog } from '../samples/FormDialog.tsx';
import { Choice } from '../samples/OptionFields.tsx';
import { Line } from '../stores/Line.tsx';
import { SecurityTokenLine } from './SecurityTokenLine.tsx';

/** Without `endpoint`, the user chooses the connection that it is for. */
export type WantedSecret = Pick<SecretEntry, 'kind' | 'name'> & { endpoint?: string };

type SecretDialogProps = WantedSecret & {
  /** A connection's key may be temporary credentials; a job's may not. */
  acceptsToken?: boolean;
  onClose(): void;
};

/** Saves a secret or a key pair. To open it over another dialog, render it beside that one, not inside. */
export function SecretDialog({ kind, name, endpoint, acceptsToken, onClose }: SecretDialogProps) {
  const names = ide().connections.map(({ name }) => name);
  const [connection, setConnection] = useState(() => connectionOf(ide()));
  const [id, setId] = useState('');
  const [secret, setSecret] = useState('');
  const [securityToken, setSecurityToken] = useState('');
  const isKey = kind === 'key';
  const entry = { name, service: endpoint ? { endpoint } : { connection } };
  const { saveKey, saveSecret } = studio.api.secrets;
  return (
    <FormDialog
      title={`${isKey ? 'Key pair' : 'Secret'} "${name}"`}
      intro={`It is kept outside the workspace, in a file that only you can read, and is never shown again. It is used only for ${endpoint || 'the service that you choose'}, and replaces one of this name there.`}
      action="Save"
      disabled={!secret || (isKey && !id)}
      submit={() =>
        isKey
          ? saveKey.mutate({ ...entry, key: { id, secret, securityToken } })
          : saveSecret.mutate({ ...entry, value: secret })
      }
      onClose={onClose}
    >
      {isKey && <Line label="AccessKey ID" value={id} onChange={setId} />}
      <Line
        wide={!isKey}
        label={isKey ? 'AccessKey secret' : 'Value'}
        type="password"
        value={secret}
        onChange={setSecret}
      />
      {acceptsToken && <SecurityTokenLine value={securityToken} onChange={setSecurityToken} />}
      {!endpoint && (
        <Choice
          label="For jobs on"
          choices={Object.fromEntries(names.map((name) => [name, name]))}
          value={connection}
          onChange={setConnection}
        />
      )}
    </FormDialog>
  );
}
