use super::*;

#[test]
fn every_shape_of_error_gives_its_message() {
    let raw = json!({ "error": { "message": "boom" } }).to_string();
    let json = [
        json!({ "error": { "message": "boom", "type": "x", "param": null, "code": null } }),
        json!({ "error": { "message": "boom", "code": 400 } }),
        json!({ "error": { "message": "Provider error", "metadata": { "raw": raw } } }),
        json!([{ "error": { "code": 400, "message": "boom", "status": "INVALID_ARGUMENT" } }]),
        json!({ "error": "boom" }),
        json!({ "object": "error", "message": "boom" }),
        json!({ "object": "error", "message": { "detail": [{ "msg": "boom" }] } }),
        json!({ "object": "error", "message": ["boom"] }),
        json!({ "detail": [{ "loc": ["body", 0], "msg": "boom" }] }),
        json!({ "type": "error", "error": { "type": "x", "message": "boom" } }),
    ];
    let text = ["boom\n", "<html><title>boom</title><p>x</html>", "<h1>boom</h1>"];
    for body in json.iter().map(Value::to_string).chain(text.map(String::from)) {
        assert_has(complete(http(400, body)).unwrap_err(), "boom”");
    }
    assert_has(complete(http(400, "")).unwrap_err(), "HTTP 400");
    assert_has(complete(paced(400, [HANG])).unwrap_err(), "HTTP 400");
    assert!(complete(http(400, "x".repeat(9000))).unwrap_err().len() < 600);
}

fn limited(seconds: Option<&'static str>, milliseconds: Option<&'static str>) -> Answer {
    let steps = vec![bytes("Try again in 9s")];
    Answer::Http { status: 429, retry_after: [seconds, milliseconds], steps }
}

/// OpenRouter's limit by the minute.
fn reset_in(milliseconds: f64) -> Answer {
    let headers = json!({ "X-RateLimit-Reset": (TODAY + milliseconds).to_string() });
    let message = "Rate limit exceeded: free-models-per-min. ";
    let error = json!({ "message": message, "code": 429, "metadata": { "headers": headers } });
    http(429, json!({ "error": error }))
}

fn gemini(limit: &str, quota: &str) -> Answer {
    let message = format!("Quota exceeded for metric: requests, {limit}, model: tiny");
    let details = json!([{ "violations": [{ "quotaId": quota }] }, { "retryDelay": "7s" }]);
    http(429, json!([{ "error": { "code": 429, "message": message, "details": details } }]))
}

#[test]
fn any_rate_limit_is_borne_for_a_minute() {
    for answer in [http(429, ""), limited(Some("0"), None), limited(Some("25"), None)] {
        let world = World::new([answer]);
        assert_has(world.complete(&request()).unwrap_err(), "rate limit");
        assert!((60_000.0..80_000.0).contains(&world.now()), "{}", world.now());
    }
}

