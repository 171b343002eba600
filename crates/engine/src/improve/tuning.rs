//! Every number that the method goes by, with its reason. A "run" is one first try of one case, and
//! a "part" is as many runs as the choosing part has cases.

// The split and the budget.

/// Of the distinct inputs. The sealed part is the largest, since small tests prove little.
pub const SEALED_SHARE: f64 = 0.4;
pub const CHOOSING_SHARE: f64 = 0.25;
/// Fewer leave under three inputs in a part.
pub const LEAST_INPUTS: usize = 10;
/// Beyond these, a larger part costs more calls than its evidence is worth.
pub const MOST_SEALED: usize = 100;
pub const MOST_CHOOSING: usize = 25;
/// Sealed cases with one input. They count as one in p, so more of them only cost.
pub const MOST_TWINS: usize = 5;
/// An input of so many bytes that stands in the prompt is an example. A shorter one may just be a word.
pub const QUOTED_INPUT: usize = 12;
/// The sealed part never takes more of the cap than this, or there would be nothing to test.
pub const SEALED_OF_CAP: f64 = 0.6;
pub const LEAST_SEALED: usize = 4;
/// The search must be able to pay for this many parts: the old prompt, rules, examples, and learning.
pub const LEAST_PARTS: usize = 4;
pub const LEAST_CHOOSING: usize = 3;
/// What the search gets when no cap is given: enough to confirm each rule on its own, and to prune.
pub const DEFAULT_PARTS: usize = 15;
pub const DEFAULT_RUNS: usize = 120;
/// One call, and one more in so many, stay unplanned, for a retry or a reload in the sealed part.
pub const CALLS_PER_SPARE: u32 = 100;

// Sharing the budget out.

/// With this many parts free, each rule is confirmed on its own. With fewer, rules are stacked.
pub const AMPLE_PARTS: usize = 4;
/// The most that is held back from writing rules, for the choosing part.
pub const MOST_RESERVED: f64 = 0.66;
/// A search of so many parts also holds some back for pruning. A smaller one prunes with what is left.
pub const PRUNES_FROM_PARTS: usize = 8;
pub const PRUNING_PARTS: f64 = 1.5;

// Finding failures.

/// Learning cases that are read at all, and that are run in search of failures.
pub const MOST_STUDIED: usize = 200;
pub const MOST_SURVEYED: usize = 60;
/// With calls to spare, so many are run before the largest group is believed to be the largest.
pub const AMPLE_SURVEY: usize = 8;
/// Without, the survey ends at this share of the calls for rules, but not before `LEAST_SURVEY` cases.
pub const SURVEY_SHARE: f64 = 0.35;
pub const LEAST_SURVEY: usize = 4;
/// Almost nothing fails if under one in `RARE` does, of so many cases or of all that there are.
pub const CONVINCING_SURVEY: usize = 30;
pub const RARE: usize = 20;
/// Fewer learning cases than this that pass prove little, so the choosing part is asked too.
pub const TELLING_SURVEY: usize = 10;
/// A pattern shows in three failures. For a label two do, since labelled cases are shown for free.
pub const GROUP: usize = 3;
pub const LABEL_GROUP: usize = 2;
/// Expected values are a set of labels if the prompt lists them or there are at most so many, each of
/// at most so many characters.
pub const MOST_LABELS: usize = 12;
pub const LONGEST_LABEL: usize = 40;

// Writing rules. Reading is what a small model is slow at, so all that it is shown is short.

