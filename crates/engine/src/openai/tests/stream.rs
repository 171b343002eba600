use super::*;

#[test]
fn every_framing_gives_the_same_text() {
    let data = r#"{"choices":[{"delta":{"content":"4"},"finish_reason":"stop"}]}"#;
    let whole = json!({ "choices": [{ "message": { "content": "4" } }] });
    for wire in [
        format!("data: {data}\r\n\r\ndata: [DONE]\r\n\r\n"),
        format!("data:{data}\r\rdata:[DONE]\r\r"),
        format!("\u{feff}data: {data}"),
        format!("data: {data}\ndata: [DONE]\n"),
        format!("data: {}\r\n\r\n", data.replace("[{", "[\r\n: hm\r\ndata: {")),
        format!(": PROCESSING\n\nid: 1\nretry: 5\nx: y\nevent: message\ndata: {data}\n\n"),
        format!("event: ping\ndata: ping\n\ndata:\n\ndata: null\n\ndata: {data}\n\n"),
        format!("data: {data}\n\ndata: {{\"usage\":{{\"tot"),
        format!("data: {data}\n\n{}", event(whole.clone())),
        delta(json!({ "content": null, "obfuscation": "x" })) + "data: " + data,
        event(json!({ "error": null, "choices": null, "usage": null })) + "data: " + data,
        format!("\n\n{whole:#}"),
    ] {
        for size in [1, wire.len()] {
            let steps = wire.as_bytes().chunks(size).map(|bytes| Step::Bytes(bytes.into()));
            let reply = complete(paced(200, steps.collect::<Vec<_>>())).expect(&wire);
            assert_eq!((reply.text.as_str(), reply.ending), ("4", Ending::Complete), "{wire}");
        }
    }
}

#[test]
fn a_surrogate_pair_split_across_events_is_one_character() {
    let halves = [r"a\\ud83d\ud83d", r"\ude42b\ude42"].map(|half| content("@").replace('@', half));
    assert_eq!(complete(stream(&halves)).unwrap().text, "a\\ud83d🙂b\u{fffd}");
}

#[test]
fn endings() {
    let ends = |reason| vec![bytes(finish(reason) + DONE)];
    for (tail, ending, notices) in [
        (ends("stop"), Ending::Complete, ""),
        (ends("eos"), Ending::Complete, ""),
        (ends("length"), Ending::Length, ""),
        (ends("model_length"), Ending::Length, ""),
        (ends("content_filter"), Ending::Filtered, ""),
        (vec![bytes(DONE)], Ending::Complete, "no-finish-reason"),
        (vec![bytes(finish("stop")), Step::Break], Ending::Complete, ""),
        (vec![bytes(finish("stop")), HANG], Ending::Complete, ""),
        (vec![bytes(finish("stop") + DONE + &content("5")), HANG], Ending::Complete, ""),
    ] {
        let world = World::new([paced(200, [vec![bytes(content("4"))], tail].concat())]);
        let reply = world.complete(&request()).unwrap();
        assert_eq!((reply.text.as_str(), reply.ending), ("4", ending));
        assert_eq!((codes(&reply.notices).concat().as_str(), world.sent().len()), (notices, 1));
    }
}

