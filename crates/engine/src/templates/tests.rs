use proptest::prelude::*;
use serde_json::json;

use super::*;

fn vars() -> Vars {
    let vars = json!({
        "name": " Ada ", "items": ["a", "b"], "none": null, "nothing": null, "n": 3, "html": "<&\">",
        "user": { "name": "Bo", "tags": [1, true, null], "length": 9 }, "rows": [{ "k": "x" }, { "k": "y" }],
        "first-name": "cy", "a.b": "dotted", "이름": "민수", "목록": ["가"], "sly": "{{name}}{% if %}",
        "cell": "[\"p\", \"q\"]", "count": "12", "off": "FALSE", "blank": "",
    });
    vars.as_object().unwrap().clone()
}

/// As the actor is sent it, but for the trimming.
fn sent(text: &str) -> Result<String, String> {
    match template::has_logic(text) {
        true => fill(text, &vars()).map_err(|cause| cause.to_string()),
        false => Ok(template::fill_from(text, &vars())),
    }
}

fn check(table: &[(&str, &str)]) {
    let wrong = table.iter().filter(|(text, expected)| sent(text).as_deref() != Ok(*expected));
    let wrong: Vec<_> = wrong.map(|(text, _)| format!("{text} gave {:?}", sent(text))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check_refusals(table: &[(&str, &str)]) {
    let is_refused = |text, cause: &str| sent(text).is_err_and(|said| said.contains(cause));
    let wrong = table.iter().filter(|(text, cause)| !is_refused(text, cause));
    let report =
        |(text, _): &(&str, &str)| text::excerpt(&format!("{text:.99} gave {:?}", sent(text)), 300);
    let wrong: Vec<_> = wrong.map(report).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn filters_conditions_and_loops_read_as_in_promptfoo() {
    check(&[
        ("{{ name | trim | upper }} {{items|length}} {{ items | join(', ') }}", "ADA 2 a, b"),
        ("{{ user | dump }}", r#"{"name":"Bo","tags":[1,true,null],"length":9}"#),
        ("{{ items | dump(2) }} {{ html | dump }}", "[\n  \"a\",\n  \"b\"\n] \"<&\\\">\""),
        ("{{ gone | default('-') }}{{ blank | default('+', true) }}{{ gone.x | d(1) }}", "-+1"),
        (
            "{% for x in items %}{{loop.index}}.{{x}}{% if not loop.last %},{% endif %}{% endfor %}",
            "1.a,2.b",
        ),
        ("{% for k, v in rows[0] %}{{k}}={{v}}{% endfor %}", "k=x"),
        ("{% for k, v in rows[1].items() %}{{k}}={{v}}{% endfor %}", "k=y"),
        ("{% for x in items if x != 'a' %}{{x}}{% else %}no{% endfor %}", "b"),
        ("{% if gone %}a{% elseif n === 3 and user.name %}b{% else %}c{% endif %}", "b"),
        ("{% if gone.vip or nothing != null %}a{% endif %}{{ 'x' if gone }}", ""),
        ("{% if items.length > 1 %}{{ user.length }}{% endif %}", "9"),
        (
            "{% for r in rows %}{{ r.k.length }}{{ loop.length }}{% endfor %}{{ rows[0].k.length }}",
            "12121",
        ),
        ("{{ rows | join('/', 'k') }} {{ rows | map(attribute='k') | reverse | join }}", "x/y yx"),
        (
            "{% set who = name | trim %}{{ who ~ '!' }} {{ 'No. ' + n }} {{ n-1 | abs }}",
            "Ada! No. 3 2",
        ),
        (
            "{{ 'one two three' | truncate(9) }} {{ name.strip() }} {{ '-'.join(items) }}",
            "one two... Ada a-b",
        ),
        ("a\n{%- if n -%}\n b {#- no #} {%- endif %}", "ab"),
        ("{% raw %}{{name}} {% if %}\\{% endraw %}{{ '{{' }}", "{{name}} {% if %}\\{{"),
        ("{% filter upper %}a{% endfilter %}{% set s %}b{% endset %}{{s}}{{ '-' * n }}", "Ab---"),
    ]);
}

#[test]
fn among_tags_names_values_and_braces_mean_what_they_do_without() {
    check(&[
        ("{{ first-name | upper }} {{ a.b | upper }} {{ 이름 | length }}", "CY DOTTED 2"),
        ("{% for 값 in 목록 %}{{값}}{% endfor %}", "가"),
        (
            "{# #}{{items}}|{{none}}|{{ nothing | upper }}|{{ n > 1 }}|{{ user.tags | join(',') }}",
            r#"["a","b"]|||true|1,true,"#,
        ),
        ("{{ html | trim }} {{ sly | trim }}", "<&\"> {{name}}{% if %}"),
        (
            r#"{# #}{"a":{"n":{{ n + 1 }}}} \{{n}} {{{n}}} {{"x":1}} \{% if n %}"#,
            r#"{"a":{"n":4}} {{n}} {3} {{"x":1}} {% if n %}"#,
        ),
    ]);
}

#[test]
fn a_spreadsheets_text_is_the_list_number_or_flag_that_it_is_used_as() {
    check(&[
        (
            "{% for x in cell %}{{x}};{% endfor %}{{ cell | length }}{{ cell[1] }}{{ cell | join }}",
            "p;q;2qpq",
        ),
        (
            "{% for x in blank %}x{% endfor %}{% for x in nothing %}x{% endfor %}{{ cell[:2] }}",
            "[\"",
        ),
        (
            "{{ count > 100 }} {{ 5 < count }} {{ count == 12 }} {{ count + 1 }} {{ count * 2 }}",
            "false true true 13 24",
        ),
        ("{{ count == '12' }} {{ range(count) | length }}", "true 12"),
        ("{% if off %}on{% elif not off and off == false %}{{off}}{% endif %}", "FALSE"),
    ]);
}

#[test]
fn a_mistake_has_its_line_and_its_cause() {
    check_refusals(&[
        ("{\n\n{{ nmae | upper }}", "Line 3: nmae has no value."),
        ("{% for r in rows %}\n{{r.kk}}{% endfor %}", "Line 2: r.kk has no value."),
        ("{% for x in gone %}{% endfor %}", "gone has no value."),
        ("{{ user.gone | dump }}", "user.gone has no value."),
        ("{{ gone | join(',') }}", "gone has no value."),
        ("{{ gone | length }}", "gone has no value."),
        ("{% if gone > 1 %}{% endif %}", "gone has no value."),
        ("{{ rows | join(',', 'kk') }}", "Line 1: "),
        ("a\r\n{% for x in items %}\r\n\r\nb", "Line 2: {% for %} is not closed by {% endfor %}."),
        ("{% endif %}", "Line 1: {% endif %} has nothing to close."),
        ("{% if n %}\n{% esle %}{% endif %}", "Line 2: {% esle %} is not available."),
        ("{% include 'x' %}", "{% include %} is not available."),
        ("\n{{ name | }}", "Line 2: This tag cannot be read"),
        ("{% if %}{% endif %}", "This tag cannot be read"),
        ("{{ items | join(“,”) }}", "A tag cannot hold “"),
        ("{{ items | join(',' }}", "never closed"),
        ("{{ name | uper }}", "uper is unknown"),
        ("{{name|uper}}", "uper is unknown"),
        ("{% for x in name %}{% endfor %}", "A list is wanted"),
        ("{{ name > 5 }}", "A number is wanted"),
    ]);
}

#[test]
fn a_template_that_would_run_away_is_refused() {
    let doubled = |step: &str| format!("{{% set a = 'xx' %}}{}{{{{a}}}}", step.repeat(200));
    let (work, size, form) = ("too much work", "over the limit", "past a template's limits");
    check_refusals(&[
        ("{{ 'x' * 99999999 }}", work),
        ("{{ 'x' * 5000000 }}", size),
        ("{% for a in range(999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", work),
        ("{{ range(999999999) | list }}", "too many"),
        ("{{ ['x' * 999999] * 99999 }}", "A number is wanted"),
        ("{{ range(99999) | join('x' * 99999) }}", size),
        ("{{ range(99999) | map('string') | select('none') | list | default(1) * 2 }}", "number"),
        ("{{ [1] | batch(9999, 'x' * 999999) | string }}", size),
        ("{{ ('x' * 99999) | replace('x', 'y' * 99999) }}", work),
        ("{{ 'a\nb' | indent(999999999) }}", work),
        ("{{ '%999999999s' | format('a') }}", "Line 1: "),
        (&doubled("{% set a = a ~ a %}"), work),
        (&doubled("{% set a = [a, a] %}"), size),
        (&doubled("{% set a = [a] %}"), size),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "not available"),
        ("{% for x in [1] recursive %}{{ loop([x]) }}{% endfor %}", "cannot be read"),
        ("{% set n = namespace() %}", "unknown"),
        (&format!("{{{{ n{} }}}}", " + n".repeat(9999)), form),
        (&format!("{{{{ {}n{} }}}}", "(".repeat(99), ")".repeat(99)), form),
        (&"{% if n %}".repeat(9999), form),
        (&format!("{{% if n %}}{}", "{% elif n %}".repeat(9999)), form),
    ]);
}

/// How templates were filled in before they had tags.
fn as_before(text: &str) -> String {
    let (vars, mut filled, mut rest) = (vars(), String::new(), text);
    while let Some(first) = rest.chars().next() {
        let variable = rest.strip_prefix("{{").and_then(|it| it.split_once("}}"));
        let value =
            variable.and_then(|(name, after)| Some((vars.get(name.trim_matches(' '))?, after)));
        let (piece, after) = match (rest.strip_prefix("\\{{"), value) {
            (Some(after), _) => ("{{".into(), after),
            (_, Some((value, after))) => (template::as_text(value), after),
            _ => (first.to_string().into(), &rest[first.len_utf8()..]),
        };
        filled += &piece;
        rest = after;
    }
    filled
}

const OLD: [&str; 32] = [
    "{{name}}",
    "{{ items }}",
    "{{none}}",
    "{{first-name}}",
    "{{a.b}}",
    "{{이름}}",
    "{{sly}}",
    "{{user}}",
    r"\{{name}}",
    r"\{{",
    r#"{"a":{"b":1}}"#,
    r#"{{"a": 1}}"#,
    "{{}}",
    "{{1}}",
    "{{1-5}}",
    "{{ 1-5 }}",
    "{{yes/no}}",
    "{{first|second|none}}",
    r"\frac{{a+b}}{2}",
    "{{a b}}",
    "{{color: red}}",
    "{{#each x}}",
    "{{ .Name }}",
    "{{ ... }}",
    "{%d}",
    "{% note %}",
    "{#id}",
    "{###}",
    "{\n",
    "\n",
    " 50% ",
    r"\;",
];
const SCRAPS: [&str; 24] = [
    "{", "}", "{{", "}}", "{%", "%}", "{#", "#}", "\\", " ", "\n", "-", "name", "n", "|", "'",
    "if", "raw", "endraw", "for x in", "(", ")", "é", ".",
];

fn made_of(pieces: &'static [&str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: prop::test_runner::RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_template_without_tags_is_filled_as_it_always_was(text in made_of(&OLD)) {
        prop_assert_eq!(sent(&text), Ok(as_before(&text)));
        // It stays so when a tag is added, unless it has what then reads as a misspelt statement.
        let text = text.replace("{% note %}", "");
        prop_assert_eq!(sent(&format!("{{% if n %}}{text};{{% endif %}}")), Ok(as_before(&text) + ";"));
    }

    #[test]
    fn a_literal_gives_its_text_and_no_text_panics(text in made_of(&SCRAPS)) {
        prop_assert_eq!(sent(&template::literal(&text)), Ok(text.clone()));
        prop_assert_eq!(template::parts(&text).iter().map(|it| it.source()).collect::<String>(), &*text);
        prop_assert!(sent(&text).err().is_none_or(|cause| cause.starts_with("Line ")));
    }
}
