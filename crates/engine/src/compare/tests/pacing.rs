//! Concurrency, rates, caps and pauses.

use futures::future::join;

use super::*;

fn easy(count: usize) -> Experiment {
    unstarted(&"easy ".repeat(count), json!({}), json!({}))
}

fn times(bench: &Bench) -> Vec<f64> {
    bench.sent.borrow().iter().map(|(at, _)| *at).collect()
}

#[test]
fn as_many_go_at_once_as_are_asked_for_and_no_more() {
    for concurrency in [1, 3, 8] {
        let bench = Bench::new(by_difficulty);
        bench.sit(&easy(24), json!({ "concurrency": concurrency }));
        assert_eq!(bench.crowds.take().into_iter().max(), Some(concurrency));
        assert_eq!(bench.now(), (24 / concurrency) as f64 * f64::from(CALL_MS));
    }
}

#[test]
fn requests_a_minute_are_spread_evenly_and_the_wait_spends_no_time_budget() {
    let experiment = unstarted(
        "told told",
        json!({ "stop": { "seconds": 1 } }),
        json!({ "strategies": ["feedback"] }),
    );
    let bench = Bench::new(by_difficulty);
    bench.sit(&experiment, json!({ "requestsPerMinute": 6 }));
    assert_eq!(times(&bench), [0.0, 10_000.0, 20_000.0, 30_000.0]);
    assert_eq!(results(&experiment).arms[0].solved.0, 2);
}

#[test]
fn one_rate_limit_holds_every_worker_and_then_fewer_go_at_once() {
    let bench = Bench { limited: Some(0), ..Bench::new(by_difficulty) };
    bench.sit(&easy(60), json!({}));
    assert_eq!(times(&bench)[3..5], [0.0, 5100.0]);
    let crowds = bench.crowds.take();
    assert_eq!(crowds[4..10].iter().max(), Some(&2));
    assert_eq!(crowds[50..].iter().max(), Some(&4));
}

#[test]
fn after_a_timeout_requests_go_one_at_a_time_for_a_while() {
    let bench = Bench::new(|text, number| match number {
        0 => Err(Message::new("client.silent").with("count", 120)),
        _ => by_difficulty(text, number),
    });
    bench.sit(&easy(60), json!({}));
    let crowds = bench.crowds.take();
    assert_eq!(crowds[4..10].iter().max(), Some(&1));
    assert_eq!(crowds[50..].iter().max(), Some(&4));
}

#[test]
fn a_request_that_timed_out_behind_others_is_made_again_and_spends_no_time_budget() {
    let experiment =
        unstarted(&"told ".repeat(30), json!({ "stop": { "seconds": 120.15 } }), json!({}));
    let bench = Bench { serial: true, ..Bench::new(by_difficulty) };
    assert_eq!(bench.sit(&experiment, json!({})), None);
    let arm = &results(&experiment).arms[2];
    assert_eq!((experiment.errors().len(), arm.solved.0), (0, 30));
}

#[test]
fn a_request_that_times_out_alone_or_in_mid_reply_is_an_error() {
    let silent = |_: &str, _| Err(Message::new("client.silent").with("count", 120));
    let (experiment, bench) = (easy(3), Bench::new(silent));
    bench.sit(&experiment, json!({}));
    assert_eq!((bench.requests(), experiment.errors().len()), (3, 9));

    // Busy with someone else for good.
    let (experiment, bench) =
        (easy(2), Bench { serial: true, sending: 1.into(), ..Bench::new(silent) });
    bench.sit(&experiment, json!({}));
    assert_eq!((experiment.spent.get().calls, experiment.errors().len()), (4, 6));
}

#[test]
fn retries_count_against_the_cap_and_keep_to_the_pace() {
    for cap in [1, 7, 20] {
        let (experiment, bench) = (easy(20), Bench { retries: 2, ..Bench::new(by_difficulty) });
        let pause = bench.sit(&experiment, json!({ "maxCalls": cap, "requestsPerMinute": 60 }));
        assert_eq!((pause, experiment.spent.get().calls), (Some(Pause::CallCap(cap)), cap));
        assert_eq!(times(&bench), Vec::from_iter((0..cap).map(|n| f64::from(n) * 1000.0)));
        assert_eq!(experiment.errors().len(), 0);
    }
}

