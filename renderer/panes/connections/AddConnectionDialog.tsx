import { useState } from 'react';
import { ide } from '../../store/index.ts';
import { FormDialog } from '../samples/FormDialog.tsx';
import { Choice } from '../samples/OptionFields.tsx';
import { SecurityTokenLine } from '../secrets/SecurityTokenLine.tsx';
import { Line } from '../stores/Line.tsx';

const KINDS = { service: 'A Sluice service', region: 'An Alibaba Cloud region' };
const CREDENTIAL_SOURCES = { key: 'An access key', profile: 'A profile of the aliyun command' };

/** The props are for one that is rendered beside another dialog. */
export function AddConnectionDialog({ onAdd, onClose }: { onAdd?(name: string): void; onClose?(): void }) {
  const [form, setForm] = useState({
    kind: 'service',
    name: '',
    endpoint: '',
    region: '',
    credentialSource: 'key',
    profile: 'default',
    id: '',
    secret: '',
    securityToken: '',
  });
  const bind = (field: keyof typeof form) => ({
    value: form[field],
    onChange: (value: string) => setForm({ ...form, [field]: value }),
  });
  const { kind, id, secret, securityToken } = form;
  const [name, endpoint, region] = [form.name.trim(), form.endpoint.trim(), form.region.trim()];
  const isRegion = kind === 'region';
  const usesProfile = isRegion && form.credentialSource === 'profile';
  const profile = form.profile.trim();
  return (
    <FormDialog
      title="Add a connection"
      intro="Nothing is contacted until you open or test it. The key is kept in a file that only you can read, and is never shown again. Leave it empty if it is in the environment."
      action="Add"
      disabled={!name || !(usesProfile ? profile : isRegion ? region : endpoint)}
      onClose={onClose}
      submit={() =>
        ide()
          .addConnection({
            name,
            ...(usesProfile
              ? { profile }
              : { key: id || secret ? { id, secret, ...(isRegion && { securityToken }) } : undefined }),
            ...(isRegion ? { region: region || undefined } : { endpoint }),
          })
          .then(() => onAdd?.(name))
      }
    >
      <Line label="Name" className="field" placeholder="Staging" {...bind('name')} />
      <Choice label="Kind" choices={KINDS} {...bind('kind')} />
      {isRegion ? (
        <>
          <Line label="Region" placeholder={usesProfile ? "The profile's" : 'cn-hangzhou'} {...bind('region')} />
          <Choice label="Credentials" choices={CREDENTIAL_SOURCES} {...bind('credentialSource')} />
        </>
      ) : (
        <Line wide label="Endpoint" placeholder="https://logs.example.com" {...bind('endpoint')} />
      )}
      {usesProfile ? (
        <Line wide label="Profile" {...bind('profile')} />
      ) : (
        <>
          <Line label="AccessKey ID" {...bind('id')} />
          <Line label="AccessKey secret" type="password" {...bind('secret')} />
          {isRegion && <SecurityTokenLine {...bind('securityToken')} />}
        </>
      )}
    </FormDialog>
  );
}
