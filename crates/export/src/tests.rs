//! `tests/browser/exported.spec.js` runs the code. These read it.

use proptest::prelude::{Strategy as _, *};
use proptest::test_runner::RngSeed;
use reflexion_core::code::promptfoo::WITHOUT_REASONING;
use reflexion_core::code::{Code, Format};
use reflexion_core::recipe::{Named, Recipe, Strategy, template};
use reflexion_core::text::Locale;
use reflexion_engine::templates;
use reflexion_import::{bring, yaml};
use serde_json::{Value, json};

use crate::quoting::{Language, Stretch, comment, is_odd, quoted};
use crate::{request, wording};

fn recipe(changes: Value) -> Value {
    let mut recipe = json!({
        "prompt": "Route {{ticket}}",
        "strategy": "single",
        "checks": [{ "type": "contains", "value": "{{team}}" }],
        "cases": [{ "vars": { "ticket": "Charged twice", "team": "billing" } }],
    });
    for (key, value) in changes.as_object().unwrap() {
        recipe[key] = value.clone();
    }
    recipe
}

fn write(changes: Value, format: Format) -> Code {
    crate::write(&recipe(changes), format, Some("tiny")).unwrap()
}

fn notes(code: &Code) -> String {
    Vec::from_iter(code.notes.iter().map(|note| note.said_in(Locale::English))).join("\n")
}

fn read_back(code: &Code) -> Value {
    let file = bring::File { name: &code.file_name, bytes: code.text.as_bytes() };
    bring::read(&[file]).unwrap().recipe
}

fn requests(document: &Value) -> Vec<Value> {
    let recipe = Recipe::read_leniently(document).0;
    (0..recipe.cases.len()).map(|index| request::messages(&recipe, index).unwrap()).collect()
}

#[test]
fn a_single_try_is_a_few_lines_with_no_check_or_loop() {
    for format in [Format::Python, Format::TypeScript] {
        let code = write(json!({}), format);
        let (app, script) = code.text.split_once("An app needs nothing below").unwrap();
        assert!(app.lines().count() < 60, "{app}");
        assert!(app.contains("respond(") && !app.contains("Check"), "{app}");
        assert!(script.contains("is missing; the answer must contain it."), "{script}");
        for absent in ["solve", "reflect", "jinja", "nunjucks", "json_in", "jsonIn", "if:"] {
            assert!(!script.contains(absent) && !app.contains(absent), "{absent} in {}", code.text);
        }
        assert_eq!(code.notes, []);
        assert_eq!(code.environment, ["OPENAI_API_KEY", "OPENAI_BASE_URL"]);
    }
}

#[test]
fn every_code_in_the_programs_has_words_in_every_language() {
    let programs = [include_str!("../programs/program.py"), include_str!("../programs/program.ts")];
    let is_code = |text: &&str| {
        ["check.", "judge.", "list.", "turns."].iter().any(|it| text.starts_with(it))
            && !text.contains([' ', '('])
    };
    let codes = Vec::from_iter(programs.iter().flat_map(|it| it.split('"')).filter(is_code));
    assert!(codes.len() > 100);
    assert_eq!(codes.iter().find(|code| !reflexion_core::text::has_code(code)), None);

    for (language, strategy) in Locale::ALL.iter().zip(Strategy::ALL.iter().skip(2)) {
        let changes = json!({ "language": language.name(), "strategy": strategy.name(), "actor": "chain-of-thought" });
        let text = write(changes, Format::Python).text;
        assert!(
            !["\"check.", "\"prompt.", "\"labels."].iter().any(|it| text.contains(it)),
            "{text}"
        );
    }
    let pattern =
        WITHOUT_REASONING.trim_start_matches("output.replace(").trim_end_matches(", \"\")");
    assert!(programs[1].contains(pattern), "promptfoo and TypeScript take out the same reasoning");
}

