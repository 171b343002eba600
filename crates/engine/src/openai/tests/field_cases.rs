//! What broke other clients.

use super::*;

#[test]
fn case_01_a_character_split_across_reads() {
    let wire = content("né 🙂") + &finish("stop");
    let steps: Vec<_> = wire.bytes().map(|byte| Step::Bytes(vec![byte])).collect();
    assert_eq!(complete(paced(200, steps)).unwrap().text, "né 🙂");
}

#[test]
fn case_02_an_error_event_after_a_delta() {
    let failure = event(json!({ "error": { "message": "out of memory", "code": 503 } }));
    let world = World::new([http(200, content("Hal") + &failure)]);
    assert_has(world.complete(&request()).unwrap_err(), "out of memory");
    assert_eq!((world.shown().text.as_str(), world.sent().len()), ("Hal", 1));
}

#[test]
fn case_03_an_error_line() {
    let wire = "error: {\"message\":\"too long\"}\n\ndata: [DONE]";
    assert_has(complete(http(200, wire)).unwrap_err(), "“too long”");
}

#[test]
fn case_04_a_closed_connection_is_an_error() {
    let world = World::new([http(200, content("The total is 1"))]);
    assert_has(world.complete(&request()).unwrap_err(), "ended before the reply did");
    assert_eq!(world.shown().text, "The total is 1");
    assert_eq!(world.sent().len(), 1);
}

#[test]
fn case_05_no_choices_and_no_delta() {
    let empty = event(json!({ "choices": [] })) + &event(json!({ "choices": [{ "index": 0 }] }));
    let reply = complete(http(200, [&*empty, &content("4"), &finish("stop"), &empty].concat()));
    let reply = reply.unwrap();
    assert_eq!((reply.text.as_str(), reply.finish_reason.as_deref()), ("4", Some("stop")));
}

#[test]
fn case_06_content_in_parts() {
    let parts = json!([{ "type": "thinking", "thinking": [{ "type": "text", "text": "hm" }] }]);
    let reply = complete(stream(&[delta(json!({ "content": parts })), content("4")])).unwrap();
    assert_eq!((reply.reasoning.as_str(), reply.text.as_str()), ("hm", "4"));
}

#[test]
fn case_07_refused_parameters() {
    let cap = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    let heat = json!({ "error": { "message": "Unsupported value.", "param": "temperature" } });
    let world = World::new([error(400, cap), http(400, heat), says("4")]);
    let request = Request { temperature: Some(0.0), max_tokens: Some(50), ..request() };
    let reply = world.complete(&request).unwrap();
    assert_eq!(codes(&reply.notices), ["renamed", "dropped"]);
    assert_eq!(world.shown().notices, reply.notices);
    let last = &world.sent()[2];
    assert_eq!(last["max_completion_tokens"], 50);
    assert_eq!((last.get("max_tokens"), last.get("temperature")), (None, None));

    assert_eq!(codes(&world.complete(&request).unwrap().notices), ["dropped"]);
    assert_eq!(world.sent()[3..], world.sent()[2..3]);
}

#[test]
fn case_08_an_error_under_200_without_v1() {
    let lost = || http(200, json!({ "error": "unknown route" }));
    let found = World::at("http://localhost:1234", [lost(), lost(), listing(&["tiny"])]).test();
    assert_eq!(found.kind, DiagnosisKind::WrongPath);
    assert_eq!(found.suggested_url.as_deref(), Some("http://localhost:1234/v1"));

    let message = World::at("http://localhost:1234", [lost()]).complete(&request()).unwrap_err();
    assert_has(&message, "unknown route");
    assert_has(&message, "/v1");
}

#[test]
fn case_09_no_credit_lasts_and_billing_words_do_not() {
    let words = "You exceeded your current quota, please check your plan and billing details.";
    let lasting = json!({ "error": { "message": words, "code": "insufficient_quota" } });
    let world = World::new([http(429, lasting), says("4")]);
    assert_has(world.complete(&request()).unwrap_err(), "out of credit");

    let details = json!([{ "violations": [{ "quotaId": "PerMinute" }] }, { "retryDelay": "20s" }]);
    let passing = json!([{ "error": { "code": 429, "message": words, "details": details } }]);
    let world = World::new([http(429, passing), says("4")]);
    assert_eq!(world.complete(&request()).unwrap().text, "4");
    assert_eq!(world.now(), 20_000.0);
}

#[test]
fn case_10_the_test_is_an_authenticated_call() {
    let world = World::new([error(401, "No auth credentials found"), listing(&["tiny"])]);
    assert_eq!(world.test().kind, DiagnosisKind::WrongKey);
    assert_eq!(world.requests()[0].url, format!("{BASE}/chat/completions"));
    assert!(world.requests()[0].headers.contains(&("Authorization", format!("Bearer {KEY}"))));
}

#[test]
fn case_11_a_tool_call_with_no_index() {
    let call = json!({
        "extra_content": { "google": { "thought_signature": "abc" } },
        "id": "a",
        "type": "function",
        "function": { "name": "search", "arguments": "{}" },
    });
    let world = World::new([stream(&[delta(json!({ "tool_calls": [call] }))])]);
    let tool_calls = world.complete(&request()).unwrap().tool_calls;
    let asked = ChatMessage { tool_calls, ..ChatMessage::new(Speaker::Assistant, "") };
    let told =
        ChatMessage { tool_call_id: Some("a".into()), ..ChatMessage::new(Speaker::Tool, "4") };
    world.complete(&Request { messages: vec![asked, told], ..request() }).unwrap();
    let echoed = json!([
        { "role": "assistant", "content": "", "tool_calls": [call] },
        { "role": "tool", "content": "4", "tool_call_id": "a" },
    ]);
    assert_eq!(world.sent()[1]["messages"], echoed);
}

#[test]
fn case_12_usage_is_the_last_count() {
    let counts = [11, 12, 13].map(|total| event(json!({ "usage": { "total_tokens": total } })));
    let reply = complete(stream(&[content("4"), counts.concat()])).unwrap();
    assert_eq!(reply.usage.map(|usage| usage.total), Some(13));
}

#[test]
fn case_21_strict_only_for_a_schema_that_qualifies() {
    let with = |a: Value, required: Value| {
        json!({
            "type": "object",
            "properties": { "a": a },
            "required": required,
            "additionalProperties": false,
        })
    };
    let closed = |a| with(a, json!(["a"]));
    let text = || json!({ "type": "string" });
    for (schema, strict) in [
        (closed(text()), true),
        (closed(json!({ "type": "array", "items": closed(text()) })), true),
        (closed(json!({ "anyOf": [text(), { "type": "null" }] })), true),
        (with(text(), json!([])), false),
        (closed(json!({ "type": ["object", "null"] })), false),
        (closed(json!({ "type": "string", "not": { "const": "x" } })), false),
        (closed(json!({ "type": "array" })), false),
        (closed(json!({ "type": "integer", "enum": (0..1001).collect::<Value>() })), false),
        ((0..11).fold(text(), |inner, _| closed(inner)), false),
        (json!({ "type": "array", "items": text() }), false),
        (json!(true), false),
    ] {
        let world = World::new([says("{}")]);
        world.complete(&Request { json_schema: Some(schema.clone()), ..request() }).unwrap();
        let sent = &world.sent()[0]["response_format"]["json_schema"];
        assert_eq!(sent["schema"], schema);
        assert_eq!(sent.get("strict"), strict.then_some(&json!(true)), "{schema}");
    }
}
