// How Zen's judgements are named and marked.

/** @type {Partial<Record<Api.Judgement, {name: string, mark?: string, kind?: string}>>} */
export const JUDGEMENTS = {
  JUDGEMENT_BEST: { name: "Best move", kind: "gain" },
  JUDGEMENT_GOOD: { name: "Good move" },
  JUDGEMENT_INACCURACY: { name: "Inaccuracy", mark: "?!", kind: "inaccuracy" },
  JUDGEMENT_MISTAKE: { name: "Mistake", mark: "?", kind: "mistake" },
  JUDGEMENT_BLUNDER: { name: "Blunder", mark: "??", kind: "loss" },
  JUDGEMENT_ALREADY_LOST: { name: "Already lost" },
};
