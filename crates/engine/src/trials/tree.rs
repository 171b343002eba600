//! Which attempt `tree-search` builds on next, after LATS (Zhou et al. 2023).

use reflexion_core::record::Trial;
use reflexion_core::record::tree::{Node, nodes};

/// UCT's weight on trying what has been tried little.
const EXPLORATION: f64 = 1.0;

/// The node that is being given its `children`; or else the leaf that UCT leads down to.
pub(super) fn select(trials: &[Trial], children: usize) -> Option<u32> {
    let nodes = nodes(trials);
    // Nothing can be built on an attempt that was cut off.
    let below =
        |parent| nodes.iter().filter(move |node| node.parent == parent && node.score.is_some());
    let is_full = |node: u32| below(Some(node)).count() >= children;
    if let Some(open) = trials.last()?.parent.filter(|parent| !is_full(*parent)) {
        return Some(open);
    }
    let mut node = below(None).next()?;
    while is_full(node.number) {
        let uct = |child: &Node| {
            child.value()
                + EXPLORATION * (f64::from(node.visits).ln() / f64::from(child.visits)).sqrt()
        };
        // Of equals, the first.
        node = below(Some(node.number)).reduce(|a, b| if uct(b) > uct(a) { b } else { a })?;
    }
    Some(node.number)
}
