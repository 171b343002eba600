mod configs;
mod curl;
mod requests;
mod verdicts;

use proptest::prelude::*;
use reflexion_core::brought::Brought;
use reflexion_core::recipe::{Recipe, Task};
use serde_json::{Value, json};

use super::{File, read};

/// It has no provider's prefix, so only its place says that it is a key.
const KEY: &str = "9f8e7d6c5b4a";

fn try_bring(files: &[(&str, &str)]) -> Result<Brought, String> {
    let files = files.iter().map(|(name, text)| File { name, bytes: text.as_bytes() });
    read(&Vec::from_iter(files)).map_err(|refusal| refusal.to_string())
}

#[track_caller]
fn bring(text: &str) -> Brought {
    try_bring(&[("", text)]).unwrap_or_else(|refusal| panic!("{text}\n{refusal}"))
}

fn notes(brought: &Brought) -> String {
    Vec::from_iter(brought.notes.iter().map(ToString::to_string)).join("\n")
}

#[track_caller]
fn assert_notes(brought: &Brought, wanted: &[&str]) {
    let notes = notes(brought);
    wanted.iter().for_each(|words| assert!(notes.contains(words), "{words}\n{notes}"));
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)], words: &str) {
    let refusal = try_bring(files).expect_err(files[0].1);
    assert!(refusal.contains(words) && !refusal.contains(KEY), "{}\n{refusal}", files[0].1);
}

#[track_caller]
fn assert_private(brought: &Brought) {
    let all = format!("{} {}", brought.recipe, notes(brought));
    assert!(!all.contains(KEY) && !all.contains("host.test"), "{all}");
}

fn task(brought: &Brought, case: usize) -> Task {
    Recipe::read_leniently(&brought.recipe).0.task(case)
}

#[test]
fn a_plain_prompt_stays_text_unless_it_has_variables() {
    let text = "Fill in {% if so %} and {# this #}, or \\{{that}}.";
    assert_eq!(task(&bring(text), 0).prompt, text);
    let brought = try_bring(&[("Route v2.txt", "\u{FEFF}\r\nRoute:\r\n{{ticket}} \r\n")]).unwrap();
    let expected =
        json!({ "version": 1, "prompt": "Route:\n{{ticket}}", "checks": [], "title": "Route v2" });
    assert_eq!(brought.recipe, expected);
    assert_notes(&brought, &["Before it can run", "Add a check"]);
    assert_private(&bring(&format!("client = Client(api_key=\"{KEY}\")")));
}

#[test]
fn a_key_in_one_of_our_own_recipes_is_taken_out() {
    let known = format!("sk-proj-{}", "a1B2".repeat(6));
    let brought = bring(&format!(
        "system: api_key={KEY}\nprompt: Use {known} for {{{{q}}}}\nchecks: [{{type: is-json}}]\n\
         cases: [{{vars: {{q: x {KEY}}}}}]\n"
    ));
    assert_private(&brought);
    assert_eq!(task(&brought, 0).prompt, "Use REMOVED_KEY for x REMOVED_KEY");
    assert_notes(&brought, &["replaced by REMOVED_KEY"]);
}

#[test]
fn a_recipe_comes_as_it_is_and_other_data_is_no_prompt() {
    let recipe = json!({ "prompt": "Hi", "messages": [], "checks": [{ "type": "is-json" }] });
    let brought = bring(&recipe.to_string());
    assert_eq!((brought.recipe, brought.notes), (recipe, Vec::new()));
    assert_refused(&[("", "prompt: Hi\nchecks:\n  - type: contians\n")], "Line 3");
    assert_refused(&[("a.yaml", "services: {}\n")], "Line 1");
    assert_refused(&[("a.csv", "q,a\n1,2\n")], "holds cases");
    assert_refused(&[("", " \n")], "empty");
    assert_refused(&[("", &format!("fetch(\"https://host.test?key={KEY}\")"))], "Copy it as cURL");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in [curl::FROM_DOCS, configs::ROUTING] {
        let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let fenced = format!("```sh\n{text}\n```\n");
        for bytes in [windows.as_bytes(), &utf16[..], fenced.as_bytes()] {
            assert_eq!(read(&[File { name: "", bytes }]), Ok(bring(text)));
        }
    }
}

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(14);
    ProptestConfig { cases: 200, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_comes_through_each_way_of_quoting(text in "x[ -z|~\n\té한😀]{0,30}x") {
        let body = json!({ "messages": [{ "role": "user", "content": text }] }).to_string();
        let escaped = |signs: &str, by: char| -> String {
            body.chars().flat_map(|c| signs.contains(c).then_some(by).into_iter().chain([c])).collect()
        };
        for argument in [
            format!("'{}'", body.replace('\'', r"'\''")),
            format!("\"{}\"", escaped("\"\\$`", '\\')),
            format!("$'{}'", escaped("'\\", '\\')),
            format!("@- <<'END'\n{body}\nEND"),
            format!("@- <<END\n{}\nEND", escaped("\\$`", '\\')),
        ] {
            let brought = bring(&format!("curl -s \\\n -d {argument}"));
            prop_assert_eq!(&task(&brought, 0).prompt, &text);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused(which in 0..2usize, at in 0..900usize, cut in 0..12usize, put in "[ -~\n]{0,3}") {
        let mut text = [curl::FROM_DOCS, configs::ROUTING][which].to_owned();
        let at = at % text.len();
        text.replace_range(at..text.len().min(at + cut), &put);
        match try_bring(&[("", &text)]) {
            Ok(brought) => prop_assert!(brought.recipe["prompt"].is_string()),
            Err(refusal) => prop_assert!(!refusal.contains("bring."), "{}", refusal),
        }
    }
}

fn checks_of(brought: &Brought, case: usize) -> Vec<Value> {
    let lists = [&brought.recipe["checks"], &brought.recipe["cases"][case]["checks"]];
    lists.into_iter().filter_map(Value::as_array).flatten().cloned().collect()
}