#[test]
fn what_is_not_carried_over_is_named() {
    use Format::*;
    let check = |check: Value| json!({ "checks": [check] });
    for (changes, format, named) in [
        (json!({ "strategy": "tree-search" }), Python, "tree-search is written as reflexion"),
        (json!({ "strategy": "reflexion" }), Promptfoo, "The strategy reflexion"),
        (json!({ "strategy": "retry", "stop": { "tokens": 900 } }), TypeScript, "stop.tokens"),
        (json!({ "actor": "planner" }), Curl, "The actor planner"),
        (json!({ "actor": "researcher" }), Promptfoo, "never passes: citations"),
        (
            check(json!({ "type": "javascript", "value": "(it) => it.length < 5" })),
            Promptfoo,
            "never passes: javascript",
        ),
        (json!({ "self_tests": true }), Python, "self_tests"),
        (
            json!({ "prompt": "{{ ticket | title }}" }),
            Python,
            "Jinja2 may give other text than the page for: title",
        ),
        (json!({ "prompt": "{{ ticket | truncate(3) }}" }), Promptfoo, "already filled in"),
        (
            json!({ "roles": { "actor": { "max_answer_tokens": 9 } } }),
            Curl,
            "roles.actor.max_answer_tokens",
        ),
        (check(json!({ "type": "human" })), Python, "never passes: human"),
        (check(json!({ "type": "python", "value": "True" })), TypeScript, "never passes: python"),
        (
            check(json!({ "type": "python", "value": "'{{team}}' in output" })),
            Python,
            "never passes: python",
        ),
        (
            check(json!({ "type": "not-exact-match", "value": "a" })),
            Promptfoo,
            "never passes: not-exact-match",
        ),
        (check(json!({ "type": "regex", "value": "(?x) a b" })), TypeScript, "never passes: regex"),
        (
            check(json!({ "type": "final-number", "name": "Sum", "value": 4 })),
            Python,
            "Sum (final-number)",
        ),
    ] {
        let code = write(changes, format);
        assert!(notes(&code).contains(named), "{named}: {}", notes(&code));
        let last = named.rsplit(' ').next().unwrap().trim_matches(['(', ')']);
        assert!(code.text.lines().take(20).any(|line| line.contains(last)), "{}", code.text);
    }
}

#[test]
fn what_the_page_would_not_run_is_refused() {
    let refusal = |changes, format| {
        crate::write(&recipe(changes), format, None).unwrap_err().said_in(Locale::English)
    };
    assert!(refusal(json!({ "prompt": "{{tiket}}" }), Format::Curl).contains("tiket"));
    assert!(refusal(json!({ "prompt": "{% if ticket %}" }), Format::Python).contains("ine 1"));
    let anything = json!({ "checks": [{ "type": "regex", "value": "a|" }] });
    assert!(refusal(anything, Format::Promptfoo).contains("matches every answer"));
    // The page never takes these branches, and Nunjucks has no sandbox.
    for call in [
        "{{ ticket.constructor('1') }}",
        "{{ ticket['constructor']('1') }}",
        "{{ (ticket | first)('1') }}",
        "{% set range = ticket.constructor %}",
        "{% set f = ticket.constructor %}{{ f('1') }}",
    ] {
        let prompt = format!("Hi{{% if false %}}{call}{{% endif %}}");
        assert!(
            refusal(json!({ "prompt": prompt }), Format::TypeScript).contains("call"),
            "{call}"
        );
    }
}

#[test]
fn nunjucks_looks_up_no_field_by_itself() {
    let prompt =
        r#"Hi{% if "".constructor %}{{ ticket["a"][[0][0]] . b.0 }} {{ 1.5 * 2 }}{% endif %}"#;
    let text = write(json!({ "prompt": prompt }), Format::TypeScript).text;
    let line = text.lines().find(|line| line.contains("constructor")).unwrap();
    assert!(line.contains("|field('constructor')") && line.contains("1.5"), "{line}");
    assert_eq!((line.matches("|field(").count(), line.matches('[').count()), (6, 1), "{line}");
}

