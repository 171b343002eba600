//! A run's trials as the tree that `tree-search` grows. Each attempt is a node.

use super::Trial;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub number: u32,
    pub parent: Option<u32>,
    /// Its own; `None` until it is checked, and for good if it was cut off.
    pub score: Option<f64>,
    pub passed: bool,
    /// The scores backed up to it: its own and those of all below it.
    pub visits: u32,
    pub total: f64,
}

impl Node {
    /// The mean of the scores that were backed up to it.
    pub fn value(&self) -> f64 {
        self.total / f64::from(self.visits.max(1))
    }
}

/// A node for each trial, in their order. An attempt that was cut off is a visit that scored 0.
pub fn nodes(trials: &[Trial]) -> Vec<Node> {
    let leaf = |trial: &Trial| Node {
        number: trial.number,
        parent: trial.parent,
        score: trial.score.map(|score| score.value),
        passed: trial.score.is_some_and(|score| score.passed),
        visits: u32::from(trial.score.is_some() || trial.is_cut_off()),
        total: trial.score.map_or(0.0, |score| score.value),
    };
    let mut nodes: Vec<Node> = trials.iter().map(leaf).collect();
    for at in (0..nodes.len()).rev() {
        let Node { parent, visits, total, .. } = nodes[at];
        if let Some(parent) = nodes[..at].iter_mut().find(|node| Some(node.number) == parent) {
            (parent.visits, parent.total) = (parent.visits + visits, parent.total + total);
        }
    }
    nodes
}

/// The trials from the root down to `number`.
pub fn lineage(trials: &[Trial], number: Option<u32>) -> Vec<&Trial> {
    let (mut wanted, mut line) = (number, Vec::new());
    for trial in trials.iter().rev() {
        if Some(trial.number) == wanted {
            wanted = trial.parent;
            line.insert(0, trial);
        }
    }
    line
}
