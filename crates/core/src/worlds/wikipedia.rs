//! Wikipedia's API: the address of a query, and what its reply holds.

use serde_json::Value;

use super::documents::{self, Query, RESULTS};
use crate::recipe::{Article, json};
use crate::record::Passage;
use crate::text::{self, Message, terms};

/// It refuses a search of more than 300 characters.
const QUERY_CHARACTERS: usize = 280;
const LOOSE_WORDS: usize = 10;

/// `language` has been validated as part of the recipe.
pub fn url(language: &str, query: Query) -> String {
    let what = match query {
        Query::Search(words) => {
            let words: String = words.chars().take(QUERY_CHARACTERS).collect();
            format!("generator=search&gsrsearch={}&gsrlimit={RESULTS}&exintro=1", encoded(&words))
        }
        // A bar would part two titles.
        Query::Lookup { title, .. } | Query::Article(title) => {
            format!("titles={}&redirects=1", encoded(&title.replace('|', " ")))
        }
    };
    format!(
        "https://{language}.wikipedia.org/w/api.php?action=query&{what}\
         &prop=extracts&explaintext=1&format=json&formatversion=2&origin=*"
    )
}

/// Its search wants every word, which a whole sentence rarely meets. This one takes any of them.
pub fn loosened(words: &str) -> Option<String> {
    let telling =
        words.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let telling: Vec<_> =
        telling.filter(|word| !terms::terms(word).is_empty()).take(LOOSE_WORDS).collect();
    (telling.len() > 1).then(|| telling.join(" OR "))
}

pub fn read(body: &str, query: Query) -> Result<Vec<Passage>, Message> {
    let reply = json::parse(body).ok().filter(Value::is_object);
    let reply = reply.ok_or_else(|| Message::new("wikipedia.unreadable"))?;
    // An error comes with status 200.
    if let Some(error) = reply.get("error") {
        let said = error["info"].as_str().or(error["code"].as_str()).unwrap_or_default();
        return Err(Message::new("wikipedia.said").with("said", text::excerpt(said, 200)));
    }
    let mut pages: Vec<&Value> = reply["query"]["pages"].as_array().into_iter().flatten().collect();
    pages.sort_by_key(|page| page["index"].as_u64());
    let articles = pages.into_iter().filter_map(|page| {
        // Its paragraphs are single lines.
        let text = page["extract"].as_str()?.replace('\n', "\n\n");
        let title = text::excerpt(page["title"].as_str()?, 300);
        (!text.trim().is_empty()).then_some(Article { title, text })
    });
    let found = articles.take(RESULTS).flat_map(|article| match query {
        Query::Search(_) => {
            let first = documents::passages(&article.text).into_iter().take(1);
            first.map(|text| Passage { title: article.title.clone(), text }).collect()
        }
        _ => query.within(&article),
    });
    Ok(found.collect())
}

fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
