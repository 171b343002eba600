use proptest::prelude::*;

use super::*;

#[test]
fn a_recipe_is_written_as_a_person_would() {
    let long = "word ".repeat(40) + "end";
    let recipe = json!({
        "title": long,
        "prompt": "Sum it up.\nText: {{text}}\n",
        "checks": [{ "type": "contains", "value": "{{word}}" }],
        "cases": [{ "vars": { "text": "no", "word": "007" } }, { "vars": {} }],
    });
    let expected = r#"
prompt: |
  Sum it up.
  Text: {{text}}
checks:
  - type: contains
    value: "{{word}}"
cases:
  - vars:
      text: "no"
      word: "007"
  - vars: {}
"#;
    assert_eq!(write(&recipe), format!("title: {long}{expected}"));
}

fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        " ", "  ", "\n", "\n", "\n\n", "\r", "\t", "\0", "\u{1b}", "\u{7f}", "\u{85}", "\u{a0}",
        "\u{2028}", "\u{feff}", "\u{ffff}", "no", "007", "1.10", ".5", "null", "True", "~",
        "{{x}}", "- a", "#", " #1", "<<", ": ", ":", "?", "---", "...", "'", "\"", "\\", "|", ">",
        "&", "*", "!", "%", "//", "😀", "한", "a",
    ];
    prop_oneof![
        20 => prop::collection::vec(prop::sample::select(PIECES), 0..5).prop_map(|all| all.concat()),
        2 => any::<String>(),
        1 => Just("long ".repeat(300)),
    ]
}

fn values(floats: impl Strategy<Value = f64> + 'static) -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        1 => any::<Option<bool>>().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<u64>().prop_map(Value::from),
        1 => floats.prop_map(Value::from),
        8 => awkward_text().prop_map(Value::from),
    ];
    let nested = leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((awkward_text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    });
    // Among a case's variables the reader's rules are stricter.
    (nested, any::<bool>()).prop_map(|(value, as_variable)| match as_variable {
        true => json!({ "cases": [{ "vars": { "x": value } }] }),
        false => value,
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1500))]

    #[test]
    fn every_value_is_read_back_in_order(written in values(any::<f64>())) {
        prop_assert_eq!(value(&write(&written)).to_string(), written.to_string());
    }

    #[test]
    fn no_text_makes_it_fall_back_to_json(written in values(0.001..1e9)) {
        let yaml = write(&json!({ "a": written }));
        prop_assert!(yaml.starts_with("a:"), "{yaml}");
    }

    #[test]
    fn json_is_read_as_json(written in values(any::<f64>())) {
        prop_assert_eq!(&value(&written.to_string()), &written);
        prop_assert_eq!(&value(&format!("{written:#}")), &written);
    }
}
