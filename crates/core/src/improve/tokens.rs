//! What additions cost in each call. An estimate from their length can be half of the truth, since
//! turns and JSON are dear, so the server's own counts come first.

use super::{Additions, Example, START, State};

impl State {
    /// By the server's counts on those of `cases` that `prompt` and the old one have both answered.
    /// There is one figure for each such case, the smallest first.
    pub fn growths(&self, prompt: usize, cases: impl Iterator<Item = usize>) -> Vec<u64> {
        let size = |prompt, case| self.mark(prompt, case)?.prompt_tokens;
        let growths = cases.filter_map(|case| size(prompt, case)?.checked_sub(size(START, case)?));
        // A server that counts only what it had not cached may make the longer prompt seem no longer.
        let mut growths = Vec::from_iter(growths.filter(|growth| *growth > 0).map(u64::from));
        growths.sort_unstable();
        growths
    }

    pub fn added_tokens(&self, prompt: usize) -> u64 {
        let cases = self.marks.range((prompt, 0)..(prompt + 1, 0)).map(|((_, case), _)| *case);
        let growths = self.growths(prompt, cases);
        growths.get(growths.len() / 2).copied().unwrap_or_else(|| self.prompt(prompt).tokens())
    }

    /// From the shortest prompt that has just these examples.
    pub fn example_tokens(&self, examples: &[Example]) -> u64 {
        let alone = Additions { rules: Vec::new(), examples: examples.to_vec() };
        let having = (0..self.prompts.len()).filter(|at| self.prompt(*at).examples == examples);
        let of_rules = |at: usize| self.prompt(at).tokens() - alone.tokens();
        let shortest = having.min_by_key(|at| of_rules(*at));
        shortest.map_or(alone.tokens(), |at| self.added_tokens(at).saturating_sub(of_rules(at)))
    }
}
