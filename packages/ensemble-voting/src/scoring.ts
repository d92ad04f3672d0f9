import { openModel, type Answers, type Engine, type Scored, type Scorer } from '@covtinet/classifiers-core';
import { parseStored, type StoredModel } from '@covtinet/core';
import { ballotOf, voteOptions, type Ballot } from './ballot.js';

const logOf = (probability: number): number => Math.log(Math.max(probability, Number.MIN_VALUE));

/** The vote on each text, as the logits whose probabilities it is. A text is as typical as the first member finds it. */
export function scoreVote(
  { count, description: { labels, multiLabel } }: Ballot,
  answers: Answers[],
): Scored {
  const texts = [...answers[0].probabilities.keys()];
  const scores = new Float64Array(texts.length * labels.length);
  for (const text of texts) {
    const shares = count(answers.map(({ probabilities }) => probabilities[text]));
    scores.set(
      shares.map((share) => logOf(share) - (multiLabel ? logOf(1 - share) : 0)),
      text * labels.length,
    );
  }
  // Members that remark on the same text are heard once.
  const remarks: Record<string, number[]> = {};
  for (const [remark, about] of answers.flatMap((answer) => Object.entries(answer.remarks)))
    remarks[remark] = [...new Set([...(remarks[remark] ?? []), ...about])];
  const blank = answers.map((answer) => new Set(answer.blank)).reduce((a, b) => a.intersection(b));
  const familiarity = answers.find((answer) => answer.familiarity)?.familiarity;
  return { scores, remarks, blank: [...blank], typicality: familiarity, familiarity };
}

export async function openVote({ manifest, members = [] }: StoredModel, engine: Engine): Promise<Scorer> {
  const ballot = ballotOf(
    members.map((member) => member.manifest),
    parseStored(voteOptions, manifest.settings),
  );
  const predictors = await Array.fromAsync(members, (member) => openModel(member, engine));
  return {
    score: async (texts) => scoreVote(ballot, await Array.fromAsync(predictors, (predict) => predict(texts))),
  };
}
