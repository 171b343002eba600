//! The addresses that carry something: `#/open/PAYLOAD` and `#/embed/PAYLOAD`.

use html_escape::encode_double_quoted_attribute as quoted;

pub const OPEN: &str = "#/open/";
pub const EMBED: &str = "#/embed/";

/// Some mail and chat programs cut a longer link.
pub const SAFE_LENGTH: usize = 2_000;
/// Not every browser opens a longer link, so none is offered.
pub const MAX_LENGTH: usize = 64_000;

/// The payload in a location's `hash`. It is empty if the link was cut just before it.
pub fn payload(hash: &str) -> Option<&str> {
    [OPEN, EMBED].into_iter().find_map(|start| {
        hash.strip_prefix(start).or_else(|| (start.strip_suffix('/') == Some(hash)).then_some(""))
    })
}

/// The payload of each link in pasted `text`, with whatever follows it up to the next link.
pub fn payloads(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPEN).skip(1)
}

/// The HTML that puts `link` on a slide or a course page.
pub fn frame(link: &str, title: &str) -> String {
    let embedded = link.replacen(OPEN, EMBED, 1);
    let (source, title) = (quoted(&embedded), quoted(title));
    format!(
        r#"<iframe title="{title}" width="100%" height="640" allowfullscreen src="{source}"></iframe>"#
    )
}
