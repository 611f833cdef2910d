import * as fc from 'fast-check';

// Property tests repeat exactly; set SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
