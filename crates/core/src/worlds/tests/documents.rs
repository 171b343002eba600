use serde_json::json;

use crate::recipe::{Article, Named, Recipe, Venue, json};
use crate::record::Passage;
use crate::worlds::documents::{Collection, Query, bundled, passages, sentences};
use crate::worlds::wikipedia;

fn set(text: &str) -> Recipe {
    Recipe::read(&json::parse(text).unwrap()).unwrap()
}

fn shown(passages: Vec<Passage>) -> String {
    let each = passages.iter().map(|Passage { title, text }| format!("{title}: {text}"));
    each.collect::<Vec<_>>().join(" | ")
}

#[test]
fn each_bundled_article_is_two_passages_and_opens_by_its_title() {
    let collection = Collection::new(bundled());
    assert_eq!(bundled().len(), 44);
    for Article { title, text } in bundled().iter() {
        let parts = passages(text);
        assert_eq!((parts.len(), &parts.join("\n\n")), (2, text));
        assert!(parts.iter().all(|part| (2..=3).contains(&sentences(part).len())), "{title}");
        assert_eq!(collection.answer(Query::Search(title))[0].text, parts[0]);
    }
}

#[test]
fn each_question_takes_two_hops() {
    let recipe = set(include_str!("../../../../../public/sets/two-hop-questions/recipe.json"));
    let articles = bundled();
    let titles = |is: &dyn Fn(&Article) -> bool| {
        articles.iter().filter(|one| is(one)).map(|one| one.title.clone()).collect::<Vec<_>>()
    };
    assert_eq!(recipe.cases.len(), 24);
    for (index, case) in recipe.cases.iter().enumerate() {
        let task = recipe.task(index);
        let (first, second) = case.vars["articles"].as_str().unwrap().split_once("; ").unwrap();
        assert_eq!(task.visible[0].type_name(), "exact-match");
        let answer = task.visible[0].value.as_str().unwrap().to_owned();
        assert!(answer.split(' ').count() <= 3 && !task.visible[0].reveal);
        // The first six need no look-up.
        let read = |one: &Article| passages(&one.text)[..if index < 6 { 1 } else { 2 }].concat();
        assert_eq!(titles(&|one| task.prompt.contains(&one.title)), [first]);
        assert_eq!(titles(&|one| one.title == first && read(one).contains(second)), [first]);
        assert_eq!(titles(&|one| read(one).contains(&answer)), [second]);
        assert_eq!(titles(&|one| one.text.contains(&answer)), [second]);
    }
}