pub const SHOWN_FAILURES: usize = 3;
/// Cases with the wanted label, failures included, and cases with others.
pub const SHOWN_ALIKE: usize = 4;
pub const SHOWN_CONTRASTS: usize = 3;
pub const SHOWN_PRODUCED: usize = 2;
/// Characters of the person's instructions, and of each variable; and turns of a conversation.
pub const SHOWN_TASK: usize = 2000;
pub const SHOWN_INPUT: usize = 500;
pub const SHOWN_TURNS: usize = 3;
/// Room for a sentence on the cases and a rule, unless the reflector has a cap of its own.
pub const PROPOSER_TOKENS: u32 = 200;
/// The proposer is asked for 20 or 30 words, and small models count badly.
pub const LONGEST_RULE: usize = 320;
/// So many words in a row from an input are a quotation.
pub const QUOTED_WORDS: usize = 5;
/// A word of so many bytes that one input alone has points at that case.
pub const TELLING_WORD: usize = 4;
/// Rules for one group that come to nothing, and rules for it in all, before it is left alone.
pub const TRIES: usize = 4;
pub const MOST_TRIES: usize = 7;
pub const MOST_RULES: usize = 10;
/// A rule that has this share of its words in common with a near miss is a rewording, and replaces it.
pub const REWORDING: f64 = 0.4;

// Judging.

/// An unsolved case scores at most this, so that solving one outweighs polishing one.
pub const UNSOLVED: f64 = 0.8;
/// The failures and the passes of a quick trial, without and with calls to spare.
pub const QUICK: [usize; 2] = [2, 1];
pub const AMPLE_QUICK: [usize; 2] = [4, 2];
/// A quick trial ends once so many failures are no better.
pub const QUICK_PATIENCE: usize = 2;
/// A smaller gain in all is no gain: about a field of three in one case, and less in a quick trial.
pub const LEAST_GAIN: f64 = 0.2;
pub const LEAST_QUICK_GAIN: f64 = 0.08;
/// No comparison on the choosing part is won on fewer cases. One prompt answers so many in a row,
/// so that a server's cache serves it.
pub const LEAST_PAIRS: usize = 4;
/// The lead that a longer prompt needs, as the gain over the root of its squares: 1 fixed to 0
/// broken is 1, and 2 to 0 is 1.41.
pub const LEAD: f64 = 1.2;
pub const EXAMPLES_LEAD: f64 = 1.2;
/// A broken choosing case shows that answers can flip: 3 to 1 is 1, 4 to 1 is 1.34, and 5 to 1 is
/// 1.63. With no such bar, a model that tosses a coin had its prompt changed nearly half of the time.
pub const LEAD_WITH_HARM: f64 = 1.5;
/// Once changes that fixed cases have also broken this share of the passes, every lead must be sure.
pub const FLIGHTY: f64 = 0.35;
/// A rule that mended all of its quick trial has evidence from other cases already.
pub const VOUCHED_LEAD: f64 = 0.9;
/// Every comparison is another chance for luck, so each lost one after the first few raises the bar.
pub const FREE_LOSSES: usize = 2;
pub const LEAD_PER_LOSS: f64 = 0.15;
/// At this lead (4 to 0) a comparison is won early, and at this one (0 to 2) it is lost early.
pub const SURE_LEAD: f64 = 1.9;
pub const HOPELESS_LEAD: f64 = -1.3;
/// A shorter prompt wins a tie, which is a loss of less than this, on at least this share of the part.
pub const TIE: f64 = 0.1;
pub const TIE_PARTS: f64 = 0.6;

// Examples.

pub const EXAMPLES: usize = 3;
/// If so many answers, and most of all, lack even the form that is wanted, examples come before rules.
pub const FORMLESS: usize = 2;
/// Bytes of one. It is paid for in every call.
pub const LONGEST_EXAMPLE: usize = 3000;
/// What a failure, a label or a shape is still worth each time that another example shows it again.
pub const SHOWN_AGAIN: f64 = 0.3;
/// A model copies an example best for inputs that are put the same way. So one that shares more than
/// this of its wording with an example that is already chosen keeps only this share of its worth.
pub const WORDED_ALIKE: f64 = 0.5;
pub const ALIKE_WORTH: f64 = 0.5;

// Errors.

/// A case that ends in an error goes to the back of the line, and is left out after so many.
pub const CASE_ERRORS: u32 = 2;
/// So many cases in a row whose requests fail are an outage. Other errors may be the cases' own.
pub const OUTAGES: u32 = 2;
pub const ERRORS: u32 = 5;