#[test]
fn a_stream_that_is_cut_or_stalls_is_a_failed_request() {
    let (cut, silent) = ("ended before the reply did", "nothing for 120 seconds");
    for start in [String::new(), content("4"), delta(json!({ "reasoning": "hm" }))] {
        for (tail, cause) in [
            (vec![bytes(finish("abort") + DONE)], cut),
            (vec![bytes(finish("insufficient_system_resource") + DONE)], cut),
            (vec![], cut),
            (vec![bytes("data: {\"choi")], cut),
            (vec![Step::Break], cut),
            (vec![HANG], silent),
        ] {
            let world = World::new([paced(200, [vec![bytes(&start)], tail].concat())]);
            assert_has(world.complete(&request()).unwrap_err(), cause);
            assert_eq!(world.sent().len(), 1);
        }
    }
    assert_has(complete(http(200, r#"{"choices":[{"message":{"content":"ab"#)).unwrap_err(), cut);
}

#[test]
fn failures_under_200() {
    let after_text = |events: &str| stream(&[content("4"), events.to_owned()]);
    for (answer, part) in [
        (after_text(&event(json!({ "object": "error", "message": "boom" }))), "boom"),
        (after_text(&event(json!({ "x_groq": { "error": "boom" } }))), "boom"),
        (after_text(&event(json!({ "choices": [{ "error": { "message": "boom" } }] }))), "boom"),
        (after_text("event: error\ndata: boom\n\n"), "boom"),
        (after_text("{\"error\":\"boom\"}\n"), "boom"),
        (after_text(&finish("error")), "The server failed."),
        (after_text("data: {\"choices\":[oops\n\n"), "not valid JSON"),
        (stream(&[]), "context size"),
        (says("<think>never closed"), "went to reasoning"),
        (http(200, "<html>\n<title>Chat UI</title>\ndata: 1\n</html>"), "“Chat UI”"),
        (http(200, json!({ "status": "ok" })), "no chat API"),
    ] {
        let world = World::new([answer]);
        assert_has(world.complete(&request()).unwrap_err(), part);
        assert_eq!(world.sent().len(), 1);
    }
}

#[test]
fn a_refusal_is_the_text() {
    let reply = complete(stream(&[delta(json!({ "refusal": "No." }))])).unwrap();
    assert_eq!((reply.text.as_str(), codes(&reply.notices)), ("No.", vec!["refusal"]));
}

#[test]
fn usage_follows_the_finish_reason() {
    let counts = json!({ "prompt_tokens": 3, "completion_tokens": 4, "cost": 0.5 });
    let (prompt, completion) = (Some(3), Some(4));
    let seven = Some(Usage { total: 7, prompt, completion, reasoning: None, cost: Some(0.5) });
    for (last, usage) in [
        (json!({ "choices": [], "usage": counts }), seven),
        (json!({ "x_groq": { "usage": counts } }), seven),
        (json!({ "usage": { "prompt_tokens": 3 } }), None),
        (json!({ "usage": { "total_tokens": 0 } }), None),
        (json!({}), None),
    ] {
        let wire = content("4") + &finish("stop") + &event(last) + DONE;
        assert_eq!(complete(http(200, wire)).unwrap().usage, usage);
    }
}

#[test]
fn tool_call_fragments() {
    let part = |index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value| {
        let function = json!({ "name": name, "arguments": arguments });
        delta(json!({ "tool_calls": [{ "index": index, "id": id, "function": function }] }))
    };
    let open = |index, id| part(index, Some(id), Some("f"), json!("{"));
    let close = |index, id| part(index, id, None, json!("}"));
    let (zero, one) = (Some(0), Some(1));
    for (events, calls) in [
        (vec![open(zero, "a"), open(one, "b"), close(zero, None), close(one, None)], "a f{} b f{}"),
        (vec![open(zero, "a"), open(zero, "b"), close(zero, Some("a"))], "a f{} b f{"),
        (vec![open(zero, "a"), close(one, None)], "a f{}"),
        (vec![open(None, "a"), open(None, "a")], "a f{{"),
        (vec![part(None, None, Some("f"), json!({})); 2], "call00000 f{} call00001 f{}"),
    ] {
        let found = complete(stream(&events)).unwrap().tool_calls;
        let found: Vec<_> =
            found.iter().map(|c| format!("{} {}{}", c.id, c.name, c.arguments)).collect();
        assert_eq!(found.join(" "), calls);
    }
}

#[test]
fn comments_are_life_but_not_a_first_token() {
    let wait = || Step::Pause(100_000);
    let steps =
        [wait(), bytes(": alive\n"), wait(), bytes(content("4")), wait(), bytes(DONE), HANG];
    let reply = complete(paced(200, steps)).unwrap();
    assert_eq!((reply.first_token_ms, reply.total_ms), (200_000, 300_000));
    assert_eq!(reply.ending, Ending::Complete);
}

#[test]
fn silence_is_timed_from_the_last_byte() {
    let world = World::new([paced(200, [Step::Pause(7000), bytes(content("4")), HANG])]);
    assert_has(world.complete(&request()).unwrap_err(), "nothing for 120 seconds");
    assert_eq!(world.now(), 127_000.0);

    let after = |pause| complete(paced(200, [Step::Pause(pause), bytes(content("4") + DONE)]));
    assert_eq!(after(119_999).unwrap().text, "4");
    assert_has(after(120_001).unwrap_err(), "nothing for 120 seconds");

    let world = World::new([Answer::Never]);
    assert_has(world.complete(&request()).unwrap_err(), "nothing for 120 seconds");
    assert_eq!((world.now(), world.sent().len()), (120_000.0, 1));
}

#[test]
fn floods_stop_at_a_named_limit() {
    let text = "x".repeat(1 << 16);
    let call = json!({ "function": { "name": "f" } });
    for (status, flood) in [
        (200, content(&text)),
        (200, delta(json!({ "reasoning": text }))),
        (200, delta(json!({ "tool_calls": [call] }))),
        (200, format!("data: [{text}\n")),
        (200, text.clone()),
        (500, text.clone()),
    ] {
        assert_has(complete(paced(status, [Step::Flood(flood.into())])).unwrap_err(), "is 2 MB");
    }
    assert_eq!(complete(says(&text.repeat(32))).unwrap().text.len(), MAX_REPLY_BYTES);
    assert_has(complete(says(&(text.repeat(32) + "x"))).unwrap_err(), "is 2 MB");
}
