import * as fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.COVTINET_TEST_SEED ?? 2023) });
