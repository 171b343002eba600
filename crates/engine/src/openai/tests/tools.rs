use super::*;

fn with_tool() -> Request {
    let parameters = json!({ "type": "object" });
    let tool = Tool { name: "submit".into(), description: "Submits.".into(), parameters };
    Request { tool: Some(tool), temperature: Some(0.5), ..request() }
}

/// Which of the two fields each request had.
fn offered(world: &World) -> Vec<[bool; 2]> {
    let has = |body: &Value| ["tools", "tool_choice"].map(|name| body.get(name).is_some());
    world.sent().iter().map(has).collect()
}

#[test]
fn the_tool_is_offered_and_chosen_and_its_arguments_are_the_reply() {
    let call =
        json!({ "index": 0, "id": "c", "function": { "name": "submit", "arguments": "{}" } });
    let events = delta(json!({ "tool_calls": [call] })) + &finish("tool_calls") + DONE;
    let world = World::new([http(200, events)]);
    let reply = world.complete(&with_tool()).unwrap();
    assert_eq!((reply.content(), reply.ending), ("{}", Ending::Complete));
    let function =
        json!({ "name": "submit", "description": "Submits.", "parameters": { "type": "object" } });
    let body = &world.sent()[0];
    assert_eq!(body["tools"], json!([{ "type": "function", "function": function }]));
    assert_eq!(
        body["tool_choice"],
        json!({ "type": "function", "function": { "name": "submit" } })
    );
}

#[test]
fn refused_tools_are_dropped_for_good_with_a_notice() {
    for (status, message) in [
        (400, "registry.ollama.ai/library/gemma:2b does not support tools"),
        (404, "No endpoints found that support tool use."),
        (500, "tools param requires --jinja flag"),
        (500, "Unsupported param: tools"),
        (500, "Cannot use tools with stream"),
    ] {
        let world = World::new([error(status, message), says("4")]);
        for _ in 0..2 {
            assert_eq!(codes(&world.complete(&with_tool()).unwrap().notices), ["no-tools"]);
        }
        assert_eq!(offered(&world), [[true; 2], [false; 2], [false; 2]], "{message}");
    }
}

#[test]
fn a_refused_choice_goes_first_and_the_tool_only_if_it_must() {
    let named = "Invalid tool_choice type: 'object'. Supported string values: none, auto, required";
    let world = World::new([error(400, named), says("4")]);
    world.complete(&with_tool()).unwrap();
    assert_eq!(offered(&world), [[true, true], [true, false]]);

    let vllm =
        "\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set";
    let world = World::new([error(400, vllm), error(400, vllm), says("4")]);
    world.complete(&with_tool()).unwrap();
    assert_eq!(offered(&world), [[true, true], [true, false], [false, false]]);
}

#[test]
fn an_error_that_merely_has_the_word_is_reported() {
    for (status, message) in [
        (400, "The prompt was flagged by our moderation tool."),
        (400, "The maximum context length is 4096 tokens: 4000 in messages, 200 in tools."),
        (400, "The model llama3-tool-use is no longer supported."),
        (404, "model 'my tool' not found"),
        (500, "The tool server crashed. Please contact support."),
    ] {
        let world = World::new([error(status, message)]);
        assert_has(world.complete(&with_tool()).unwrap_err(), message);
        assert!(offered(&world).iter().all(|sent| *sent == [true; 2]), "{message}");
    }
}

#[test]
fn tools_that_a_default_rules_out_are_dropped() {
    let message = "Function tools with reasoning_effort are not supported for tiny in \
        /v1/chat/completions. To use function tools, use /v1/responses.";
    let refusal = json!({ "error": { "message": message, "param": "reasoning_effort" } });
    let world = World::new([http(400, refusal), says("{}")]);
    assert_eq!(codes(&world.complete(&with_tool()).unwrap().notices), ["no-tools"]);
    assert_eq!(offered(&world), [[true; 2], [false; 2]]);
}

#[test]
fn a_call_that_the_server_finds_malformed_is_a_reply_or_is_asked_for_again() {
    let error = json!({ "error": {
        "message": "Failed to call a function: tool call validation failed, invalid tool",
        "code": "tool_use_failed",
        "failed_generation": "<function=submit{",
    } });
    let late = delta(json!({ "reasoning": "hm" })) + &event(error.clone());
    for answer in [http(400, error), http(200, late)] {
        let world = World::new([answer.clone(), says("4")]);
        let reply = world.complete(&with_tool()).unwrap();
        assert_eq!((reply.content(), reply.ending), ("<function=submit{", Ending::Complete));
        world.complete(&with_tool()).unwrap();
        assert_eq!(offered(&world), [[true; 2]; 2]);

        assert_eq!(World::new([answer.clone(), says("4")]).complete(&request()).unwrap().text, "4");
        assert_has(complete(answer).unwrap_err(), "malformed");
    }
}
