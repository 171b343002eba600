//! Which blocks of a reply are the answer, and which are drafts, usage examples or output.

use std::collections::BTreeSet;

use super::blocks::{self, Block};
use super::lines;
use reflexion_core::recipe::Language;

/// Blocks looked at, from the end. Choosing is quadratic in them.
const MAX_BLOCKS: usize = 64;

/// What `import *` provides, and any code may use.
const ANY_NAME: &str = "*";

type Names<'a> = BTreeSet<&'a str>;

#[derive(Default)]
pub struct Hints<'a> {
    /// The names that the tests use and do not define.
    pub wanted: Names<'a>,
    /// There is a setup, which a bare function body could go on from.
    pub takes_body: bool,
}

struct Facts<'a> {
    block: Block,
    /// Functions and classes.
    defines: Names<'a>,
    /// Imports and variables.
    provides: Names<'a>,
    /// Those of them that no example would set: imports and constants.
    lasting: Names<'a>,
    uses: Names<'a>,
    is_body: bool,
}

/// The blocks to run, in the answer's order. None if the answer has no code.
pub fn code(answer: &str, language: Language, hints: &Hints) -> Vec<Block> {
    let (fenced, bare): (Vec<_>, Vec<_>) =
        blocks::split(answer, language).into_iter().partition(|block| block.fenced);
    let pools = [fenced, bare].map(|pool| {
        let skipped = pool.len().saturating_sub(MAX_BLOCKS);
        pool.into_iter().skip(skipped).map(|it| facts(answer, it, language)).collect::<Vec<_>>()
    });
    let by_tests = |pool: &[Facts]| gather(pool, |name| hints.wanted.contains(name));
    let as_body = |pool: &[Facts]| {
        let body = pool.iter().rev().find(|it| hints.takes_body && it.is_body);
        body.map(|it| vec![it.block.clone()])
    };
    let by_definitions = |pool: &[Facts]| gather(pool, |name| !is_scaffolding(name));
    let first = |pool: &[Facts]| pool.first().map(|it| vec![it.block.clone()]);
    let rules: [&dyn Fn(&[Facts]) -> _; 4] = [&by_tests, &as_body, &by_definitions, &first];
    let chosen = rules.iter().find_map(|rule| pools.iter().find_map(|pool| rule(pool)));
    chosen.unwrap_or_default()
}

fn is_scaffolding(name: &str) -> bool {
    name == "main" || name.starts_with("test") || name.starts_with("Test")
}

fn facts(answer: &str, block: Block, language: Language) -> Facts<'_> {
    let code: Vec<&str> = block.lines(answer).map(|(_, line)| line).collect();
    let mut statements = code.iter().filter(|it| !lines::is_blank(it) && !lines::is_comment(it));
    let margin = statements.next().map_or("", |line| lines::indentation(line));
    let outermost = || code.iter().map(|line| line.strip_prefix(margin).unwrap_or(line));
    let defines: Names = outermost().filter_map(|line| lines::defined(line, language)).collect();
    let returns = |line: &str| lines::first_word(line).0 == "return";
    let returns_inside = defines.is_empty() && code.iter().any(|line| returns(line.trim_start()));
    let mut provides: Names = outermost().flat_map(lines::provided).collect();
    let is_constant = |name: &&str| name.len() > 1 && !name.contains(char::is_lowercase);
    let mut lasting: Names = provides.iter().copied().filter(is_constant).collect();
    lasting.extend(imports(&code, language));
    provides.extend(&lasting);
    Facts {
        provides,
        lasting,
        uses: lines::words(&answer[block.range.clone()]).collect(),
        is_body: outermost().any(returns) || returns_inside,
        defines,
        block,
    }
}

/// The names that `code` imports: also in brackets over several lines, or under a `try`.
fn imports<'a>(code: &[&'a str], language: Language) -> Vec<&'a str> {
    let (mut names, mut in_brackets) = (Vec::new(), false);
    let is_nested = code.iter().any(|line| lines::defined(line, language).is_some());
    for line in code.iter().map(|line| if is_nested { line } else { line.trim_start() }) {
        if in_brackets || ["import", "from"].contains(&lines::first_word(line).0) {
            names.extend(lines::words(line).filter(|word| !lines::is_keyword(word)));
            names.extend(line.trim_end().ends_with("import *").then_some(ANY_NAME));
            in_brackets = (in_brackets || line.contains(['(', '{'])) && !line.contains([')', '}']);
        }
    }
    names
}

/// The last definition of each name that is wanted, and the blocks that those need in turn.
fn gather(pool: &[Facts], is_wanted: impl Fn(&str) -> bool) -> Option<Vec<Block>> {
    let mut chosen = BTreeSet::new();
    let (mut known, mut used) = (Names::new(), Names::new());
    let mut defined = Names::new();
    loop {
        let last = chosen.last().copied().unwrap_or(0);
        let is_needed = |(index, it): &(usize, &Facts)| {
            let is_lacking = |name: &&str| !known.contains(name) && used.contains(name);
            let is_sought = |name: &&str| !known.contains(name) && is_wanted(name);
            // After the code, a variable is part of an example.
            let is_preamble = *index < last && it.defines.is_empty();
            // `from solution import f` is the start of an example, too.
            it.defines.iter().any(|name| is_sought(name) || is_lacking(name))
                || is_preamble
                    && (it.provides.iter().any(is_lacking) || it.lasting.contains(ANY_NAME))
                || it.provides.is_disjoint(&defined) && it.lasting.iter().any(is_lacking)
        };
        let is_new = |(index, _): &(usize, &Facts)| !chosen.contains(index);
        let Some((index, next)) = pool.iter().enumerate().rev().filter(is_new).find(is_needed)
        else {
            break;
        };
        chosen.insert(index);
        known.extend(next.defines.iter().chain(&next.provides));
        defined.extend(&next.defines);
        used.extend(&next.uses);
    }
    let blocks: Vec<Block> = chosen.into_iter().map(|index| pool[index].block.clone()).collect();
    (!blocks.is_empty()).then_some(blocks)
}