#[test]
fn a_model_that_reasons_gets_its_cap_under_the_name_that_it_takes() {
    for format in Format::ALL {
        let roles = json!({ "actor": { "model": "gpt-5-mini", "max_tokens": 200 } });
        let text = write(json!({ "roles": roles }), *format).text;
        assert!(text.contains("max_completion_tokens") && !text.contains("max_tokens: "), "{text}");
    }
}

#[test]
fn each_named_connection_has_variables_of_its_own() {
    let on = |connection: &str| json!({ "model": "m", "connection": connection });
    let changes = json!({ "strategy": "reflexion", "roles": { "actor": on("my lab"), "reflector": on("My-Lab") } });
    let code = write(changes, Format::Python);
    let stems = ["CONNECTION_MY_LAB", "CONNECTION_MY_LAB__2"];
    let names = stems.map(|stem| [format!("{stem}_API_KEY"), format!("{stem}_BASE_URL")]);
    assert_eq!(code.environment, names.concat());
    assert!(!code.text.contains("\"OPENAI_") && !code.text.contains("OpenAI()"), "{}", code.text);
}

#[test]
fn a_config_reads_back_to_the_same_requests_and_checks() {
    let checks = json!([
        { "type": "icontains", "value": "{{team}}", "name": "Team", "weight": 2 },
        { "type": "not-contains-any", "value": ["can't", "miss"] },
        { "type": "json-fields", "value": { "team": "{{team}}", "count": 2 } },
        { "type": "word-count", "value": { "max": 9 } },
        { "type": "contains-json", "value": { "type": "object", "required": ["team"] } },
        { "type": "equals", "value": "\\{{x}}" },
        { "type": "human", "value": "Kind?" },
    ]);
    let changes = json!({
        "system": "Teams:\n{% for team in teams -%}\n{{ loop.index }}. {{ team | upper }}\n{% endfor %}",
        "messages": [{ "role": "user", "content": "{\"a\": {\"b\": 1}} \\{{x}}" }, { "role": "assistant", "content": "no" }],
        "roles": { "actor": { "temperature": 0.5, "max_tokens": 40, "params": { "top_k": 3 } } },
        "checks": checks,
        "cases": [{ "vars": { "ticket": "{{env.HOME}}", "team": "billing", "teams": ["a", "b"] } }],
    });
    let code = write(changes.clone(), Format::Promptfoo);
    assert!(
        code.text.contains("{% for team in teams %}") && !code.text.contains("{{env"),
        "{}",
        code.text
    );
    let (before, after) = (recipe(changes), read_back(&code));
    assert_eq!(requests(&after), requests(&before));
    assert_eq!(after["roles"], before["roles"]);
    let [before, after] = [before, after].map(|document| {
        let task = Recipe::read(&document).unwrap().task(0);
        let all = task.visible.into_iter().chain(task.hidden);
        let mut all = Vec::from_iter(all.map(|it| (it.type_name(), it.value, it.name, it.weight)));
        all.sort_by_key(|check| check.0.clone());
        all
    });
    assert_eq!(after, before);
}

#[test]
fn a_schema_reaches_promptfoo_without_references() {
    let schema = json!({ "type": "object", "properties": { "a": { "$ref": "#/$defs/a" } }, "$defs": { "a": { "type": "string" } } });
    let changes =
        json!({ "structured_output": true, "checks": [{ "type": "is-json", "value": schema }] });
    let config = yaml::read(&write(changes, Format::Promptfoo).text).unwrap().value;
    let format = &config["providers"][0]["config"]["passthrough"]["response_format"];
    assert_eq!(format["json_schema"]["schema"]["properties"]["a"], json!({ "type": "string" }));
    assert!(config["defaultTest"]["assert"][4]["value"].is_string());
}

/// Texts of what means something to one of the formats.
fn hostile() -> impl proptest::strategy::Strategy<Value = String> {
    const BITS: [&str; 36] = [
        "\"", "\"\"\"", "'", "`", "$", "$(x)", "${x}", "\\", "{", "}", "{{", "}}", "{%", "%}",
        "{#", "#}", "#", "*/", "\n", "\r", "\nJSON\n", "\u{2028}", "\u{85}", "\u{0}", "\t", " ",
        ": ", "- ", "é", "😀", "n", "x", "file://", "env.A", "no", "|",
    ];
    prop::collection::vec(prop::sample::select(&BITS[..]), 0..8).prop_map(|bits| bits.concat())
}

