use super::*;
use reflexion_core::recipe::Named;

fn full() -> Request {
    let json_schema = Some(json!({ "type": "object" }));
    Request { temperature: Some(0.5), max_tokens: Some(50), json_schema, ..request() }
}

/// The fields after `model` and `messages`.
fn fields(body: &Value) -> String {
    body.as_object().unwrap().keys().skip(2).cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn base_urls() {
    for (text, expected) in [
        (" HTTP://Localhost:11434/v1// ", Ok("http://localhost:11434/v1")),
        ("https://a.test/V1/chat/completions/", Ok("https://a.test/V1")),
        ("https://a.test", Ok("https://a.test")),
        ("http://[::1]:8080/v1", Ok("http://[::1]:8080/v1")),
        ("", Err("scheme")),
        ("localhost:11434", Err("scheme")),
        ("ftp://a.test", Err("scheme")),
        ("https://me:secret@a.test", Err("credentials")),
        ("https://a.test/v1?api-version=1", Err("query")),
        ("https:///v1", Err("malformed")),
        ("https://a.test:99999", Err("malformed")),
        ("https://a.test\\b.test", Err("malformed")),
        (Preset::Azure.base_url(), Err("azure-resource")),
    ] {
        let found = Connection::new(text, "", "").map(|connection| connection.base_url);
        let refusal = |code| Message::new(&format!("client.url.{code}"));
        assert_eq!(found, expected.map(String::from).map_err(refusal));
    }
}

#[test]
fn presets_are_known_by_host_or_local_port() {
    for &preset in Preset::ALL {
        assert_eq!(Preset::of(preset.base_url()), preset);
    }
    assert_eq!(Preset::of("http://192.168.1.5:11434"), Preset::Ollama);
    for url in ["https://api.openai.com.a.test/v1", "https://a.test:8000", "http://localhost:9"] {
        assert_eq!(Preset::of(url), Preset::Custom);
    }
}

#[test]
fn a_key_is_checked_and_never_shown() {
    for key in ["sk-a\nb", "sk-a…b"] {
        assert_eq!(Connection::new(BASE, "", key), Err(Message::new("client.key.characters")));
    }
    assert!(!format!("{:?}", Connection::new(BASE, KEY, KEY)).contains(KEY));
    assert!(Connection::new(BASE, "", " \n").unwrap().listing(BASE).headers.is_empty());
}

#[test]
fn only_what_is_set_is_sent() {
    let world = World::new([says("4")]);
    world.complete(&Request { model: "other".into(), ..request() }).unwrap();
    let body = json!({
        "model": "other",
        "messages": [{ "role": "user", "content": "Hi" }],
        "stream": true,
        "stream_options": { "include_usage": true },
    });
    assert_eq!(world.sent(), [body]);
}

#[test]
fn each_server_gets_its_own_fields_and_headers() {
    for (preset, expected, headers) in [
        (Preset::OpenAi, "max_completion_tokens response_format stream stream_options", 2),
        (Preset::Groq, "max_completion_tokens response_format", 2),
        (Preset::Ollama, "max_tokens response_format stream stream_options", 2),
        (Preset::Mistral, "max_tokens response_format stream", 2),
        (Preset::OpenRouter, "max_tokens response_format stream", 2),
        (Preset::Anthropic, "max_tokens response_format stream stream_options", 4),
    ] {
        let world = World::at(preset.base_url(), [says("4")]);
        world.complete(&full()).unwrap();
        assert_eq!(fields(&world.sent()[0]), format!("temperature {expected}"));
        assert_eq!(world.requests()[0].headers.len(), headers);
    }
    let world = World::at(Preset::Anthropic.base_url(), [listing(&[])]);
    world.models().unwrap();
    assert_eq!(world.requests()[0].headers[0], ("x-api-key", KEY.to_owned()));
}

#[test]
fn the_named_parameter_is_the_one_that_goes() {
    let extra =
        json!({ "loc": ["body", "stream_options"], "msg": "Extra", "input": "temperature" });
    for (answer, gone) in [
        (
            http(422, json!({ "object": "error", "message": { "detail": [extra] } })),
            "stream_options",
        ),
        (error(400, "This response_format type is unavailable now"), "response_format"),
        (error(400, "upstream: `temperature` is deprecated for this model."), "temperature"),
        (error(400, "You must be verified to stream this model."), "stream stream_options"),
    ] {
        let world = World::new([answer, says("4")]);
        assert_eq!(codes(&world.complete(&full()).unwrap().notices), ["dropped"]);
        let (mut before, after) = (world.sent().remove(0), world.sent().remove(1));
        before.as_object_mut().unwrap().retain(|name, _| !gone.split(' ').any(|g| g == name));
        assert_eq!(before, after);
    }
}

#[test]
fn other_errors_that_mention_a_parameter_change_nothing() {
    for (status, message) in [
        (400, "The maximum context length is 4096 tokens. Reduce max_tokens."),
        (400, "max_tokens is too large: 50."),
        (400, "Unknown name \"seed\""),
        (402, "This request needs more credits, or fewer max_tokens."),
    ] {
        let world = World::new([error(status, message), says("4")]);
        assert_has(world.complete(&full()).unwrap_err(), message);
    }
}

#[test]
fn adapting_ends() {
    let all =
        "No max_tokens max_completion_tokens temperature response_format stream_options stream";
    let world = World::new([error(400, all)]);
    assert_has(world.complete(&full()).unwrap_err(), all);
    assert_eq!((world.sent().len(), fields(&world.sent()[6]).as_str()), (7, ""));
}

#[test]
fn a_refusal_is_remembered_for_its_endpoint_model_and_value() {
    let quirks = Quirks::default();
    let answers = [error(400, "Invalid schema for response_format 'answer'"), says("4")];
    World::sharing(BASE, answers, &quirks).complete(&full()).unwrap();
    for (base_url, request, sent) in [
        (BASE, full(), false),
        ("https://other.test/v1", full(), true),
        (BASE, Request { model: "other".into(), ..full() }, true),
        (BASE, Request { json_schema: Some(json!({})), ..full() }, true),
    ] {
        let world = World::sharing(base_url, [says("4")], &quirks);
        assert_eq!(world.complete(&request).unwrap().notices.is_empty(), sent);
        assert_eq!(world.sent()[0].get("response_format").is_some(), sent);
    }
}

#[test]
fn lists_of_models() {
    let embedder = json!({ "id": "e", "capabilities": { "completion_chat": false } });
    for (body, models) in [
        (json!({ "data": [{ "id": "b" }, embedder, { "id": "a" }, { "id": "b" }, 7] }), "a b"),
        (json!([{ "id": "a" }]), "a"),
        (json!({ "object": "list", "data": null }), ""),
    ] {
        assert_eq!(World::new([http(200, body)]).models().unwrap().join(" "), models);
    }
    assert_has(World::new([error(401, "no")]).models().unwrap_err(), "API key");
    assert_has(World::new([http(200, "<html>")]).models().unwrap_err(), "base URL");
}

fn with_params(params: Value) -> Request {
    Request { params: params.as_object().unwrap().clone(), ..full() }
}

#[test]
fn further_fields_and_a_speakers_name_are_sent_as_they_are() {
    let params = json!({ "top_p": 0.9, "stop": ["\n"], "chat_template_kwargs": { "a": null } });
    let (world, mut request) = (World::new([says("4")]), with_params(params.clone()));
    request.messages[0].name = Some("example_user".into());
    world.complete(&request).unwrap();
    let sent = world.sent().remove(0);
    params.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&sent[name], value));
    assert_eq!(sent["messages"][0]["name"], "example_user");
    assert!(json!(full()).get("params").is_none(), "a stored request has none");
}

#[test]
fn a_complaint_about_a_further_field_is_an_error_and_teaches_nothing() {
    for message in [
        "Unsupported parameter: top_p. Use temperature.",
        "`temperature` and `top_p` cannot both be specified",
    ] {
        let world = World::new([error(400, message), says("4")]);
        assert_has(world.complete(&with_params(json!({ "top_p": 0.9 }))).unwrap_err(), message);
        assert!(world.complete(&full()).unwrap().notices.is_empty());
    }
    let world = World::new([error(400, "temperature is not supported, unlike top_p"), says("4")]);
    world.complete(&with_params(json!({ "top_p": 0.9 }))).unwrap();
    assert_eq!(
        (world.sent()[1].get("temperature"), &world.sent()[1]["top_p"]),
        (None, &json!(0.9))
    );
}

#[test]
fn json_mode_that_is_refused_is_not_sent_again() {
    let params = with_params(json!({ "response_format": { "type": "json_object" } })).params;
    let world = World::new([error(400, "response_format is not supported"), says("4")]);
    assert_has(world.complete(&Request { params, ..request() }).unwrap_err(), "not supported");
    assert_eq!(world.sent().len(), 1);
}
