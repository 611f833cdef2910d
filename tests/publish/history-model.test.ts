import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { canRollBack, planRollback, pull, rollBack } from '../../engine/publish/index.ts';
import { embeddedService } from '../remote/support.ts';
import { folderWith } from '../support/cli.ts';
import { freshHome, jobFolder, serviceAt } from './support.ts';

const embedded = embeddedService();
freshHome();

/** A version is the value that each of two rules sets. The rules are far enough apart to merge. */
type Version = readonly [number, number];
const formatRules = ([a, b]: Version) => `e_set("a", ${a})\n\n# between\n\ne_set("b", ${b})\n`;
const isEqual = (one?: Version, other?: Version) => String(one) === String(other);
const INITIAL: Version = [0, 0];

/** Two users with a job directory each. `model` is what the documentation says; the rest is the real thing. */
async function createUsers(sharesHome: boolean) {
  const service = serviceAt(embedded.url);
  const createHome = () => ({ directory: folderWith(), versions: [] as Version[] });
  const firstHome = createHome();
  const first = jobFolder(service, { 'rules.sls': formatRules(INITIAL) });
  const second = jobFolder(service, { 'rules.sls': formatRules(INITIAL) }, first.project);
  const { ref } = first;
  const model = { published: INITIAL, editCount: 0 };

  function createUser(job: typeof first, home: typeof firstHome) {
    const workspace: { files: Version; base?: Version } = { files: INITIAL };
    const appendVersion = (version: Version) =>
      isEqual(home.versions.at(-1), version) ? home.versions : [...home.versions, version].slice(-11);
    const hasConflict = (base: Version | undefined, next: Version) =>
      !isEqual(next, model.published) && !isEqual(base, model.published);

    const commands = {
      edit({ ruleIndex = 0 }) {
        workspace.files = workspace.files.with(ruleIndex, ++model.editCount);
        job.write('rules.sls', formatRules(workspace.files));
      },
      async publish({ force = false }) {
        const { outcome } = await job.publish({ overwrite: force || undefined });
        if (!force && hasConflict(workspace.base, workspace.files)) return expect(outcome).toBe('conflict');
        expect(outcome).toBe(isEqual(workspace.files, model.published) ? 'unchanged' : 'published');
        home.versions = appendVersion(model.published);
        home.versions = appendVersion(workspace.files);
        model.published = workspace.base = workspace.files;
      },
      async pull({ force = false }) {
        const { outcome } = await pull(service, ref, job.folder, { overwrite: force });
        const merged = workspace.files.map((local, index) => {
          const [base, remote] = [workspace.base?.[index], model.published[index]];
          return force || local === base || local === remote ? remote : remote === base ? local : undefined;
        });
        expect(outcome === 'conflict').toBe(merged.includes(undefined));
        if (outcome === 'conflict') return;
        home.versions = appendVersion(model.published);
        Object.assign(workspace, { files: merged, base: model.published });
      },
      async rollBack({ force = false, byName = false }) {
        const versions = appendVersion(model.published).slice(0, -1);
        const target = versions.at(-1);
        const directory = byName ? undefined : job.folder;
        expect(await canRollBack(service, ref)).toBe(target !== undefined);
        if (!target) return expect(rollBack(service, ref, { folder: directory })).rejects.toThrow('no version');
        const isConflict = hasConflict(byName ? home.versions.at(-1) : workspace.base, target);
        const plan = await planRollback(service, ref, directory);
        expect([plan.next.script, plan.conflict !== undefined]).toEqual([formatRules(target), isConflict]);
        const { outcome } = await rollBack(service, ref, { folder: directory, overwrite: force || undefined });
        expect(outcome).toBe(isConflict && !force ? 'conflict' : 'published');
        if (outcome === 'conflict') return;
        home.versions = versions;
        model.published = target;
        if (!byName) workspace.base = target;
      },
    };

    async function runCommand(name: keyof typeof commands, options = {}) {
      vi.stubEnv('SLUICE_HOME', home.directory);
      await commands[name](options);
      expect((await service.client.jobs.find(ref)).configuration.script).toBe(formatRules(model.published));
      expect(job.read('rules.sls')).toBe(formatRules(workspace.files));
    }
    return { workspace, runCommand };
  }

  const users = [createUser(first, firstHome), createUser(second, sharesHome ? firstHome : createHome())];
  vi.stubEnv('SLUICE_HOME', firstHome.directory);
  await first.publish();
  // A stopped job starts no process at each update.
  await service.client.jobs.act(ref, 'STOP');
  firstHome.versions = [INITIAL];
  users[0].workspace.base = INITIAL;
  return { users, model };
}

async function publishEdit({ runCommand }) {
  await runCommand('edit');
  await runCommand('publish');
}

describe.each([
  ['two homes', false],
  ['one home', true],
])('two users with %s', (_, sharesHome) => {
  it("roll back from a colleague's version to the one before it, and only after pulling it", async () => {
    const { users, model } = await createUsers(sharesHome);
    const [first, second] = users;
    await publishEdit(first);
    await second.runCommand('pull', { force: true });
    await publishEdit(second);
    await first.runCommand('rollBack');
    expect(model.published).toEqual([2, 0]);
    await first.runCommand('pull');
    await first.runCommand('rollBack');
    expect(model.published).toEqual([1, 0]);
    await first.runCommand('rollBack');
    expect(model.published).toEqual(INITIAL);
  });

  it('agree with the model over generated sequences', async () => {
    const isRare = fc.constantFrom(false, false, true);
    const step = fc.record({
      userIndex: fc.constantFrom(0, 1),
      names: fc.constantFrom(
        ['edit'],
        ['edit', 'publish'],
        ['pull', 'edit', 'publish'],
        ['publish'],
        ['pull'],
        ['rollBack'],
        ['pull', 'rollBack'],
      ),
      ruleIndex: fc.constantFrom(0, 1),
      force: isRare,
      byName: isRare,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 20, size: 'max' }), async (steps) => {
        const { users } = await createUsers(sharesHome);
        for (const { userIndex, names, ...options } of steps)
          for (const name of names) await users[userIndex].runCommand(name, options);
      }),
      { numRuns: 12 },
    );
  }, 180_000);
});