/// What a string of Python's or JavaScript's is, by their rules, with `§` for each piece of code.
fn evaluated(literal: &str) -> String {
    let is_formatted = literal.starts_with('f');
    let literal = literal.trim_start_matches('f');
    let mark = ["\"\"\"", "`", "\""].into_iter().find(|it| literal.starts_with(it)).unwrap();
    let (mut text, mut rest) = (String::new(), &literal[mark.len()..]);
    while !rest.starts_with(mark) {
        let (length, c) = match rest.as_bytes() {
            [b'\\', b'u', ..] => {
                (6, char::from_u32(u32::from_str_radix(&rest[2..6], 16).unwrap()).unwrap())
            }
            [b'\\', b'n', ..] => (2, '\n'),
            [b'\\', b'r', ..] => (2, '\r'),
            [b'\\', b't', ..] => (2, '\t'),
            [b'\\', c @ (b'\\' | b'"' | b'`' | b'$'), ..] => (2, char::from(*c)),
            [b'\\' | b'\r', ..] => panic!("{literal}"),
            [b'\n', ..] if mark == "\"" => panic!("{literal}"),
            [b'{', b'{', ..] | [b'}', b'}', ..] if is_formatted => {
                (2, char::from(rest.as_bytes()[0]))
            }
            [b'{' | b'}', ..] if is_formatted => (rest.find('}').unwrap() + 1, '§'),
            [b'$', b'{', ..] if mark == "`" => (rest.find('}').unwrap() + 1, '§'),
            _ => rest.chars().next().map(|c| (c.len_utf8(), c)).unwrap(),
        };
        text.push(c);
        rest = &rest[length..];
    }
    assert_eq!(rest, mark, "it ends early");
    text
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_text_stays_that_text_in_a_literal(before in hostile(), after in hostile()) {
        prop_assert_eq!(&serde_json::from_str::<String>(&quoted(&before)).unwrap(), &before);
        for language in [Language::Python, Language::TypeScript] {
            let stretches = [Stretch::Text(before.clone()), Stretch::Code("code".into()), Stretch::Text(after.clone())];
            prop_assert_eq!(evaluated(&language.string(&stretches)), format!("{before}§{after}"));
            prop_assert_eq!(&evaluated(&language.string(&stretches[..1])), &before);
        }
        let remark = comment("//", &before);
        prop_assert!(remark.lines().all(|line| line.starts_with("//") && !line.contains(is_odd)));
        // Only the page takes a backslash for an escape.
        let written = (wording::as_template(&before) + "{{ 'x' }}").replace(r"\{{", r#"{{ "\\" }}{{"#);
        let filled = templates::fill(&written, &Default::default());
        prop_assert_eq!(filled.unwrap(), before + "x");
    }

    #[test]
    fn curl_and_a_config_hold_the_same_request(system in hostile(), value in hostile(), title in hostile()) {
        let changes = json!({
            "title": format!("a{title}"),
            "system": format!("a{}b", template::literal(&system)),
            "prompt": "<{{class}}|{{if}}|{{a-b}}>",
            "checks": [{ "type": "contains", "value": "a" }],
            "cases": [{ "vars": { "class": value, "if": value, "a-b": value, title.as_str(): 1 } }],
        });
        let sent = requests(&recipe(changes.clone()));
        let curl = write(changes.clone(), Format::Curl).text;
        let (_, body) = curl.split_once("<<'JSON'\n").unwrap();
        let body = Vec::from_iter(body.lines().take_while(|line| *line != "JSON")).join("\n");
        prop_assert_eq!(&serde_json::from_str::<Value>(&body).unwrap()["messages"], &sent[0]);
        prop_assert_eq!(requests(&read_back(&write(changes, Format::Promptfoo))), sent);
    }
}
