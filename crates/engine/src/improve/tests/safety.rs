//! The seal, the cap, refusals, errors and resuming.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn before_the_seal(improvement: &Improvement) -> &[Event] {
    let end =
        improvement.events.iter().position(|it| matches!(it.what, Happening::Concluded { .. }));
    &improvement.events[..=end.unwrap()]
}

#[test]
fn no_sealed_input_or_label_reaches_a_request_or_a_decision() {
    let knows_one = |question: &str| {
        Some(expert(question)).filter(|it| it == CENTS).unwrap_or("Take care.".into())
    };
    for cap in [82, 300] {
        let done = studio(clerk(true), knows_one).improve(&orders(40), cap);
        let Split { sealed, choose, .. } = &done.plan.outlook.split;
        let mut relabelled = orders(40);
        for case in sealed {
            for label in ["name", "cents", "day"] {
                relabelled["cases"][*case]["vars"][label] = ["red", "blue"][case % 2].into();
            }
        }
        let other = studio(clerk(true), knows_one).improve(&relabelled, cap);
        assert_eq!(before_the_seal(&other), before_the_seal(&done));
        assert_eq!((result(&done), result(&other)), ([16, 0, 16], [16, 0, 0]));

        for event in before_the_seal(&done) {
            let Happening::Replied { request, .. } = &event.what else { continue };
            let holds = |case: &usize, turns: &[record::ChatMessage]| {
                turns
                    .iter()
                    .any(|it| it.content.to_lowercase().contains(&format!("kim{} ", case + 1)))
            };
            assert!(!sealed.iter().any(|case| holds(case, &request.messages)));
            // A choosing case is only ever asked.
            let shown = request.messages.len() - usize::from(!is_proposal(request));
            assert!(!choose.iter().any(|case| holds(case, &request.messages[..shown])));
        }
    }
}

#[test]
fn a_bad_rule_is_refused_with_no_call() {
    type Writer = fn(&str) -> String;
    let table: [(Writer, &str); 5] = [
        (
            |question| {
                format!(
                    "Use cents for {}",
                    question.split("Input: ").nth(1).unwrap().lines().next().unwrap()
                )
            },
            "quotes",
        ),
        (|_| "Be careful and ".repeat(30), "too-long"),
        (|_| "give name, amount and day as JSON".into(), "duplicate"),
        (|_| "<think>Hm.</think> Sure!".into(), "none"),
        (|_| "Use cents #} always.".into(), "template"),
    ];
    for (proposer, why) in table {
        let document =
            with(orders(40), json!({ "system": "{# Give name, amount and day as JSON." }));
        let done = studio(clerk(false), proposer).improve(&document, 82);
        let steps = done.state().steps.into_iter().filter(|step| step.purpose == Purpose::Rule);
        let steps: Vec<_> =
            steps.map(|step| (step.refusal.map(|it| it.code), step.prompt)).collect();
        assert!(!steps.is_empty());
        assert!(
            steps.iter().all(|it| *it == (Some(format!("improve.refused.{why}")), None)),
            "{why}: {steps:?}"
        );
        assert_eq!(done.result(), document);
    }
}

#[test]
fn a_rule_loses_only_the_aside_that_quotes_a_case() {
    let case =
        |n: usize| json!({ "vars": { "n": n, "line": format!("A{n} | CLOCKS (black) x59") } });
    let checks = json!([{ "type": "equals", "value": "{{line}}" }]);
    let document =
        json!({ "prompt": "#{{n}}", "checks": checks, "cases": Vec::from_iter((0..40).map(case)) });
    for (written, left) in [
        ("Write ITEM (colour) xN (e.g., LINE).", "Write ITEM (colour) xN."),
        (
            "Write days short, e.g. Mon, and items as stock, e.g. LINE.",
            "Write days short, e.g. Mon, and items as stock.",
        ),
        (
            "Write a stock line, such as LINE, and nothing else.",
            "Write a stock line, and nothing else.",
        ),
        ("Write a stock line. For example, LINE. Be brief.", "Write a stock line. Be brief."),
    ] {
        let proposer = move |question: &str| {
            written.replace(
                "LINE",
                question.split("Expected: ").nth(1).unwrap().lines().next().unwrap(),
            )
        };
        let step =
            studio(|_| Ok("?".into()), proposer).improve(&document, 82).state().steps.remove(0);
        assert_eq!((step.rule.as_deref(), step.refusal), (Some(left), None));
    }
}

