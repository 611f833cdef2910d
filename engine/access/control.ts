import { createHash, timingSafeEqual } from 'node:crypto';
import { ApiError } from '../protocol/errors.ts';
import { HIDDEN_VALUE } from '../protocol/jobs.ts';
import { checkSignature, readClaim, type SignedRequest } from '../protocol/signature.ts';
import { defaultRoleArn, parseRoleArn, REGION, type Resource, resourceArn, roleArn } from './arn.ts';
import type { Directory, Identity } from './directory.ts';
import { allowsHost, type HostList, ruleFor } from './hosts.ts';
import type { AccessKey } from './keys.ts';
import { type LogstoreUse, permissionsFor } from './needs.ts';
import { judge, LOG_SERVICE, PASS_ROLE, trusts } from './policy.ts';

/** Who signed a request. */
export interface Caller extends Identity {
  keyId: string;
}

/** What a job shows for its source or a destination. `role` is an ARN; undefined is its account's default role. */
export type Credential = { role: string } | { key: AccessKey } | undefined;

/** A refusal. Its message gives the reason and holds no secret, so it is fit for a reply, a log or a diagnostic. */
class AccessDenied extends ApiError {
  constructor(message: string) {
    super('Unauthorized', message);
  }
}

interface Sources {
  /** Asked at every check, so that a change holds at once. */
  directory(): Directory;
  hosts: HostList;
  /** The catalog. Its rejection for a missing project is passed on by every check. */
  projects: { getProject(name: string): Promise<{ owner: string }> };
}

/** With the words that start a sentence about it. */
type Actor = Identity & { title: string };

const digest = (text: string) => createHash('sha256').update(text).digest();
const keyActor = (id: string, { account, policies }: Identity): Actor => ({
  account,
  policies,
  title: `The key ${id}`,
});

function checkPolicies({ policies, title }: Actor, action: string, arn: string): void {
  const verdict = judge(policies, action, arn);
  if (verdict === 'allowed') return;
  const reason = verdict === 'denied' ? 'a policy denies it' : 'no policy allows it';
  throw new AccessDenied(`${title} may not do ${action} on ${arn}: ${reason}.`);
}

/** Decides what callers and jobs may do on one service. Each check rejects with `AccessDenied`. */
export class AccessControl {
  readonly #sources: Sources;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** Needs only the request's head, so that a stranger's body is never read. `now` is in milliseconds. */
  authenticate(request: SignedRequest, now: number): Caller {
    const claim = readClaim(request, now);
    const key = this.#sources.directory().keys.get(claim.keyId);
    // The id is not repeated: it may be a secret that was pasted in the wrong place.
    if (!key) throw new AccessDenied('This service has no such access key.');
    checkSignature(request, claim, key.secret);
    return { account: key.account, policies: key.policies, keyId: claim.keyId };
  }

  /** `action` is such as `log:GetLogStore`. */
  authorize(caller: Caller, action: string, resource: Resource): Promise<void> {
    return this.#check(keyActor(caller.keyId, caller), action, resource);
  }

  /**
   * For each credential of a job that is being made or changed. A role must be one that the caller may pass, and that
   * trusts the caller's account. A key pair proves itself, and is checked when it is used; but one that comes without its
   * secret, to keep the stored one, lends the caller another's rights, and so is passed like a role.
   */
  checkPass(caller: Caller, credential: Credential): void {
    if (credential && 'key' in credential) {
      const { id, secret } = credential.key;
      if ((secret && secret !== HIDDEN_VALUE) || id === caller.keyId) return;
      if (judge(caller.policies, PASS_ROLE, `acs:ram::${caller.account}:key/${id}`) === 'allowed') return;
      throw new AccessDenied(
        `The key ${caller.keyId} may not use a key pair that the job has stored. Send its secret, or get ${PASS_ROLE} on acs:ram::${caller.account}:key/<its id>.`,
      );
    }
    const arn = this.#arnOf(credential, caller.account);
    checkPolicies(keyActor(caller.keyId, caller), PASS_ROLE, arn);
    this.#assume(arn, caller.account);
  }

  /**
   * For a running job's use of a logstore on this service. Call it before every read, and every try at a write: it
   * takes microseconds, and rights may have changed. A missing project rejects as the catalog's `getProject` does.
   */
  async authorizeJob(jobProject: string, credential: Credential, used: LogstoreUse): Promise<void> {
    const actor = await this.authenticateJob(jobProject, credential);
    for (const { action, resource } of permissionsFor(used)) await this.#check(actor, action, resource);
  }

  /** Rejects if the key is unknown, or the job may not assume the role. */
  async authenticateJob(jobProject: string, credential: Credential): Promise<Actor> {
    const { owner } = await this.#sources.projects.getProject(jobProject);
    if (credential && 'key' in credential) return this.#holderOf(credential.key);
    return this.#assume(this.#arnOf(credential, owner), owner);
  }

  /** Call it before every connection that a job opens. */
  async checkHost(host: string, port: number): Promise<void> {
    const wanted = ruleFor(host, port);
    if (!wanted) throw new AccessDenied('A job may contact only a host name or address, at a port from 1 to 65535.');
    const { directory, hosts } = this.#sources;
    if (allowsHost(directory().hosts, wanted) || allowsHost(await hosts.read(), wanted)) return;
    throw new AccessDenied(`This service may not contact ${wanted}. ${hosts.howToAllow(wanted)}`);
  }

  /** `endpoint` is as `parseEndpoint` gives it. */
  async checkEndpoint(endpoint: string): Promise<void> {
    const { hostname, port, protocol } = new URL(endpoint);
    await this.checkHost(hostname, Number(port || (protocol === 'https:' ? 443 : 80)));
  }

  async #check(actor: Actor, action: string, resource: Resource): Promise<void> {
    const { account, title } = actor;
    if (!resource.inOwnAccount && (await this.#sources.projects.getProject(resource.project)).owner !== account)
      throw new AccessDenied(`${title} is of account ${account}, which does not own the project ${resource.project}.`);
    checkPolicies(actor, action, resourceArn(resource, REGION, account));
  }

  #arnOf(credential: { role: string } | undefined, jobAccount: string): string {
    if (!credential) return defaultRoleArn(jobAccount);
    const role = parseRoleArn(credential.role);
    // The text is not repeated: it may be a secret that was pasted in the wrong place.
    if (!role) throw new AccessDenied("A role's ARN has the form acs:ram::<account id>:role/<name>.");
    return roleArn(role);
  }

  #assume(arn: string, jobAccount: string): Actor {
    const role = this.#sources.directory().roles.get(arn);
    if (!role)
      throw new AccessDenied(`This service has no role ${arn}. Its operator declares roles in the access file.`);
    if (trusts(role.trust, role.account, jobAccount)) return { ...role, title: `The role ${arn}` };
    throw new AccessDenied(
      `The role ${arn} does not trust the jobs of account ${jobAccount}: its trust must allow ${jobAccount}@${LOG_SERVICE}.`,
    );
  }

  #holderOf({ id, secret }: AccessKey): Actor {
    const key = this.#sources.directory().keys.get(id);
    if (key && timingSafeEqual(digest(key.secret), digest(secret))) return keyActor(id, key);
    throw new AccessDenied("This service has no access key with the id and secret of the job's key pair.");
  }
}
