import { loadPrecompiled } from './precompiled.ts';

await loadPrecompiled(process.env.SLUICE_CODE_CACHE_DIRECTORY).previewChild();