#[test]
fn a_rule_is_text_and_never_template_code() {
    const CODE: &str = "Not {{cents}}, {% if day %}{{ day | upper }}{% endif %} or \\{{x}}.";
    let world = studio(clerk(false), |question| format!("{} {CODE}", expert(question)));
    let own = "{% if text %}Give JSON.{% endif %}";
    let done = world.improve(&with(orders(40), json!({ "system": own })), 82);
    let sent = world.requests.borrow().last().unwrap().messages[0].content.clone();
    assert!(sent.starts_with("Give JSON.\n\nRules:\n- ") && sent.ends_with(CODE), "{sent}");
    let recipe = Recipe::read_unchecked(&done.result());
    assert!(recipe.system.starts_with(own));
    assert_eq!(crate::templates::task(&recipe, 0).unwrap().system, sent);
}

#[test]
fn resuming_at_any_event_repeats_no_call_and_holds_the_cap() {
    let knows_one = |question: &str| {
        Some(expert(question)).filter(|it| it == CENTS).unwrap_or("Take care.".into())
    };
    let whole = studio(clerk(true), knows_one).improve(&orders(20), 48);
    assert!(whole.state().steps.len() > 3);
    for count in 0..=whole.events.len() {
        let saved = Improvement { events: whole.events[..count].to_vec(), ..whole.clone() };
        let world = studio(clerk(true), knows_one);
        let resumed = world.resume(&saved);
        let state = resumed.state();
        assert!(state.is_finished() && state.calls <= 48);
        assert_eq!(saved.state().calls + world.sent(), state.calls);
        for event in &saved.events {
            if let Happening::Replied { request, .. } = &event.what {
                assert!(
                    is_proposal(request) || !world.requests.borrow().contains(&**request),
                    "at {count}"
                );
            }
        }
        // A request that was under way is lost, and still counts.
        if saved.state().calling.is_none() {
            assert_eq!(resumed, whole, "at {count}");
        }
    }
}

#[test]
fn an_outage_pauses_and_is_nobodys_failure() {
    for code in ["client.unreachable", "client.no-credit", "client.server-error"] {
        let replies_left = Rc::new(Cell::new(3));
        let left = replies_left.clone();
        let flaky = move |request: &Request| match left.replace(left.get() - 1) {
            1.. => clerk(false)(request),
            _ => Err(Message::new(code)),
        };
        let world = studio(flaky, expert);
        let paused = world.improve(&orders(40), 82);
        assert!(paused.state().pause.unwrap().says(code));
        assert_eq!((paused.state().marks.len(), &paused.summary()["stop"]), (3, &json!("error")));
        let still = (0..4).fold(paused.clone(), |so_far, _| world.resume(&so_far));
        assert_eq!(still.state().calls, paused.state().calls + 4);
        assert_eq!(still.state().open_step().unwrap().rule.as_deref(), Some(CAPITALS));

        replies_left.set(1000);
        let done = world.resume(&still);
        assert_eq!(kept(&done).rules, [CAPITALS, CENTS, MONTH_FIRST]);
        assert_eq!((result(&done), done.state().calls), ([16, 0, 16], world.sent()));
    }
}

#[test]
fn a_case_that_always_ends_in_an_error_is_left_out() {
    let split = planned(&orders(40), Options::default()).plan.outlook.split.clone();
    let poisoned = [split.learn[0], split.choose[0], split.sealed[0]];
    let actor = move |request: &Request| match poisoned.contains(&(number(request) - 1)) {
        true => Err(Message::new("client.server-error")),
        false => clerk(false)(request),
    };
    let done = studio(actor, expert).improve(&orders(40), 100);
    assert_eq!((result(&done), done.state().ending().unwrap().left_out), ([15, 0, 15], 1));
    assert!(done.state().marks.keys().all(|(_, case)| !poisoned.contains(case)));

    let mut again = done.clone();
    again.grant(&Wish::TestAgain).unwrap();
    let again = studio(clerk(false), expert).resume(&again);
    assert_eq!((result(&again), again.state().ending().unwrap().second_look), ([16, 0, 16], false));
}

