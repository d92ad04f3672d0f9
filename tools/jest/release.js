/** Cases of an extended test that are too slow for every change, such as a large hub model. */
export const forRelease = (cases) => (process.env.COVTINET_RELEASE ? cases : []);
