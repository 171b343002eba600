use super::*;
use Answer::Opaque;
use DiagnosisKind as Kind;

#[track_caller]
fn check(world: &World, kind: Kind, advice: &str) {
    let diagnosis = world.test();
    assert_eq!(diagnosis.kind, kind, "{advice}");
    assert_has(diagnosis.message(), advice);
}

#[test]
fn answers_are_told_apart_without_waiting() {
    let gemini = json!([{ "error": { "details": [{ "reason": "API_KEY_INVALID" }] } }]);
    let models = || listing(&["huge", "tiny-2"]);
    for (answers, kind, advice) in [
        (vec![says("OK")], Kind::Connected, "tiny replied"),
        (vec![http(200, finish("length"))], Kind::Connected, "tiny replied"),
        (vec![error(400, LIMIT_REACHED)], Kind::Connected, "tiny replied"),
        (vec![error(400, "Unknown field max_tokens"), says("OK")], Kind::Connected, "tiny"),
        (vec![http(400, gemini)], Kind::WrongKey, "Copy the whole key"),
        (vec![Opaque, error(401, "Incorrect key")], Kind::WrongKey, "Incorrect key"),
        (vec![error(403, "Not in your region")], Kind::Forbidden, "region"),
        (vec![error(404, "model 'tiny' not found"), models()], Kind::UnknownModel, "“tiny-2”?"),
        (vec![error(400, "tiny is not a valid model ID"), Opaque], Kind::UnknownModel, "Choose"),
        (vec![http(404, ""), models()], Kind::UnknownModel, "“tiny-2”?"),
        (vec![http(404, ""), listing(&["tiny"])], Kind::WrongPath, "base URL"),
        (vec![http(404, "404 page not found")], Kind::WrongPath, "base URL"),
        (vec![http(200, "<!doctype html>")], Kind::WrongPath, "base URL"),
        (vec![error(402, "No balance")], Kind::NoCredit, "Add credit"),
        (vec![error(429, "Try again in 5s")], Kind::RateLimit, "5 seconds"),
        (vec![error(503, "Loading model")], Kind::ServerError, "Loading model"),
        (vec![error(400, "Odd")], Kind::Refused, "Odd"),
        (vec![http(200, "")], Kind::BadReply, "ended before"),
        (vec![Opaque], Kind::Cors, "allow the origin https://page.test"),
        (vec![Opaque, listing(&["tiny"])], Kind::Cors, "hid the reason"),
    ] {
        let world = World::new(answers);
        check(&world, kind, advice);
        assert_eq!(world.now(), 0.0);
    }
    check(&World::new([Answer::Never]), Kind::Silent, "120 seconds");
}

#[test]
fn fixes_fit_the_server() {
    for (preset, answers, kind, advice) in [
        (Preset::Ollama, vec![Opaque], Kind::Cors, "OLLAMA_ORIGINS=https://page.test"),
        (Preset::Ollama, vec![http(403, "")], Kind::Cors, "OLLAMA_ORIGINS"),
        (Preset::Ollama, vec![error(404, "model not found")], Kind::UnknownModel, "pull tiny"),
        (Preset::LmStudio, vec![Opaque], Kind::Cors, "Enable CORS"),
        (Preset::LlamaCpp, vec![Opaque], Kind::Cors, "--cors-origins https://page.test"),
        (Preset::Vllm, vec![Opaque], Kind::Cors, "'[\"https://page.test\"]'"),
        (Preset::OpenAi, vec![Opaque, listing(&["tin"])], Kind::UnknownModel, "“tin”?"),
        (Preset::OpenRouter, vec![http(402, "")], Kind::NoCredit, "lower max_tokens"),
    ] {
        check(&World::at(preset.base_url(), answers), kind, advice);
    }
}

#[test]
fn when_nothing_answers() {
    for (base_url, denied, kind, advice) in [
        (BASE, true, Kind::Unreachable, "host and port"),
        (Preset::Groq.base_url(), false, Kind::Unreachable, "internet"),
        (Preset::Ollama.base_url(), false, Kind::Unreachable, "Start Ollama"),
        (Preset::Ollama.base_url(), false, Kind::Unreachable, "Safari"),
        (Preset::Ollama.base_url(), true, Kind::LocalNetwork, "Allow local network"),
        ("http://llm.test/v1", false, Kind::MixedContent, "https address"),
    ] {
        let mut world = World::at(base_url, [Opaque]);
        (world.client.transport.running, world.client.transport.denied) = (false, denied);
        check(&world, kind, advice);
        assert_has(world.complete(&request()).unwrap_err(), advice);
    }
}

#[test]
fn a_missing_key_or_model_is_named() {
    let mut world = World::new([listing(&["tiny"]), error(401, "no")]);
    world.client.connection = Connection::new(BASE, "", "").unwrap();
    check(&world, Kind::UnknownModel, "No model is chosen");
    check(&world, Kind::WrongKey, "needs an API key");
}

#[test]
fn a_better_path_is_found_and_the_key_stays_under_its_own() {
    let lost = || http(404, "");
    for (base_url, answers, suggestion) in [
        ("https://llm.test", vec![Opaque, Opaque, listing(&[])], Some(BASE)),
        ("https://llm.test/api", vec![lost(), lost(), lost(), error(401, "")], Some(BASE)),
        ("https://llm.test/v", vec![lost(), lost(), lost(), listing(&[])], Some(BASE)),
        ("https://llm.test/v1/v1", vec![lost(), lost(), listing(&[])], Some(BASE)),
        ("https://api.groq.com/v1", vec![lost()], Some(Preset::Groq.base_url())),
        ("https://llm.test/api", vec![lost()], None),
    ] {
        let world = World::at(base_url, answers);
        let found = world.test();
        assert_eq!((found.kind, found.suggested_url.as_deref()), (Kind::WrongPath, suggestion));
        for request in world.requests() {
            let keyed = request.headers.iter().any(|(_, value)| value.contains(KEY));
            assert_eq!(keyed, request.url.starts_with(&format!("{base_url}/")), "{}", request.url);
        }
    }
}