#[test]
fn passing_failures_are_waited_out() {
    let scaleway = json!({ "error": "INSUFFICIENT QUOTA", "message": "tokens per minute" });
    for (answer, wait) in [
        (limited(Some("2"), None), 2000),
        (limited(Some("60"), None), 60_000),
        (limited(Some("2"), Some("1500")), 1500),
        (limited(Some("Wed, 21 Oct 2026 07:28:00 GMT"), None), 9000),
        (limited(Some("-1"), Some("NaN")), 9000),
        (error(429, "Please try again in 7.25s. Visit 2 pages."), 7250),
        (error(429, "Please try again in 250ms."), 250),
        (error(429, "Please retry after 6 seconds."), 6000),
        (http(429, scaleway), 1100),
        (error(503, "Loading model"), 500),
        (http(408, ""), 500),
        (http(409, ""), 500),
        (http(529, ""), 500),
        (http(200, event(json!({ "error": { "code": 429, "message": "busy" } }))), 1100),
        (reset_in(41_000.0), 41_000),
        (reset_in(600_000.0), 60_000),
        (reset_in(-5000.0), 1100),
        (gemini("limit: 15", "GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), 7000),
    ] {
        let world = World::new([answer, says("4")]);
        let reply = world.complete(&request()).unwrap();
        assert_eq!((reply.text.as_str(), reply.total_ms, world.now()), ("4", 0, f64::from(wait)));
    }
}

#[test]
fn lasting_failures_are_not_retried() {
    let groq = json!({ "error": { "message": "Over TPM", "code": "rate_limit_exceeded" } });
    for (answer, advice) in [
        (error(429, "Request too large for tiny on tokens per min"), "lower max_tokens"),
        (http(413, groq), "lower max_tokens"),
        (error(429, "Rate limit exceeded: free-models-per-day"), "tomorrow"),
        (gemini("limit: 20", "GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "daily quota"),
        (
            gemini("limit: 0", "GenerateRequestsPerDayPerProjectPerModel-FreeTier"),
            "no quota at all",
        ),
        (gemini("limit: 0", "GenerateRequestsPerMinutePerProjectPerModel"), "no quota at all"),
        (error(400, "anthropic-workspace-id is required for this key"), "scoped to one workspace"),
        (error(402, "Insufficient Balance"), "Add credit"),
        (error(400, "Your credit balance is too low"), "Add credit"),
        (error(500, "the request exceeds the available context size"), "Shorten"),
        (error(401, "no"), "Copy the whole key"),
        (limited(Some("61"), None), "61 seconds"),
        (error(429, "Please try again in 1h2m0.5s"), "63 minutes"),
    ] {
        let world = World::new([answer, says("4")]);
        assert_has(world.complete(&request()).unwrap_err(), advice);
        assert_eq!((world.requests().len(), world.now()), (1, 0.0));
    }
}

#[test]
fn retries_are_bounded_and_counted_down() {
    let world = World::new([error(500, "boom")]);
    assert_has(world.complete(&request()).unwrap_err(), "boom");
    assert_eq!((world.sent().len(), world.now()), (4, 3500.0));
    let progress = world.progress.take();
    let waits = progress.iter().filter_map(|news| match news {
        Progress::Waiting(wait) => Some((wait.retry, wait.retries, wait.seconds)),
        _ => None,
    });
    assert_eq!(waits.collect::<Vec<_>>(), [(1, 3, 1), (2, 3, 1), (3, 3, 2), (3, 3, 1)]);
}

#[test]
fn an_echoed_key_is_removed() {
    let escaped = |slash: &str| format!("{{\"cut\": \"{}", KEY.replace('/', slash));
    for answer in [
        error(401, &format!("Bad key: {KEY}.")),
        error(500, &format!("{}{KEY}", "x".repeat(390))),
        http(400, escaped("\\/")),
        http(400, escaped("\\\\u002F")),
        http(400, escaped("%2f")),
        http(200, format!("<title>{KEY}</title>")),
        http(200, format!("error: {KEY}\n")),
        http(200, format!("data: {{{KEY}\n\n")),
    ] {
        let world = World::new([answer]);
        let all =
            format!("{:?}", (world.complete(&request()), world.test(), world.progress.take()));
        assert_has(&all, "[key]");
        assert!(!all.contains("sk-test"), "{all}");
    }
}

#[test]
fn a_key_in_a_reply_is_removed_unless_it_is_a_dummy() {
    let (start, end) = KEY.split_at(5);
    let world =
        World::new([stream(&[delta(json!({ "reasoning": KEY })), content(start), content(end)])]);
    let reply = world.complete(&request()).unwrap();
    assert_eq!([reply.text, reply.reasoning, world.shown().text], ["[key]"; 3]);
    assert_eq!(codes(&reply.notices), ["key-removed"]);

    let mut world = World::new([says("Run ollama."), error(401, "ollama is not ollamas")]);
    world.client.connection = Connection::new(BASE, "tiny", "ollama").unwrap();
    assert_eq!(world.complete(&request()).unwrap().text, "Run ollama.");
    assert_has(world.complete(&request()).unwrap_err(), "[key] is not ollamas");
}
