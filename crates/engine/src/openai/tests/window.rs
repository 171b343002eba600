use super::*;

/// A conversation with so many words in each turn.
fn asking(turns: &[usize]) -> Request {
    let speakers = [Speaker::User, Speaker::Assistant].into_iter().cycle();
    let turn = |(words, role): (&usize, _)| ChatMessage::new(role, "words ".repeat(*words));
    Request { messages: turns.iter().zip(speakers).map(turn).collect(), ..request() }
}

fn counting(server: &str, prompt: u32, completion: u32) -> Answer {
    let usage = json!({ "prompt_tokens": prompt, "completion_tokens": completion });
    stream(&[content("4"), event(json!({ "system_fingerprint": server, "usage": usage }))])
}

fn loaded(window: u32) -> Answer {
    http(200, json!({ "models": [{ "name": "tiny:latest", "context_length": window }] }))
}

#[test]
fn a_prompt_that_was_cut_is_an_error_and_one_that_fits_is_not() {
    let ollama = |prompt| counting("fp_ollama", prompt, 5);
    let refused = || http(400, json!({ "error": "the input length exceeds the context length" }));
    let taken = |count: u32| http(200, json!({ "prompt_eval_count": count }));
    let absent = || http(404, "404 page not found");
    for (turns, answers, is_cut) in [
        (&[9000][..], vec![ollama(4096)], true),
        (&[9000], vec![ollama(2050)], true),
        (&[9000], vec![counting("proxy", 4095, 5)], true),
        (&[3500], vec![ollama(4096), loaded(4096)], true),
        (&[3500], vec![ollama(4096), absent()], true),
        (&[2000], vec![ollama(2050), loaded(4096), refused()], true),
        (&[900], vec![ollama(1000), loaded(1000)], true),
        (&[400, 20, 3000], vec![ollama(3800), loaded(4096), refused()], true),
        (&[5000, 20, 20], vec![ollama(60), loaded(4096), taken(60)], true),
        (&[5000, 20, 20], vec![ollama(60), absent()], true),
        (&[20], vec![ollama(30)], false),
        (&[3000], vec![ollama(3900), loaded(4096)], false),
        (&[3500], vec![ollama(4096), loaded(32_768)], false),
        (&[2000], vec![ollama(2050), loaded(4096), taken(2050)], false),
        (&[400, 20, 3000], vec![ollama(3800), loaded(4096), taken(3800)], false),
        (&[100, 20, 100], vec![ollama(300), loaded(4096)], false),
        (&[1400], vec![ollama(2048), absent()], false),
        (&[900], vec![ollama(1024), absent()], false),
        // Counts that leave out what was cached.
        (&[3000], vec![ollama(7), absent()], false),
        (&[9000], vec![counting("other", 1500, 5)], false),
    ] {
        let (count, world) = (answers.len(), World::new(answers));
        let result = world.complete(&asking(turns));
        assert_eq!(result.is_err(), is_cut, "{turns:?} after {count} answers");
        result.err().inspect(|error| assert_has(error, "dropped part of it"));
        assert_eq!(world.requests().len(), count, "{turns:?}");
    }
}

#[test]
fn ollama_is_asked_not_to_cut_and_gets_no_key_outside_the_base_url() {
    let world = World::new([counting("fp_ollama", 2050, 5), loaded(4096), http(400, "")]);
    world.complete(&asking(&[2000])).unwrap();
    let beside = &world.requests()[1..];
    let urls: Vec<_> = beside.iter().map(|request| request.url.as_str()).collect();
    assert_eq!(urls, ["https://llm.test/api/ps", "https://llm.test/api/chat"]);
    assert!(beside.iter().flat_map(|it| &it.headers).all(|(_, value)| !value.contains(KEY)));
    assert_eq!(world.sent()[1]["truncate"], false);
}

#[test]
fn a_reply_that_outgrows_the_window_says_so() {
    let world = World::new([counting("fp_ollama", 30, 5000), loaded(4096)]);
    assert_eq!(codes(&world.complete(&request()).unwrap().notices), ["window-full"]);
}
