//! Draws the worker's `[tag, attributes, ...children]`. A string becomes a text node and nothing else.

use leptos::html;
use leptos::prelude::*;
use serde_json::Value;
use web_sys::Node;

pub fn markup(tree: Memo<Value>) -> AnyView {
    let holder = NodeRef::<html::Div>::new();
    let draw = move || {
        let holder = holder.get()?;
        let new = tree.with(|tree| node(tree, false))?;
        match holder.first_child() {
            Some(old) => patch(&old, &new),
            None => holder.append_child(&new).ok().map(drop),
        }
    };
    Effect::new(move || _ = draw());
    view! { <div node_ref=holder /> }.into_any()
}

fn node(tree: &Value, in_svg: bool) -> Option<Node> {
    let Some([tag, attributes, children @ ..]) = tree.as_array().map(Vec::as_slice) else {
        return Some(document().create_text_node(tree.as_str().unwrap_or_default()).into());
    };
    let in_svg = in_svg || tag == "svg";
    let space = if in_svg { "http://www.w3.org/2000/svg" } else { "http://www.w3.org/1999/xhtml" };
    let element = document().create_element_ns(Some(space), tag.as_str()?).ok()?;
    for (name, value) in attributes.as_object()? {
        element.set_attribute(name, value.as_str()?).ok()?;
    }
    for child in children {
        element.append_child(&node(child, in_svg)?).ok()?;
    }
    Some(element.into())
}

/// Replaces only what differs, so that focus and scrolling outlast a running experiment's updates.
fn patch(old: &Node, new: &Node) -> Option<()> {
    let [before, after] = [old, new].map(|node| {
        std::iter::successors(node.first_child(), Node::next_sibling).collect::<Vec<_>>()
    });
    if before.len() == after.len()
        && old.clone_node().ok()?.is_equal_node(Some(&new.clone_node().ok()?))
    {
        before.iter().zip(&after).try_for_each(|(old, new)| patch(old, new))
    } else {
        old.parent_node()?.replace_child(new, old).ok().map(drop)
    }
}
