//! Which source a reference names.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use reflexion_core::text::terms;

/// Where a title may end, and how many places of each kind are tried.
const MARKS: [&str; 11] = [": ", "：", " - ", " – ", " — ", " | ", ", ", ". ", " (", "（", " ["];
const CUTS: usize = 8;
const LABELS: &str = "source title article document file wikipedia";
const EXTENSIONS: &str = "txt md markdown text pdf doc docx html htm";
/// Words that a subtitle leaves in lower case.
const MINOR_WORDS: &str = "a an and as at but by de for from het in of on or s the to van with";
/// After a title, these tell another work of that name from it.
const OTHER_WORKS: &str = "film movie novel album song band series book";
/// After a title, these only say where in it, or where it is from.
const LOCATORS: &str = "p pp page paragraph para section chapter passage wikipedia retrieved \
    accessed article document search source";

/// Titles, each with the text that is known of it.
#[derive(Default)]
pub(super) struct Shelf(BTreeMap<String, String>);

impl Shelf {
    pub fn add(&mut self, title: &str, text: &str) {
        let known = self.0.entry(key(title)).or_default();
        let text = format!(" {} ", plain(text));
        if !known.contains(&text) {
            known.push_str(&text);
        }
    }

    /// Whether `reference` is one of the titles, alone or before a quotation or a remark. A longer
    /// title that merely holds one is another work. Gives that title.
    pub fn find(&self, reference: &str) -> Option<&str> {
        let unlabelled =
            reference.split_once(": ").filter(|(label, _)| is_in(&plain(label), LABELS));
        let linked = reference.strip_prefix('[').and_then(|rest| Some(rest.split_once("](")?.0));
        let page = wikipedia_page(reference);
        let readings = [Some(reference), unlabelled.map(|(_, rest)| rest), linked, page.as_deref()];
        readings.into_iter().flatten().find_map(|reading| self.opening(reading))
    }

    /// The longest of the titles that `reference` opens with.
    fn opening(&self, reference: &str) -> Option<&str> {
        let cuts = MARKS.into_iter().flat_map(|mark| reference.match_indices(mark).take(CUTS));
        let named = cuts.chain([(reference.len(), "")]).filter_map(|(at, mark)| {
            let (title, text) = self.0.get_key_value(&key(&reference[..at]))?;
            let fits = !title.is_empty() && is_remark(mark, &reference[at + mark.len()..], text);
            fits.then_some(title.as_str())
        });
        named.max_by_key(|title| title.len())
    }
}

/// Whether what follows a title is about it or from its `text`. A subtitle, an author or a year
/// names another work.
fn is_remark(mark: &str, tail: &str, text: &str) -> bool {
    let tail = tail.trim_start_matches(['*', '_', ' ']);
    let words: Vec<&str> = terms::words(tail).collect();
    let Some(first) = words.first().filter(|_| mark != " [") else { return true };
    let is_quoted = tail.starts_with(['"', '\'', '“', '‘', '「']);
    let is_located = is_in(&first.to_lowercase(), LOCATORS) || tail.starts_with("n.d.");
    // A sentence has small words that a title would capitalise, or is in a script with no capitals.
    let is_sentence = words.iter().any(|word| {
        word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
            && !is_in(word, MINOR_WORDS)
    });
    match mark {
        _ if is_located || is_quoted || text.contains(&format!(" {} ", plain(tail))) => true,
        ", " => false,
        " (" | "（" => {
            is_sentence
                && !first.starts_with(char::is_numeric)
                && !words.iter().any(|word| is_in(word, OTHER_WORKS))
        }
        _ => is_sentence,
    }
}

/// The title in the address of a Wikipedia article.
fn wikipedia_page(reference: &str) -> Option<String> {
    let (site, page) = reference.split_once(".wikipedia.org/wiki/")?;
    let page = page.split(['#', ' ']).next().filter(|_| !site.contains(' '))?;
    Some(form_urlencoded::parse(page.as_bytes()).next()?.0.into_owned())
}

/// What is the same however a title is written.
pub(super) fn key(title: &str) -> String {
    let words = plain(title);
    let named = words.rsplit_once(' ').filter(|(_, last)| {
        is_in(last, EXTENSIONS) && title.to_lowercase().contains(&format!(".{last}"))
    });
    let words = named.map_or(&*words, |(stem, _)| stem);
    words.strip_prefix("the ").unwrap_or(words).to_owned()
}

fn plain(text: &str) -> String {
    // A file's name may come decomposed, as macOS stores it.
    let text: String = text.nfkc().collect();
    // C, C++ and C# are three articles.
    let text = text.trim_start_matches('#').replace('+', " plus ").replace('#', " sharp ");
    terms::words(&text).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
