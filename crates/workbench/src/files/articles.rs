//! Text and Markdown files as documents to search.

use reflexion_core::cases::names;
use reflexion_core::recipe::{Article, Sources};
use reflexion_core::text::{self, Message};

const TITLE_CHARACTERS: usize = 120;

/// Adds the text of a file to `documents`, or leaves them as they were. A file that is there already is not
/// added again, and another with its title gets a number.
pub fn add(documents: &mut Vec<Article>, name: &str, file: &str) -> Result<(), Message> {
    let Article { title: plain, text } = read(name, file)?;
    let mut title = plain.clone();
    for number in 2.. {
        let wanted = title.to_lowercase();
        match documents.iter().find(|one| one.title.to_lowercase() == wanted) {
            Some(twin) if twin.text == text => return Ok(()),
            Some(_) => title = format!("{plain} ({number})"),
            None => break,
        }
    }
    documents.push(Article { title, text });
    Sources::excess(documents).inspect(|_| drop(documents.pop())).map_or(Ok(()), Err)
}

/// The title is the front matter's, or a heading on the first line, or else the file's name.
fn read(name: &str, file: &str) -> Result<Article, Message> {
    let whole = text::unix_lines(file);
    let whole = whole.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let (declared, body) = front_matter(whole.trim());
    let (heading, body) = heading(body.trim());
    let stem = Some(names::title(name));
    let titles = [declared, heading, stem, Some(name), Some("1")].into_iter().flatten();
    // Semicolons part the titles under `given`.
    let tidy = |title: &str| {
        title.split_whitespace().collect::<Vec<_>>().join(" ").replace([';', '；'], ",")
    };
    let title = titles.map(tidy).find(|title| !title.is_empty()).unwrap_or_default();
    match body.trim() {
        "" => Err(Message::new("sources.incomplete")),
        body => Ok(Article { title: text::excerpt(&title, TITLE_CHARACTERS), text: body.into() }),
    }
}

/// Its `title`, and what follows it. Prose between two rules is no front matter.
fn front_matter(text: &str) -> (Option<&str>, &str) {
    let is_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
    let parts = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
    match parts.filter(|(keys, _)| keys.lines().next().is_some_and(is_key)) {
        Some((keys, rest)) => {
            let title = keys.lines().find_map(|line| line.strip_prefix("title:"));
            (title.map(|title| title.trim().trim_matches(['"', '\''])), rest)
        }
        None => (None, text),
    }
}

/// A heading on the first line, and what follows it.
fn heading(text: &str) -> (Option<&str>, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let (second, below) = rest.split_once('\n').unwrap_or((rest, ""));
    // Text that is copied from a web page has no-break spaces.
    match first.strip_prefix('#').and_then(|title| title.strip_prefix([' ', '\u{A0}'])) {
        Some(title) => (Some(title.strip_suffix(" #").unwrap_or(title)), rest),
        None if second.trim_end().len() > 2 && second.trim_end().bytes().all(|b| b == b'=') => {
            (Some(first), below)
        }
        None => (None, text),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_file_has_the_title_that_it_gives_itself_or_else_its_name() {
        for (name, file, title, text) in [
            ("notes.v2.txt", "One.\r\n\r\nTwo.\r\n", "notes.v2", "One.\n\nTwo."),
            ("a.md", "\n#  서울의  역사\n\n본문", "서울의 역사", "본문"),
            ("a.md", "#\u{A0}Oak\u{A0}trees\nTall.", "Oak trees", "Tall."),
            ("a.md", "# C#\nSharp.", "C#", "Sharp."),
            ("a.md", "Oak; ash\n====\nTrees.", "Oak, ash", "Trees."),
            ("a.md", "---\ntags: [x]\ntitle: \"Kites\"\n---\n# Other\nUp.", "Kites", "Up."),
            ("a.md", "---\nAn aside\n---\nMore.", "a", "---\nAn aside\n---\nMore."),
            ("a.txt", "One. \n    \n  Two.", "a", "One.\n\n  Two."),
            (".md", "Nameless.", ".md", "Nameless."),
        ] {
            let article = Article { title: title.into(), text: text.into() };
            assert_eq!(read(name, file), Ok(article));
        }
        assert_eq!(read("a.md", "# Only a title").unwrap_err().code, "sources.incomplete");
    }

    #[test]
    fn a_second_file_never_replaces_the_first() {
        let mut documents = Vec::new();
        for (name, text) in
            [("a.md", "1"), ("A.txt", "2"), ("a.md", "1"), ("a.md", "2"), ("a", "3")]
        {
            add(&mut documents, name, text).unwrap();
        }
        let titles: Vec<_> = documents.iter().map(|one| &*one.title).collect();
        assert_eq!(titles, ["a", "A (2)", "a (3)"]);
    }

    #[test]
    fn a_file_past_the_limit_is_refused_and_the_rest_stay() {
        let mut documents = Vec::new();
        add(&mut documents, "a", &"x".repeat(Sources::MAX_BYTES - 3)).unwrap();
        add(&mut documents, "b", "y").unwrap();
        assert_eq!(add(&mut documents, "c", "z").unwrap_err().code, "sources.too-large");
        assert_eq!(documents.len(), 2);
    }

    proptest! {
        #[test]
        fn what_is_read_has_a_title_and_text(name in ".{0,4}", file in "(---|title:|# |===|[ \r\n;'é語a]){0,12}") {
            if let Ok(Article { title, text }) = read(&name, &file) {
                prop_assert!(!title.trim().is_empty() && !text.trim().is_empty());
            }
        }
    }
}
