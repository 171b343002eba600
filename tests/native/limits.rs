//! Each documented limit, at it and just past it. Those on files of cases, on a reply's stream and
//! on links are tested beside their readers, and those that need a browser in `browser/limits.spec.js`.

use reflexion_core::experiment::Settings;
use reflexion_core::recipe::{Article, Place, Recipe};
use reflexion_core::worlds::documents::{Collection, Query};
use reflexion_import::{decode, yaml};
use reflexion_workbench::files::articles;
use serde_json::{Value, json};

/// `attempt` works with `limit`, and with one more is refused in words that hold `named`.
#[track_caller]
fn assert_limit(limit: usize, named: &str, attempt: impl Fn(usize) -> Result<(), String>) {
    assert_eq!(attempt(limit), Ok(()));
    let refusal = attempt(limit + 1).expect_err(named).replace(',', "");
    assert!(refusal.contains(named), "{refusal}");
}

fn recipe(changes: Value) -> Result<(), String> {
    let mut document = json!({ "prompt": "p", "checks": [{ "type": "is-json" }] });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Recipe::read(&document).map(drop).map_err(|problems| problems[0].to_string())
}

fn design(settings: Value) -> Result<(), String> {
    Settings::read(&settings, Place::root()).1.first().map_or(Ok(()), |it| Err(it.to_string()))
}

fn read_yaml(text: &str) -> Result<(), String> {
    yaml::read(text).map(drop).map_err(|cause| cause.to_string())
}

fn chore(value: Value) -> Value {
    json!({ "actor": "react", "checks": [{ "type": "household", "value": value }] })
}

#[test]
fn whole_numbers_have_both_their_ends() {
    type Attempt = fn(i64) -> Result<(), String>;
    let ranges: [(i64, i64, Attempt); 11] = [
        (1, 50, |n| recipe(json!({ "stop": { "max_trials": n } }))),
        (1, 30, |n| recipe(json!({ "max_steps": n }))),
        (1, 5, |n| recipe(json!({ "rounds": n }))),
        (10, 5_000, |n| recipe(json!({ "word_limit": n }))),
        (1, 5, |n| recipe(json!({ "step_trials": n }))),
        (1, 10, |n| recipe(json!({ "children": n }))),
        (0, 4_294_967_295, |n| recipe(chore(json!({ "seed": n })))),
        (4, 10, |n| recipe(chore(json!({ "places": n })))),
        (1, 50, |n| recipe(chore(json!({ "actions": n })))),
        (1, 20, |n| design(json!({ "repeats": n }))),
        (1, 64, |n| design(json!({ "concurrency": n }))),
    ];
    for (least, most, attempt) in ranges {
        assert_eq!([attempt(least), attempt(most)], [Ok(()), Ok(())]);
        for refusal in [attempt(least - 1), attempt(most + 1)].map(Result::unwrap_err) {
            assert!(refusal.replace(',', "").contains(&format!("{least} to {most}")), "{refusal}");
        }
    }
}

#[test]
fn a_code_check_may_take_600_seconds() {
    let check = |seconds| json!({ "type": "python", "value": "True", "timeout": seconds });
    assert_limit(600, "600", |seconds| recipe(json!({ "checks": [check(seconds)] })));
}

#[test]
fn a_recipe_may_have_20_000_cases() {
    assert_limit(20_000, "20000", |count| recipe(json!({ "cases": vec![json!({}); count] })));
}

#[test]
fn an_experiment_may_have_24_arms_and_200_000_runs() {
    let models = |count| (0..count).map(|n| format!("m{n}")).collect::<Vec<_>>();
    assert_limit(24, "24", |n| design(json!({ "strategies": ["retry"], "models": models(n) })));
    let one = Settings::read(&json!({ "strategies": ["retry"] }), Place::root()).0.design;
    assert_limit(200_000, "200000", |cases| one.runs(cases).map(drop).map_err(|it| it.to_string()));
}

#[test]
fn a_text_file_may_have_50_megabytes() {
    let read = |size| decode::text(&vec![b'a'; size]).map(drop).map_err(|it| it.to_string());
    assert_limit(50 << 20, "50 MB", read);
}

#[test]
fn yaml_and_json_may_be_128_levels_deep() {
    assert_limit(128, "128", |levels| read_yaml(&("[".repeat(levels) + &"]".repeat(levels))));
    assert_limit(128, "128", |levels| read_yaml(&("- ".repeat(levels) + "a")));
}

#[test]
fn yaml_may_stand_for_2_000_000_values_and_100_megabytes() {
    // The outer list, 1,999 lists of 1,000 values with themselves, and single values for the rest.
    let lists = format!("- &a [{}]\n{}", "x, ".repeat(999), "- *a\n".repeat(1998));
    assert_limit(2_000_000, "2000000", |n| {
        read_yaml(&(lists.clone() + &"- x\n".repeat(n - 1_999_001)))
    });
    let texts = format!("- &a {}\n{}", "x".repeat(1 << 16), "- *a\n".repeat(1598));
    let rest = |bytes: usize| "x".repeat(bytes - (1599 << 16));
    assert_limit(100 << 20, "100 MB", |bytes| read_yaml(&format!("{texts}- {}", rest(bytes))));
}

#[test]
fn sources_may_be_2_000_documents_of_2_megabytes_with_10_given() {
    let searching = |sources| recipe(json!({ "actor": "react", "sources": sources }));
    let titles = |count| (0..count).map(|n: usize| n.to_string());
    assert_limit(2_000, "2000", |count| {
        let documents: Value =
            titles(count).map(|it| json!({ "title": it, "text": "a" })).collect();
        searching(json!({ "documents": documents }))
    });
    assert_limit(2 << 20, "2 MB", |bytes| {
        searching(json!({ "documents": [{ "title": "a", "text": "x".repeat(bytes - 1) }] }))
    });
    assert_limit(2 << 20, "2 MB", |bytes| {
        let mut documents = vec![Article { title: "a".into(), text: "x".into() }];
        let added = articles::add(&mut documents, "b.md", &"x".repeat(bytes - 3));
        assert_eq!(documents.len(), 1 + usize::from(added.is_ok()));
        added.map_err(|cause| cause.to_string())
    });
    assert_limit(10, "10", |count| searching(json!({ "given": Value::from_iter(titles(count)) })));
}

#[test]
fn what_a_search_gives_is_cut_at_its_limit() {
    let ask = |text: String, query| {
        Collection::new([Article { title: "a".into(), text }].into()).answer(query)
    };
    for more in [0, 1] {
        let lookup = Query::Lookup { title: "a", keyword: "pier" };
        assert_eq!(ask("The pier is old. ".repeat(20 + more), lookup).len(), 20);
        let given = ask("é".repeat(6_000 + more), Query::Article("a"));
        assert_eq!(given[0].text, "é".repeat(6_000) + &"…".repeat(more));
        let found = ask("x".repeat(900 + more), Query::Search("a"));
        assert_eq!(found[0].text, "x".repeat(900) + &"…".repeat(more));
    }
}