#[test]
fn a_judges_calls_count_and_are_set_aside() {
    let checks = json!([{ "type": "llm-rubric", "value": "It is polite." }]);
    let actor = |request: &Request| {
        Ok(match asked(request) {
            judged if judged.contains("<answer-") => {
                json!({ "score": u8::from(judged.contains("Thanks")) }).to_string()
            }
            _ => if told(request, "gratitude") { "Thanks" } else { "No" }.to_owned(),
        })
    };
    let world = studio(actor, |_| "Show gratitude.".into());
    let done = world.improve(&with(orders(20), json!({ "checks": checks })), 90);
    assert_eq!((done.plan.outlook.sealed_calls, result(&done)), (32, [8, 0, 8]));
    assert!(world.sent() <= 90 && world.sent() == done.state().calls);
}

#[test]
fn saved_replies_are_used_and_its_own_are_offered() {
    let paid = studio(clerk(false), expert);
    let first = paid.improve(&orders(40), 82);
    let mut saved = Replies::default();
    crate::improve::offer(&first, &mut saved);
    let world = studio(clerk(false), expert);
    let second = world.go_on(&Improvement { events: Vec::new(), ..first.clone() }, &saved);
    let sent = world.requests.take();
    assert!(sent.iter().all(|it| is_proposal(it) || !paid.requests.borrow().contains(it)));
    assert_eq!((second.result(), second.state().calls), (first.result(), sent.len() as u32));
    assert!(second.state().reused > 32 && sent.len() < 10, "{}", sent.len());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_cap_and_the_split_hold_through_retries_and_reloads(
        count in 10..70usize,
        twins in 0..8usize,
        cap in 30..220u32,
        seed in 0..1000u32,
        retries_every in 2..30usize,
        reloads in prop::collection::vec(1..120usize, 0..3),
    ) {
        let mut document = orders(count);
        for at in 0..twins {
            let mut twin = document["cases"][at].clone();
            twin["vars"]["text"] = format!("{}  ", twin["vars"]["text"].as_str().unwrap().to_uppercase()).into();
            document["cases"].as_array_mut().unwrap().push(twin);
        }
        let mut improvement = planned(&document, Options { max_calls: Some(cap), seed });
        let split = improvement.plan.outlook.split.clone();
        let parts = [&split.learn, &split.choose, &split.sealed, &split.unused];
        let part_of = |case: usize| parts.iter().position(|part| part.contains(&case));
        prop_assert_eq!(parts.iter().map(|part| part.len()).sum::<usize>(), count + twins);
        prop_assert!((0..twins).all(|at| part_of(at).is_some() && part_of(at) == part_of(count + at)));

        let moody = move |request: &Request| clerk(crate::replies::fingerprint(&(seed, request)).is_multiple_of(2))(request);
        let world = studio(moody, move |question| if (question.len() + seed as usize).is_multiple_of(3) { "Take care.".into() } else { expert(question) });
        world.retries_every.set(retries_every);
        for after in reloads {
            let known = improvement.events.len();
            improvement = world.resume(&improvement);
            improvement.events.truncate(known + after);
        }
        let (before, _) = (improvement.state().calls, world.requests.take());
        let done = world.resume(&improvement);
        let (state, set_aside) = (done.state(), done.plan.outlook.sealed_calls);
        prop_assert!(state.is_finished() && state.calls <= cap);
        prop_assert_eq!(before + world.sent(), state.calls);
        let searched = State::of(&done.plan, before_the_seal(&done));
        prop_assert!(searched.calls + set_aside <= cap);
        prop_assert!(searched.marks.keys().all(|(_, case)| part_of(*case) < Some(2)));
        prop_assert!(kept(&done).examples.iter().all(|it| split.learn.contains(&it.case)));
    }
}
