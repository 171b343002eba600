//! A list that is typed as one line: `a, b, c`, with quotes around an item that has a comma.

/// The items, none of them empty.
pub fn split_list(text: &str) -> Vec<String> {
    // In "100,200" the comma parts two items; in "2,000" or "1,500, 20" it does not.
    let is_spaced = text.contains(", ");
    let is_thousands = |item: &str, at: usize| {
        let digits = item[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        item[..at].ends_with(|c: char| c.is_ascii_digit())
            && digits == 3
            && (is_spaced || item[at + 1..].starts_with('0'))
    };
    let (mut items, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let (item, after) = quoted(rest).unwrap_or_else(|| {
            let mut commas = rest.match_indices(',').map(|(at, _)| at);
            let end = commas.find(|at| !is_thousands(rest, *at)).unwrap_or(rest.len());
            (rest[..end].trim_end().to_owned(), &rest[end..])
        });
        items.extend((!item.is_empty()).then_some(item));
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
    }
    items
}

/// The item in quotes that `text` starts with, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut item, mut rest) = (String::new(), text.strip_prefix('"')?);
    loop {
        let at = rest.find(['"', '\\'])?;
        item += &rest[..at];
        let (kept, length) = match rest.as_bytes()[at..] {
            [b'"' | b'\\', b'"', ..] => ('"', 2),
            [b'\\', b'\\', ..] => ('\\', 2),
            [b'\\', ..] => ('\\', 1),
            _ => {
                let after = rest[at + 1..].trim_start();
                return (after.is_empty() || after.starts_with(',')).then_some((item, after));
            }
        };
        item.push(kept);
        rest = &rest[at + length..];
    }
}
