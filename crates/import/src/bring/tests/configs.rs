use super::*;

pub const ROUTING: &str = r##"description: Routing
prompts:
  - "Route: {{ticket}} ({{tone}})"
  - { label: terse, raw: "Team for {{ticket}}?" }
providers:
  - id: openai:chat:large
    config: { temperature: 0, top_p: "0.5", apiKey: 9f8e7d6c5b4a, showThinking: false }
  - https://host.test/ask
defaultTest:
  vars: { tone: calm }
  assert:
    - $ref: "#/assertionTemplates/short"
assertionTemplates:
  short: { type: word-count, value: { max: 5 }, metric: Short }
tests:
  - description: Money
    vars: { ticket: [No invoice, Paid twice], tone: [calm, cross] }
    assert:
      - { type: icontains, value: billing, weight: 2, threshold: 0.3 }
  - vars: { ticket: "{{what}} is down\n", what: Mail }
evaluateOptions: { repeat: 2, cache: false }
outputPath: out.csv"##;

fn all_vars(brought: &Brought) -> Value {
    brought.recipe["cases"].as_array().unwrap().iter().map(|case| case["vars"].clone()).collect()
}

#[test]
fn a_config_becomes_a_comparison() {
    let brought = bring(ROUTING);
    let billing = json!([{ "type": "icontains", "value": "billing", "weight": 2.0 }]);
    let case = |ticket: &str, tone: &str| json!({ "vars": { "ticket": ticket, "tone": tone }, "checks": billing });
    let expected = json!({
        "version": 1,
        "title": "Routing",
        "prompt": "Route: {{ticket}} ({{tone}})",
        "checks": [{ "type": "word-count", "value": { "max": 5 }, "name": "Short" }],
        "roles": { "actor": { "temperature": 0, "params": { "top_p": 0.5 } } },
        "strategy": "single",
        "compare": { "strategies": ["single"], "prompts": ["Team for {{ticket}}?"], "repeats": 2 },
        "cases": [
            case("No invoice", "calm"), case("Paid twice", "calm"),
            case("No invoice", "cross"), case("Paid twice", "cross"),
            { "vars": { "tone": "calm", "ticket": "Mail is down", "what": "Mail" } },
        ],
    });
    assert_eq!(brought.recipe, expected);
    Recipe::read(&brought.recipe).unwrap();
    let left = ["outputPath", "config.showThinking", "tests.description", "evaluateOptions.cache"];
    assert_notes(&brought, &left);
    assert_notes(&brought, &["config.apiKey", "openai:chat:large"]);
    assert_private(&brought);
}

#[test]
fn a_key_is_left_out_wherever_a_config_has_it() {
    for part in [
        format!("env: {{ MY_API_KEY: {KEY}, MY_BASE_URL: 'https://host.test' }}"),
        format!("providers: [{{ id: 'https://host.test?key={KEY}' }}]"),
        format!(
            "providers: [{{ http: {{ config: {{ url: 'https://host.test', headers: {{ Authorization: Bearer {KEY} }} }} }} }}]"
        ),
        format!("providers: [{{ id: a, config: {{ passthrough: {{ api_key: {KEY} }} }} }}]"),
        format!(
            "defaultTest: {{ options: {{ provider: {{ id: a, config: {{ apiKey: {KEY} }} }} }} }}"
        ),
        format!(
            "defaultTest: {{ vars: {{ apiKey: {KEY} }}, assert: [{{ type: webhook, value: host.test }}] }}"
        ),
    ] {
        let tests = "tests: [{}, 'https://host.test/sheet']";
        assert_private(&bring(&format!("prompts: ['Echo {KEY}']\n{tests}\n{part}")));
    }
}

