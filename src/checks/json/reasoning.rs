//! The tags around a model's reasoning.

const OPENING: [&str; 2] = ["<think>", "<thinking>"];
const CLOSING: [&str; 2] = ["</think>", "</thinking>"];

/// The length of the opening tag that `rest` starts with.
pub fn opening(rest: &str) -> Option<usize> {
    tag(rest, OPENING)
}

/// The length of the closing tag that `rest` starts with.
pub fn closing(rest: &str) -> Option<usize> {
    tag(rest, CLOSING)
}

/// Where the first closing tag in `text` starts, and its length.
pub fn next_closing(text: &str) -> Option<(usize, usize)> {
    text.match_indices('<').find_map(|(at, _)| Some((at, closing(&text[at..])?)))
}

fn tag(rest: &str, tags: [&str; 2]) -> Option<usize> {
    let leads = |tag: &&str| rest.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
    tags.into_iter().find(leads).map(str::len)
}