#[test]
fn the_household_set_has_four_tasks_of_each_kind() {
    let recipe = set(include_str!("../../../../../public/sets/household/recipe.json"));
    let kinds = (0..recipe.cases.len()).map(|index| match recipe.task(index).own_venue() {
        Some(Venue::Household(chore)) => chore.kind,
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(kinds), crate::recipe::ChoreKind::ALL.repeat(4));
}

#[test]
fn korean_and_japanese_are_searched_across_their_endings() {
    let articles = [
        ("등대", "등대는 바닷가에 있습니다. 첫 등대지기는 김하늘입니다."),
        ("도서관", "도서관은 1704년에 문을 열었습니다. 바닷가에서 멉니다."),
        ("灯台", "灯台は岬にあります。最初の守り人は山田さんです。"),
        ("図書館", "図書館は古い地図を集めています。港の近くです。"),
    ];
    let article = |(title, text): (&str, &str)| Article { title: title.into(), text: text.into() };
    let collection = Collection::new(articles.map(article).into());
    for (words, title) in [
        ("바닷가의 등대지기를 찾아 주세요", "등대"),
        ("도서관이 언제 열었나요", "도서관"),
        ("岬の守り人は誰ですか", "灯台"),
        ("地図はどこにありますか", "図書館"),
    ] {
        assert_eq!(collection.answer(Query::Search(words))[0].title, title, "{words}");
    }
    for (title, keyword, expected) in [
        ("등대", "등대지기가", "등대: 첫 등대지기는 김하늘입니다."),
        ("図書館", "港", "図書館: 港の近くです。"),
        ("港", "港", ""),
    ] {
        assert_eq!(shown(collection.answer(Query::Lookup { title, keyword })), expected);
    }
}

#[test]
fn a_heading_joins_its_paragraph_and_a_long_one_is_parted() {
    assert_eq!(passages("# Title\r\n\r\nOne\r\nline.\n\n\n"), ["# Title\nOne line."]);
    for text in ["A short sentence. ".repeat(200), "word ".repeat(700), "雨".repeat(1000)] {
        let parts = passages(&text);
        assert!(parts.len() > 2 && parts.iter().all(|part| part.len() <= 900));
        assert_eq!(parts.concat().replace(' ', ""), text.replace(' ', ""));
    }
}

#[test]
fn a_wikipedia_address_holds_the_query_and_nothing_that_it_could_add() {
    let end = "&prop=extracts&explaintext=1&format=json&formatversion=2&origin=*";
    for (query, expected) in [
        (
            Query::Search("a&b #é"),
            "generator=search&gsrsearch=a%26b+%23%C3%A9&gsrlimit=3&exintro=1",
        ),
        (Query::Article("A|B"), "titles=A+B&redirects=1"),
        (Query::Lookup { title: "C++", keyword: "k" }, "titles=C%2B%2B&redirects=1"),
    ] {
        let expected = format!("https://ko.wikipedia.org/w/api.php?action=query&{expected}{end}");
        assert_eq!(wikipedia::url("ko", query), expected);
    }
    assert_eq!(wikipedia::url("en", Query::Search(&"Z".repeat(400))).matches('Z').count(), 280);
    assert_eq!(wikipedia::loosened("Who built the bridge?").unwrap(), "built OR bridge");
    assert_eq!(wikipedia::loosened("the bridge"), None);
}

#[test]
fn a_wikipedia_reply_is_read_in_its_order_of_rank() {
    let pages = json!([
        { "title": "B", "index": 2, "extract": "Second." },
        { "title": "Gone", "missing": true },
        { "title": "Blank", "index": 3, "extract": " " },
        { "title": "A", "index": 1, "extract": "First." },
    ]);
    let error = json!({ "error": { "code": "busy", "info": "Too busy." } });
    for (body, expected) in [
        (json!({ "query": { "pages": pages } }), Ok("A: First. | B: Second.")),
        (json!({ "batchcomplete": true }), Ok("")),
        (error, Err("wikipedia.said")),
        (json!("<html>"), Err("wikipedia.unreadable")),
    ] {
        let found = wikipedia::read(&body.to_string(), Query::Search("x"));
        let expected = expected.map(String::from).map_err(String::from);
        assert_eq!(found.map(shown).map_err(|problem| problem.code), expected);
    }
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_searched(text in r"(\PC|[.。\n\r ]){0,200}", words in r"\PC{0,8}") {
        let collection = Collection::new([Article { title: "T".into(), text }].into());
        assert!(collection.answer(Query::Search(&words)).len() <= 1);
        assert!(collection.answer(Query::Lookup { title: "T", keyword: &words }).len() <= 20);
    }
}

#[test]
fn a_sentence_goes_on_past_a_title_or_a_number_and_ends_at_an_item() {
    let text = "1. Born in St. Louis, to J. Ada.\n2. It closed in 1612. Then";
    let expected = ["1. Born in St. Louis, to J. Ada.\n", "2. It closed in 1612. ", "Then"];
    assert_eq!(crate::worlds::documents::sentences(text), expected);

    let list = Article { title: "a".into(), text: format!("{}- a pier", "- a dock\n".repeat(200)) };
    let found = Query::Lookup { title: "a", keyword: "pier" }.within(&list);
    assert_eq!(found.iter().map(|it| &*it.text).collect::<Vec<_>>(), ["- a pier"]);
}
