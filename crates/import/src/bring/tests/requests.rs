use super::*;

#[test]
fn a_request_becomes_turns_settings_and_a_check() {
    let schema = json!({ "type": "object", "description": "As {{given}}", "required": ["team"] });
    let brought = bring(
        &json!({
            "model": "large", "temperature": 0.2, "max_completion_tokens": 50, "top_p": 0.9,
            "stream": true, "tools": [], "seed": null,
            "response_format": { "type": "json_schema", "json_schema": { "name": "n", "schema": schema } },
            "messages": [
                { "role": "developer", "content": "Route it." },
                { "role": "user", "content": "No invoice", "name": "ada" },
                { "role": "assistant", "content": "{\"a\": {\"team\": \"billing\"}}" },
                { "role": "user", "content": [
                    { "type": "text", "text": "Ticket:" },
                    { "type": "image_url", "image_url": { "url": "https://host.test/a.png" } },
                    { "type": "text", "text": "{{ticket}}" },
                ] },
                { "role": "assistant", "content": "{" },
            ],
        })
        .to_string(),
    );
    let recipe = &brought.recipe;
    assert_eq!(
        (&recipe["system"], &recipe["prompt"]),
        (&json!("Route it."), &json!("Ticket:\n{{ticket}}"))
    );
    let turns = json!([
        { "role": "user", "content": "No invoice" },
        { "role": "assistant", "content": "{\"a\": {\"team\": \"billing\"}}" },
    ]);
    assert_eq!(recipe["messages"], turns);
    let actor = json!({ "temperature": 0.2, "max_tokens": 50, "params": { "top_p": 0.9 } });
    assert_eq!(recipe["roles"], json!({ "actor": actor }));
    assert_eq!(recipe["structured_output"], true);
    assert_eq!(task(&brought, 0).visible[0].value, schema);
    let named =
        ["large", "stream", "tools", "messages.name", "content[1] (image_url)", "messages[4]"];
    assert_notes(&brought, &named);
    assert_private(&brought);
}

#[test]
fn json_mode_is_checked_and_still_sent() {
    let format = json!({ "type": "json_object" });
    let body =
        json!({ "messages": [{ "role": "user", "content": "Hi" }], "response_format": format });
    let recipe = Recipe::read(&bring(&body.to_string()).recipe).unwrap();
    assert_eq!(recipe.roles.actor.params["response_format"], format);
    assert_eq!(json!(recipe.checks), json!([{ "type": "is-json", "value": { "type": "object" } }]));
    assert!(!recipe.structured_output);
}

#[test]
fn other_apis_give_the_same_recipe() {
    let user = json!([{ "role": "user", "content": "Hi" }]);
    let parts = |text: &str| json!({ "parts": [{ "text": text }] });
    for body in [
        json!({ "system": [{ "type": "text", "text": "Be brief." }], "messages": user, "max_tokens": 9 }),
        json!({ "model": "m", "instructions": "Be brief.", "input": "Hi", "max_output_tokens": 9 }),
        json!({ "model": "m", "system": "Be brief.", "prompt": "Hi", "options": { "num_predict": 9 } }),
        json!({
            "systemInstruction": parts("Be brief."), "contents": [parts("Hi")],
            "generationConfig": { "maxOutputTokens": 9 },
        }),
    ] {
        let expected = json!({
            "version": 1, "system": "Be brief.", "prompt": "Hi", "checks": [],
            "roles": { "actor": { "max_tokens": 9 } },
        });
        assert_eq!(bring(&body.to_string()).recipe, expected, "{body}");
    }
}

#[test]
fn no_key_or_endpoint_in_a_body_is_kept() {
    let shaped = format!("sk-{}", "Ab1".repeat(8));
    let brought = bring(
        &json!({
            "messages": [{ "role": "user", "content": format!("Is {KEY} or {shaped} mine?") }],
            "api_key": KEY, "api_base": "https://host.test", "callback": "https://host.test/done",
            "data_sources": [{ "parameters": { "authentication": { "key": KEY } } }],
            "extra_body": { "my_token": KEY, "top_k": 3 },
        })
        .to_string(),
    );
    assert_private(&brought);
    assert_eq!(brought.recipe["prompt"], "Is REMOVED_KEY or REMOVED_KEY mine?");
    assert_eq!(brought.recipe["roles"]["actor"], json!({ "params": { "top_k": 3 } }));
    assert_notes(&brought, &["api_key", "api_base", "data_sources", "extra_body.my_token"]);
}

#[test]
fn a_bad_request_is_refused_with_its_line() {
    let body = |rest: &str| format!("{{\"model\": \"m\", \"api_key\": \"{KEY}\",\n{rest}}}");
    let hi = r#""messages": [{"role": "user", "content": "Hi"}]"#;
    for (rest, words) in [
        (format!("{hi},"), "Line 2, column"),
        (format!("{hi},\n\"temperature\": 3"), "Line 3: temperature:"),
        (format!("{hi},\n\"temperature\": \"{KEY}\""), "Line 3: temperature:"),
        (format!("{hi},\n\"response_format\": {{\"type\": \"xml\"}}"), "Line 3: response_format"),
        (format!("{hi},\n“seed”: 1"), "Line 3: There is a curly quote"),
        (hi.replace("user", "usr"), "Line 2: messages[0].role: There is no role “usr”"),
        (hi.replace("content", "text"), "Line 2: messages[0]: A message needs"),
        (hi.replace("user", "assistant"), "Line 2: messages: There is no turn"),
    ] {
        assert_refused(&[("", &body(&rest))], words);
    }
}

#[test]
fn what_only_another_api_takes_is_named_and_not_sent() {
    let responses = json!({
        "model": "m", "input": "Hi", "top_p": 1, "store": true, "include": ["reasoning.encrypted_content"],
        "reasoning": { "effort": "low", "summary": "auto" }, "text": { "verbosity": "low" },
    });
    let gemini = json!({
        "contents": [{ "parts": [{ "text": "Hi" }] }], "safetySettings": [{ "threshold": "OFF" }],
        "generationConfig": { "topP": 1, "thinkingConfig": { "thinkingBudget": 0 } },
    });
    let reasoned = json!({ "top_p": 1, "reasoning_effort": "low", "verbosity": "low" });
    for (body, params, left) in [
        (responses, reasoned, ["include", "reasoning.summary"]),
        (gemini, json!({ "top_p": 1 }), ["safetySettings", "generationConfig.thinkingConfig"]),
    ] {
        let brought = bring(&body.to_string());
        assert_eq!(brought.recipe["roles"]["actor"]["params"], params);
        assert_notes(&brought, &left);
    }
}

#[test]
fn a_schema_that_is_sent_otherwise_than_it_came_is_named() {
    let closed = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    let open = json!({ "type": "object" });
    for (schema, strict, note) in [
        (&closed, true, None),
        (&closed, false, Some("bring.strict-added")),
        (&open, true, Some("bring.strict-dropped")),
        (&open, false, None),
    ] {
        let format =
            json!({ "type": "json_schema", "json_schema": { "schema": schema, "strict": strict } });
        let body =
            json!({ "messages": [{ "role": "user", "content": "Hi" }], "response_format": format });
        let notes = bring(&body.to_string()).notes;
        let codes = notes.iter().map(|it| it.code.as_str());
        assert_eq!(codes.into_iter().find(|code| code.contains("strict")), note);
    }
}
