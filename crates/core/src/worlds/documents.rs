//! Searching a collection of articles, by BM25 over their passages.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use unicode_segmentation::UnicodeSegmentation;

use crate::recipe::Article;
use crate::record::Passage;
use crate::text::relevance::Index;
use crate::text::{self, terms};

/// Articles in a search's result.
pub const RESULTS: usize = 3;
/// A passage is a paragraph, or as many of a longer one's sentences as fit into this.
const PASSAGE_BYTES: usize = 900;
/// A paragraph shorter than this, such as a heading, joins the next.
const FRAGMENT_BYTES: usize = 60;
const MAX_MATCHES: usize = 20;
/// Of an article that is handed over whole.
const ARTICLE_CHARACTERS: usize = 6000;

/// What can be asked of the sources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query<'a> {
    /// The best passage of each of the best articles.
    Search(&'a str),
    /// The sentences of an article that have a keyword.
    Lookup {
        title: &'a str,
        keyword: &'a str,
    },
    Article(&'a str),
}

impl Query<'_> {
    pub fn words(&self) -> &str {
        match self {
            Query::Search(words) | Query::Article(words) | Query::Lookup { keyword: words, .. } => {
                words
            }
        }
    }

    /// The answer to a query that names `article`.
    pub(super) fn within(&self, Article { title, text }: &Article) -> Vec<Passage> {
        let passage = |text: &str, most| Passage {
            title: title.clone(),
            text: text::excerpt(text.trim(), most),
        };
        let Query::Lookup { keyword, .. } = self else {
            return vec![passage(text, ARTICLE_CHARACTERS)];
        };
        let (phrase, wanted) = (keyword.to_lowercase(), BTreeSet::from_iter(terms::terms(keyword)));
        let has_it = |sentence: &&str| {
            let in_any_form = || wanted.is_subset(&BTreeSet::from_iter(terms::terms(sentence)));
            sentence.to_lowercase().contains(&phrase) || !wanted.is_empty() && in_any_form()
        };
        let paragraphs = paragraphs(text);
        let found = paragraphs.iter().flat_map(|one| sentences(one)).filter(has_it);
        found.take(MAX_MATCHES).map(|sentence| passage(sentence, PASSAGE_BYTES)).collect()
    }
}

/// Our fictional collection, which no model can know.
pub fn bundled() -> Arc<[Article]> {
    static ARTICLES: LazyLock<Arc<[Article]>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../../../public/sources/articles.json"))
            .expect("it is tested")
    });
    ARTICLES.clone()
}

/// Articles, indexed for search.
pub struct Collection {
    articles: Arc<[Article]>,
    /// Each with the position of its article.
    passages: Vec<(usize, String)>,
    index: Index,
}

impl Collection {
    /// The last one is kept, so that the runs of an experiment share an index.
    pub fn of(articles: &Arc<[Article]>) -> Rc<Self> {
        thread_local!(static LAST: RefCell<Option<Rc<Collection>>> = RefCell::default());
        LAST.with_borrow_mut(|last| {
            last.take_if(|it| !Arc::ptr_eq(&it.articles, articles) && it.articles != *articles);
            last.get_or_insert_with(|| Rc::new(Self::new(articles.clone()))).clone()
        })
    }

    pub fn new(articles: Arc<[Article]>) -> Self {
        let (mut all, mut index) = (Vec::new(), Index::default());
        for (at, Article { title, text }) in articles.iter().enumerate() {
            for passage in passages(text) {
                // Twice, so that an article about a thing comes before those that mention it.
                index.add(&format!("{title}\n{title}\n{passage}"));
                all.push((at, passage));
            }
        }
        Self { articles, passages: all, index }
    }

    pub fn answer(&self, query: Query) -> Vec<Passage> {
        match query {
            Query::Search(words) => self.search(words),
            Query::Lookup { title, .. } | Query::Article(title) => {
                self.titled(title).map_or(Vec::new(), |at| query.within(&self.articles[at]))
            }
        }
    }

    fn titled(&self, title: &str) -> Option<usize> {
        let wanted = title.trim().to_lowercase();
        let is = |name: &str| self.articles.iter().position(|one| one.title.to_lowercase() == name);
        is(&wanted).or_else(|| is(wanted.strip_prefix("the ")?))
    }

    /// An article's own title opens it at the start.
    fn search(&self, words: &str) -> Vec<Passage> {
        let named =
            self.titled(words).and_then(|at| self.passages.iter().position(|(own, _)| *own == at));
        let ranked = named.into_iter().chain(self.index.rank(words).into_iter().map(|(at, _)| at));
        let mut seen = BTreeSet::new();
        let best = ranked.map(|at| &self.passages[at]).filter(|(article, _)| seen.insert(*article));
        let passage = |(article, text): &(usize, String)| Passage {
            title: self.articles[*article].title.clone(),
            text: text.clone(),
        };
        best.take(RESULTS).map(passage).collect()
    }
}

/// A line break would end a sentence, so one stays only before an item of a list or a table.
fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs = vec![String::new()];
    for line in text.split('\n').flat_map(|line| line.trim().split('\r')) {
        let last = paragraphs.len() - 1;
        match (line.is_empty(), paragraphs[last].is_empty()) {
            (true, true) => {}
            (true, false) => paragraphs.push(String::new()),
            (false, true) => paragraphs[last].push_str(line),
            (false, false) => {
                let is_item = ["- ", "* ", "|"].iter().any(|mark| line.starts_with(mark));
                paragraphs[last].extend([if is_item { "\n" } else { " " }, line]);
            }
        }
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

/// The full stop of an initial, of a title such as `St.` or of a list's number ends none.
pub fn sentences(text: &str) -> Vec<&str> {
    const TITLES: [&str; 7] = ["St", "Dr", "Mr", "Mrs", "Ms", "Mt", "Prof"];
    let goes_on = |so_far: &str| {
        so_far.strip_suffix(". ").is_some_and(|before| {
            let last = before.rsplit([' ', '.']).next().unwrap_or_default();
            let is_initial = last.len() == 1 && last.bytes().all(|b| b.is_ascii_uppercase());
            is_initial || TITLES.contains(&last) || before.trim().parse::<u8>().is_ok()
        })
    };
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, piece) in text.split_sentence_bound_indices() {
        let end = at + piece.len();
        if end == text.len() || !goes_on(piece) {
            found.push(&text[std::mem::replace(&mut start, end)..end]);
        }
    }
    found.retain(|sentence| sentence.chars().any(char::is_alphanumeric));
    found
}

pub(super) fn passages(text: &str) -> Vec<String> {
    let mut passages: Vec<String> = Vec::new();
    for paragraph in paragraphs(text) {
        let pieces = paragraph.split_sentence_bounds().flat_map(|sentence| match sentence.len() {
            ..=PASSAGE_BYTES => vec![sentence],
            _ => sentence.split_word_bounds().collect(),
        });
        for (at, piece) in pieces.enumerate() {
            let room =
                if at == 0 { FRAGMENT_BYTES } else { PASSAGE_BYTES.saturating_sub(piece.len()) };
            match passages.last_mut().filter(|last| last.len() <= room) {
                Some(last) => last.extend([if at == 0 { "\n" } else { "" }, piece]),
                None => passages.push(text::excerpt(piece, PASSAGE_BYTES)),
            }
        }
    }
    passages.iter().map(|passage| passage.trim().to_owned()).collect()
}