#[test]
fn a_config_is_completed_by_its_files() {
    let config = "prompts: [file://prompts/ask.txt]
providers: [file://provider.yaml]
defaultTest: file://default.yaml
tests: [file://tests/*.yaml, file://more.jsonl, rows.csv]";
    let files = [
        ("promptfooconfig.yaml", config),
        ("ask.txt", "Ask {{q}}\r\n --- \r\nTell {{q}}\r\n---\r\n"),
        ("provider.yaml", "id: a\nconfig: { response_format: file://format.json }"),
        ("format.json", r#"{"type": "json_schema", "json_schema": {"schema": {"type": "array"}}}"#),
        ("default.yaml", "assert: [{ type: not-contains, value: file://word.md }]"),
        ("word.md", "sorry\n"),
        ("b.yaml", "- vars: { q: file://long.md }"),
        ("Long.MD", "two\n"),
        ("a.yaml", "vars: { q: one }"),
        ("more.jsonl", "{\"vars\": {\"q\": \"three\"}}\n\n{\"q\": \"four\"}\n"),
        (
            "rows.csv",
            "q,__expected1,__expected2,__metric\nfive,icontains: V,similar(0.9): 5,Roman\n",
        ),
        ("stray.md", "Unused"),
    ];
    let brought = try_bring(&files).unwrap();
    assert_eq!(brought.missing, [""; 0]);
    assert_eq!(brought.used.iter().position(|is_used| !is_used), Some(files.len() - 1));
    assert_eq!(brought.recipe["prompt"], "Ask {{q}}");
    assert_eq!(brought.recipe["compare"]["prompts"], json!(["Tell {{q}}"]));
    assert_eq!(
        all_vars(&brought),
        json!(["one", "two", "three", "four", "five"].map(|q| json!({ "q": q })))
    );
    let checks = json!([
        { "type": "is-json", "value": { "type": "array" } },
        { "type": "not-contains", "value": "sorry" },
        { "type": "icontains", "value": "V", "name": "Roman" },
        { "type": "unsupported", "name": "similar", "value": "5" },
    ]);
    assert_eq!(json!(checks_of(&brought, 4)), checks);

    let alone = try_bring(&files[..1]).unwrap();
    let missing = [
        "provider.yaml",
        "prompts/ask.txt",
        "default.yaml",
        "tests/*.yaml",
        "more.jsonl",
        "rows.csv",
    ];
    assert_eq!(alone.missing, missing);
    assert_notes(&alone, &["Missing: provider.yaml, prompts/ask.txt,"]);
    assert!(checks_of(&alone, 0).iter().any(|check| check["name"] == "default.yaml"));
}

#[test]
fn chat_prompts_are_turns_and_only_their_last_can_vary() {
    let chat = |system: &str, last: &str| {
        format!(
            r#"[{{"role": "system", "content": "{system}"}}, {{"role": "user", "content": {last}}}]"#
        )
    };
    let brought = try_bring(&[
        ("a.yaml", "prompts: [file://a.json, file://b.yaml, { id: file://c.json, label: Rude }]"),
        ("a.json", &chat("Be kind.", "{{ q | dump }}")),
        ("b.yaml", "- { role: system, content: Be kind. }\n- { role: user, content: 'So: {{q}}' }"),
        ("c.json", &chat("Be rude.", "\"{{q}}\"")),
    ])
    .unwrap();
    assert_eq!(
        (&brought.recipe["system"], &brought.recipe["prompt"]),
        (&json!("Be kind."), &json!("{{q}}"))
    );
    assert_eq!(brought.recipe["compare"]["prompts"], json!(["So: {{q}}"]));
    assert_notes(&brought, &["are left out: Rude."]);
}

#[test]
fn scenarios_options_and_gaps_follow_promptfoo() {
    let brought = bring(
        "prompts: ['{{word}} in {{language}}{{mark}}']
defaultTest: { options: { prefix: 'Say ' }, assert: [{ type: contains, value: a }] }
tests:
  - vars: { word: [x, y], language: Dutch, mark: '!' }
    options: { disableVarExpansion: true, disableDefaultAsserts: true, suffix: ' Now.' }
scenarios:
  - config: [{ vars: { language: Korean } }, { vars: { language: Frisian } }]
    tests: [{ vars: { word: cat }, assert: [{ type: contains, value: b }] }]",
    );
    let prompts = [0, 1, 2].map(|case| task(&brought, case).prompt);
    assert_eq!(
        prompts,
        [r#"Say ["x","y"] in Dutch! Now."#, "Say cat in Korean", "Say cat in Frisian"]
    );
    let values =
        |case| Vec::from_iter(checks_of(&brought, case).iter().map(|it| it["value"].clone()));
    assert_eq!(json!([values(0), values(2)]), json!([[{ "min": 1 }], ["a", "b"]]));
    assert_notes(&brought, &["One case has no assertion", "as in promptfoo: mark."]);
    Recipe::read(&brought.recipe).unwrap();
}

#[test]
fn a_bad_config_is_refused_with_its_line() {
    let ten = "[a, b, c, d, e, f, g, h, i, j]";
    let many = format!("tests:\n- vars: {{ a: &x {ten}, b: *x, c: *x, d: *x, e: *x }}");
    for (rest, words) in [
        ("tests:\n\t- vars: {}", "Line 3"),
        ("tests:\n- assert:\n  - value: a", "Line 4: tests[0].assert[0]: An assertion needs"),
        (
            "tests:\n- assert: [$ref: '#/none']",
            "Line 3: tests[0].assert[0]: There is nothing at #/none",
        ),
        ("a: { $ref: '#/a' }\ntests: [$ref: '#/a']", "lead back to themselves"),
        ("tests:\n- vars:\n    assert: [type: is-json]", "Line 4: tests[0].vars.assert"),
        ("tests:\n- threshold: high", "Line 3: tests[0].threshold"),
        ("tests: [3]", "Line 2: tests[0]: A test must"),
        (many.as_str(), "Line 3: tests[0]: There are more than 20,000 cases"),
    ] {
        assert_refused(&[("a.yaml", &format!("prompts: [Hi]\n{rest}"))], words);
    }
    let config = ("a.yaml", "prompts: [Hi]\ntests: [file://t.jsonl]");
    assert_refused(&[config, ("t.jsonl", "{}\n{\"vars\": }")], "In t.jsonl: Line 2, column 10");
    let twice = ("a.yaml", "prompts: [file://old/p.txt, file://new/p.txt]");
    assert_refused(&[twice, ("p.txt", "Hi")], "p.txt could stand for more than one path");
}

#[test]
fn an_id_among_a_tests_metadata_is_no_key() {
    let brought = bring(&format!(
        "prompts: ['{{{{ticket}}}}']\ntests:\n- vars: {{ ticket: See SUP-10234 and {KEY} }}\n  \
         metadata: {{ issue_key: SUP-10234, apiKey: {KEY} }}\n  assert: [{{ type: is-json }}]"
    ));
    assert_eq!(task(&brought, 0).prompt, "See SUP-10234 and REMOVED_KEY");
}
