use super::*;

fn capped(all: Option<u32>, answer: Option<u32>) -> Request {
    Request { max_tokens: all, max_answer_tokens: answer, ..request() }
}

fn caps(world: &World) -> Vec<u64> {
    world.sent().iter().filter_map(|body| body["max_tokens"].as_u64()).collect()
}

fn counted(completion: u32, more: Value) -> String {
    let mut usage = json!({ "prompt_tokens": 10, "completion_tokens": completion });
    usage.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    event(json!({ "choices": [], "usage": usage }))
}

fn cut_off(events: &[String]) -> Answer {
    http(200, events.concat() + &finish("length") + DONE)
}

fn thought(text: &str) -> String {
    delta(json!({ "reasoning": text }))
}

/// The ways in which a cap of 70 tokens goes to reasoning.
fn spent() -> Vec<Answer> {
    let billed = json!({ "completion_tokens_details": { "reasoning_tokens": 66 } });
    vec![
        cut_off(&[thought("Let me see")]),
        cut_off(&[thought("Let me see now"), content("Th")]),
        cut_off(&[content("<think>Let me see")]),
        cut_off(&[content("<|channel>thought\nLet me see")]),
        cut_off(&[]),
        cut_off(&[content("The sum"), counted(70, billed)]),
        cut_off(&[content("The sum"), counted(2, json!({ "total_tokens": 80 }))]),
        cut_off(&[content("The sum"), counted(70, Value::Null)]),
        error(400, LIMIT_REACHED),
    ]
}

#[test]
fn a_cap_on_all_tokens_is_never_raised_and_is_named_when_reasoning_took_it() {
    for answer in spent() {
        let (world, request) = (World::new([answer]), capped(Some(70), None));
        let reply = world.complete(&request).unwrap();
        assert_has(reply.setback(&request).unwrap(), "cap of 70 tokens on reasoning");
        assert_eq!(caps(&world), [70]);
    }
    let world = World::new([cut_off(&[thought("hm")])]);
    let request = capped(Some(500), Some(70));
    assert_has(world.complete(&request).unwrap().setback(&request).unwrap(), "500");
    assert_eq!(caps(&world), [70, 500]);

    let reply = complete(cut_off(&[thought("hm")])).unwrap();
    assert_has(reply.setback(&capped(None, None)).unwrap(), "larger context");
}

#[test]
fn a_cap_on_the_answer_leaves_room_once_the_model_is_seen_to_reason() {
    let unmarked = cut_off(&[content("Okay, so the user wants")]);
    for first in spent().into_iter().chain([unmarked]) {
        let world = World::new([first, says("hm</think>4")]);
        let reply = world.complete(&capped(None, Some(70))).unwrap();
        assert_eq!((reply.text.as_str(), codes(&reply.notices)), ("4", vec!["more-room"]));
        assert_eq!(world.shown().text, "4");
        assert_eq!(world.complete(&capped(None, Some(200))).unwrap().notices, []);
        assert_eq!(caps(&world), [70, 16_454, 16_584]);
    }
}

#[test]
fn both_requests_are_counted() {
    let second = stream(&[thought("hm"), content("4"), counted(900, Value::Null)]);
    let world = World::new([cut_off(&[thought("hm"), counted(70, Value::Null)]), second]);
    let usage = world.complete(&capped(None, Some(70))).unwrap().usage.unwrap();
    assert_eq!((usage.total, usage.prompt, usage.completion), (990, Some(20), Some(970)));
}

#[test]
fn a_model_that_rambles_is_held_to_the_cap() {
    let rambling = "and so on ".repeat(28);
    let world = World::new([cut_off(&[content(&rambling), counted(70, Value::Null)])]);
    assert_eq!(world.complete(&capped(None, Some(70))).unwrap().ending, Ending::Length);
    assert_eq!(caps(&world), [70]);

    // One that only sounds as if it reasons gets the benefit of the doubt once.
    let world = World::new([cut_off(&[content(&format!("Okay, {rambling}"))])]);
    for _ in 0..2 {
        assert_eq!(world.complete(&capped(None, Some(70))).unwrap().ending, Ending::Length);
    }
    assert_eq!(caps(&world), [70, 16_454, 70]);

    let endless =
        paced(200, [bytes(thought(&rambling.repeat(9))), Step::Flood(content("on ").into())]);
    let world = World::new([cut_off(&[thought("hm")]), endless, says(&rambling.repeat(2))]);
    let reply = world.complete(&capped(None, Some(70))).unwrap();
    assert_eq!((reply.ending, reply.text.len()), (Ending::Length, 564));
    assert_eq!(codes(&world.complete(&capped(None, Some(70))).unwrap().notices), ["over-cap"]);
}

#[test]
fn room_that_the_server_refuses_is_halved() {
    let world = World::new([
        cut_off(&[thought("hm")]),
        error(413, "Request too large on tokens per minute"),
        error(402, "This request requires more credits, or fewer max_tokens."),
        error(400, "max_tokens is too large: the maximum is 4096"),
        stream(&[thought("hm"), content("4")]),
    ]);
    for _ in 0..2 {
        assert_eq!(world.complete(&capped(None, Some(70))).unwrap().text, "4");
    }
    assert_eq!(caps(&world), [70, 16_454, 8262, 4166, 2118, 2118]);
}

#[test]
fn the_connection_test_shows_that_a_model_reasons() {
    let world = World::new([cut_off(&[thought("hm")]), says("4")]);
    assert_eq!(world.test().kind, DiagnosisKind::Connected);
    world.complete(&capped(None, Some(70))).unwrap();
    assert_eq!(caps(&world), [16, 16_454]);
}

#[test]
fn a_schema_that_swallows_the_answer_is_left_out() {
    let world = World::new([stream(&[thought("{}")]), says("{}")]);
    let request = Request { json_schema: Some(json!({ "type": "object" })), ..request() };
    let reply = world.complete(&request).unwrap();
    assert_eq!(reply.text, "{}");
    assert!(reply.went_without("response_format") && !reply.went_without("temperature"));
}

#[test]
fn a_model_that_slips_past_ollamas_schema_is_next_asked_without_reasoning() {
    let from = |server: &str| event(json!({ "system_fingerprint": server, "choices": [] }));
    let broken = || content("<think>\n\n</think>\n{\"a\": 1}, 2}");
    for (events, effort) in [
        (vec![broken(), from("fp_ollama")], json!("none")),
        (vec![broken(), from("other")], Value::Null),
        (vec![thought("hm"), content("Sure"), from("fp_ollama")], Value::Null),
        (vec![content("{\"a\": "), from("fp_ollama")], Value::Null),
    ] {
        let world = World::new([stream(&events), says("{}"), says("4")]);
        let held = Request { json_schema: Some(json!({ "type": "object" })), ..request() };
        for asked in [&held, &held, &request()] {
            world.complete(asked).unwrap();
        }
        let efforts = Vec::from_iter(world.sent().iter().map(|it| it["reasoning_effort"].clone()));
        assert_eq!(efforts, [Value::Null, effort, Value::Null]);
    }
}

#[test]
fn markers_that_a_check_asks_for_stay() {
    let text = "<thinking>hm</thinking>4";
    let request = Request { keeps_markers: true, ..request() };
    assert_eq!(World::new([says(text)]).complete(&request).unwrap().text, text);
}