#[test]
fn the_cap_on_calls_is_never_passed_and_counts_across_sittings() {
    let (experiment, bench) =
        (unstarted(&"never ".repeat(9), json!({}), json!({})), Bench::new(by_difficulty));
    for cap in [7, 7, 30] {
        assert_eq!(bench.sit(&experiment, json!({ "maxCalls": cap })), Some(Pause::CallCap(cap)));
        assert_eq!(bench.requests(), cap as usize);
    }
    bench.sit(&bench.reloaded(&experiment), json!({}));
    assert_eq!(bench.requests(), 9 * 9);
}

#[test]
fn the_cap_on_tokens_is_passed_by_less_than_one_call() {
    for cap in [1, 10, 55, 200] {
        let (experiment, bench) = (easy(40), Bench::new(by_difficulty));
        let pause = bench.sit(&experiment, json!({ "maxTokens": cap, "concurrency": 8 }));
        assert_eq!(pause, Some(Pause::TokenCap(cap)));
        assert_eq!(experiment.spent.get().tokens, u64::from(cap.next_multiple_of(CALL_TOKENS)));
    }
}

#[test]
fn a_pause_keeps_the_replies_that_are_under_way() {
    let (experiment, bench) = (easy(20), Bench::new(by_difficulty));
    let gate = Gate::new(settings(json!({})).pace, experiment.spent.clone(), true);
    let press = async {
        bench.sleep(150).await;
        gate.close(Pause::Asked);
    };
    bench.drive(join(run(&experiment, &bench, &gate), press)).0.unwrap();
    assert_eq!((bench.requests(), experiment.finished()), (8, 8 * 3));
}

#[test]
fn a_spent_quota_pauses_and_is_no_error_of_any_run() {
    for code in ["client.no-credit", "client.rate-limit"] {
        let cause = Message::new("client.cause-and-fix").with_message("cause", Message::new(code));
        let (experiment, refusal) = (easy(20), cause.clone());
        let mut bench =
            Bench::new(
                move |text, n| if n < 6 { by_difficulty(text, n) } else { Err(refusal.clone()) },
            );
        assert_eq!(bench.sit(&experiment, json!({})), Some(Pause::Quota(cause)));
        assert_eq!((experiment.finished(), experiment.errors().len()), (6 * 3, 0));

        bench.script = Box::new(by_difficulty);
        bench.sit(&experiment, json!({}));
        assert_eq!(results(&experiment).arms[0].solved.0, 20);
    }
}

#[test]
fn a_server_that_only_fails_pauses_it_unless_nobody_is_there_to_resume() {
    for (attended, requests) in [(true, 10), (false, 30)] {
        let experiment = unstarted(&"broken ".repeat(30), json!({}), json!({}));
        let (bench, pace) = (Bench::new(by_difficulty), settings(json!({ "concurrency": 1 })).pace);
        let gate = Gate::new(pace, experiment.spent.clone(), attended);
        bench.drive(run(&experiment, &bench, &gate)).unwrap();
        assert_eq!((bench.requests(), gate.pause().is_some()), (requests, attended));
    }
}

#[test]
fn a_model_that_spends_every_cap_on_reasoning_pauses_it() {
    let bench = Bench::new(|_, _| Ok("thinking".into()));
    let pause = bench.sit(&easy(30), json!({ "concurrency": 1 }));
    assert!(matches!(pause, Some(Pause::Failing(_))), "{pause:?}");
    assert_eq!(bench.requests(), 10);
}

#[test]
fn waiting_out_a_rate_limit_spends_no_time_budget() {
    let experiment = unstarted("easy", json!({ "stop": { "seconds": 2 } }), json!({}));
    Bench { limited: Some(0), ..Bench::new(by_difficulty) }.sit(&experiment, json!({}));
    assert_eq!(results(&experiment).arms[0].solved.0, 1);
}

#[test]
fn a_call_that_is_cut_off_counts_against_the_cap_and_in_every_arm() {
    let experiment =
        unstarted(&"easy ".repeat(9), json!({ "stop": { "seconds": 0.05 } }), json!({}));
    let bench = Bench::new(by_difficulty);
    assert_eq!(bench.sit(&experiment, json!({ "maxTokens": 10 })), Some(Pause::TokenCap(10)));
    assert_eq!(experiment.spent.get(), Spent { calls: 2, tokens: 10, estimated: true });
    assert_eq!(Vec::from_iter(results(&experiment).arms.iter().map(|arm| arm.tokens)), [10; 3]);
}
