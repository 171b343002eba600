//! Where the nodes of a tree of attempts are drawn.

use reflexion_core::record::tree::Node;

/// The column and the row of each node. Leaves take whole columns, and a parent stands over the
/// middle of its children.
pub fn tree_layout(nodes: &[Node]) -> Vec<(f64, u32)> {
    let mut places = vec![(0.0, 0); nodes.len()];
    place_below(None, 0, nodes, &mut places, &mut 0.0);
    places
}

/// Gives the middle of the children of `parent`, if it has any.
fn place_below(
    parent: Option<u32>,
    row: u32,
    nodes: &[Node],
    places: &mut [(f64, u32)],
    next: &mut f64,
) -> Option<f64> {
    let mut ends = None;
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.parent == parent) {
        let column = place_below(Some(node.number), row + 1, nodes, places, next);
        let column = column.unwrap_or_else(|| std::mem::replace(next, *next + 1.0));
        places[at] = (column, row);
        ends = Some((ends.map_or(column, |(first, _)| first), column));
    }
    ends.map(|(first, last)| (first + last) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_stand_over_their_children_and_no_two_nodes_meet() {
        let parents = [None, None, Some(2), Some(2), Some(3), Some(3)];
        let node = |(parent, number)| Node {
            number,
            parent,
            score: None,
            passed: false,
            visits: 0,
            total: 0.0,
        };
        let nodes: Vec<_> = parents.into_iter().zip(1..).map(node).collect();
        assert_eq!(
            tree_layout(&nodes),
            [(0.0, 0), (2.25, 0), (1.5, 1), (3.0, 1), (1.0, 2), (2.0, 2)]
        );
    }
}
