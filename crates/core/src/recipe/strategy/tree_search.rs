//! Reflexion that builds on the most promising attempt so far, after LATS (Zhou et al. 2023).

use super::definition::{Definition, Past, Tried};
use super::reflexion;

/// UCT's weight on trying what has been tried little.
const EXPLORATION: f64 = 1.0;

pub(super) const DEFINITION: Definition =
    Definition { parent: select, branches: true, ..reflexion::DEFINITION };

/// The node that is being given its children; or else the leaf that UCT leads down to.
fn select(Past { trials, children, .. }: &Past) -> Option<u32> {
    let below =
        |parent| trials.iter().filter(move |node| node.parent == parent && node.score.is_some());
    let is_full = |node: u32| below(Some(node)).count() >= *children;
    if let Some(open) = trials.last()?.parent.filter(|parent| !is_full(*parent)) {
        return Some(open);
    }
    let mut node = below(None).next()?;
    while is_full(node.number) {
        let uct = |child: &Tried| {
            child.value
                + EXPLORATION * (f64::from(node.visits).ln() / f64::from(child.visits)).sqrt()
        };
        // Of equals, the first.
        node = below(Some(node.number)).reduce(|a, b| if uct(b) > uct(a) { b } else { a })?;
    }
    Some(node.number)
}
