//! What is kept, and for how many calls.

use super::*;

#[test]
fn three_conventions_are_learnt_within_fifty_calls() {
    let world = studio(clerk(true), expert);
    let done = world.improve(&orders(40), 82);
    assert_eq!(
        kept(&done),
        Additions {
            rules: [CAPITALS, CENTS, MONTH_FIRST].map(String::from).into(),
            examples: vec![]
        }
    );
    assert_eq!((result(&done), done.state().stop), ([16, 0, 16], Some(Stop::Perfect)));
    assert_eq!(
        decisions(&done, Purpose::Confirm),
        [Decision::Kept],
        "the rules are confirmed together"
    );
    assert!(world.sent() <= 32 + 35, "{}", world.sent());
    assert_eq!(done.state().calls, world.sent());
    assert!(done.state().ending().unwrap().p < 0.001);
    let system = format!(
        "Give name, amount and day as JSON.\n\nRules:\n- {CAPITALS}\n- {CENTS}\n- {MONTH_FIRST}"
    );
    assert_eq!(done.result(), with(orders(40), json!({ "system": system })));

    let proposals = world.proposals();
    assert_eq!(proposals[0].matches("Model gave: Mr kim").count(), 3);
    assert_holds(&proposals[1], &[CAPITALS], &["Model gave: Mr", "Model gave: March"]);
    assert!(proposals.iter().all(|it| it.len() < 1000 && it[..80] == proposals[0][..80]));
}

#[test]
fn with_calls_to_spare_each_rule_is_confirmed_on_its_own() {
    let done = studio(clerk(false), expert).improve(&orders(40), 300);
    assert_eq!(decisions(&done, Purpose::Confirm), [Decision::Kept; 3]);
    assert_eq!((kept(&done).rules.len(), result(&done)), (3, [16, 0, 16]));
}

#[test]
fn a_near_miss_is_shown_back_with_what_it_produced() {
    let proposer = |question: &str| match expert(question) {
        rule if rule == MONTH_FIRST && !question.contains("was close") => {
            "Write the day as MM/DD.".into()
        }
        rule => rule,
    };
    let world = studio(clerk(false), proposer);
    let done = world.improve(&orders(40), 82);
    assert_holds(
        &world.proposals()[3],
        &["Correct it:\nWrite the day as MM/DD.", "Model gave: 03/"],
        &[],
    );
    assert_eq!(decisions(&done, Purpose::Rule)[2..], [Decision::NearMiss, Decision::Promising]);
    assert_eq!(kept(&done).rules, [CAPITALS, CENTS, MONTH_FIRST]);
}

#[test]
fn a_useless_rule_is_not_kept_and_the_prompt_comes_back_unchanged() {
    for cap in [40, 82, 400] {
        let world = studio(clerk(false), waffler());
        let done = world.improve(&orders(40), cap);
        let (state, [cases, before, after]) = (done.state(), result(&done));
        assert!(!world.proposals().is_empty());
        assert_eq!((done.result(), state.stop), (orders(40), Some(Stop::NothingHelped)));
        assert_eq!((before, after, state.ending().unwrap().p), (0, 0, 1.0));
        let opened =
            done.events.iter().skip_while(|it| !matches!(it.what, Happening::Concluded { .. }));
        assert_eq!(opened.filter(|it| matches!(it.what, Happening::Sent { .. })).count(), cases);
    }
}

#[test]
fn a_rule_that_only_helps_the_learning_cases_is_dropped() {
    let learn = planned(&orders(40), Options::default()).plan.outlook.split.learn.clone();
    let crammer = move |request: &Request| {
        let mut heard = request.clone();
        if !learn.contains(&(number(request) - 1)) {
            heard.messages[0].content.clear();
        }
        clerk(false)(&heard)
    };
    let done = studio(crammer, expert).improve(&orders(40), 82);
    assert!(decisions(&done, Purpose::Rule).contains(&Decision::Promising));
    assert_eq!(done.result(), orders(40));
}

#[test]
fn luck_seldom_changes_the_prompt() {
    let changed = (0..40).filter(|seed| {
        let seed = *seed;
        let gambler = move |request: &Request| {
            let is_lucky = crate::replies::fingerprint(&(seed, request)).is_multiple_of(2);
            Ok(if is_lucky { "yes" } else { "no" }.to_owned())
        };
        let cases = Vec::from_iter((0..40).map(|n| json!({ "vars": { "n": n } })));
        let document = json!({ "prompt": "#{{n}}", "checks": [{ "type": "equals", "value": "yes" }], "cases": cases });
        let done = studio(gambler, waffler()).improve(&document, 82);
kept(&done) != Additions::default()
    });
    let changed = changed.count();
    assert!(changed <= 10, "{changed} of 40");
}

#[test]
fn examples_are_built_from_labels_with_no_call_and_then_pruned() {
    let world = studio(clerk(true), waffler());
    let done = world.improve(&orders(40), 82);
    let Additions { rules, examples } = kept(&done);
    assert_eq!((rules.len(), result(&done)), (0, [16, 0, 16]));
    assert!((1..3).contains(&examples.len()), "{examples:?}");
    let (n, turns) = (examples[0].case + 1, &done.result()["messages"]);
    assert!(done.plan.outlook.split.learn.contains(&(n - 1)));
    assert_eq!(
        turns[0],
        json!({ "role": "user", "content": format!("#{n} kim{n} paid ${n} on March {n}") })
    );
    let answer =
        json!({ "name": format!("KIM{n}"), "amount": n * 100, "day": format!("03-{n:02}") });
    assert_eq!(turns[1], json!({ "role": "assistant", "content": answer.to_string() }));
}

#[test]
fn an_example_keeps_the_fields_that_have_no_label() {
    let only_name = json!([{ "type": "json-fields", "value": { "name": "{{name}}" } }]);
    let done = studio(clerk(true), waffler())
        .improve(&with(orders(40), json!({ "checks": only_name })), 82);
    assert_holds(&kept(&done).examples[0].answer, &["\"KIM", "\"amount\":", "\"day\":"], &[]);
}

#[test]
fn examples_show_inputs_that_are_put_in_different_ways() {
    const WAYS: [&str; 3] = ["on shelf", "are all still left", "must be ordered again"];
    let case = |n: usize| {
        let text = format!("#{n} {}", WAYS[n % 3]);
        json!({ "vars": { "text": text, "label": format!("x{n}") } })
    };
    let checks = json!([{ "type": "equals", "value": "{{label}}" }]);
    let prompt = "Read this note from the store room, and give the code of its label: {{text}}";
    let document =
        json!({ "prompt": prompt, "checks": checks, "cases": Vec::from_iter((0..40).map(case)) });
    let copyist = |request: &Request| {
        let (n, earlier) = (number(request), &request.messages[..request.messages.len() - 1]);
        let has_seen = earlier.iter().any(|turn| turn.content.ends_with(WAYS[n % 3]));
        Ok(if has_seen { format!("x{n}") } else { "Noted.".into() })
    };
    let done = studio(copyist, waffler()).improve(&document, 120);
    assert_eq!((kept(&done).examples.len(), result(&done)), (3, [16, 0, 16]));
}

#[test]
fn examples_are_tried_with_the_rules_and_alone() {
    let knows_one = |question: &str| {
        Some(expert(question)).filter(|it| it == CENTS).unwrap_or("Take care.".into())
    };
    let done = studio(clerk(true), knows_one).improve(&orders(40), 82);
    assert_eq!(decisions(&done, Purpose::Examples), [Decision::Kept]);
    assert_eq!(
        decisions(&done, Purpose::ExamplesAlone),
        [Decision::Kept],
        "the shorter wins a tie"
    );
    assert_eq!((kept(&done).rules.len(), result(&done)), (0, [16, 0, 16]));
}

#[test]
fn a_policy_is_learnt_from_a_confusion_and_a_contrast() {
    const TOPICS: [(&str, &str); 3] =
        [("invoice", "billing"), ("parcel", "shipping"), ("refund", "legal")];
    let case = |n: usize| {
        let (topic, team) = TOPICS[n % 3];
        json!({ "vars": { "text": format!("#{n} about my {topic}"), "team": team } })
    };
    let document = json!({
        "system": "Answer billing, shipping or legal.",
        "prompt": "{{text}}",
        "checks": [{ "type": "equals", "value": "{{team}}" }],
        "cases": Vec::from_iter((0..40).map(case)),
    });
    let router = |request: &Request| {
        let team = TOPICS[number(request) % 3].1;
        Ok(if team == "legal" && !told(request, "refunds") { "billing" } else { team }.to_owned())
    };
    let world = studio(router, |_| "**Rule:** Answer \"legal\" for refunds.".into());
    let done = world.improve(&document, 82);
    let wanted = [
        "The possible labels are: billing, legal, shipping",
        "refund\nExpected: legal\nModel gave: billing",
        "invoice\nExpected: billing",
        "the label \"legal\"",
    ];
    assert_holds(&world.proposals()[0], &wanted, &[]);
    assert_eq!(kept(&done).rules, ["Answer \"legal\" for refunds."]);
    assert_eq!(result(&done)[2], 16);
}

/// A line with two conventions, each with its own rule.
fn lines(checks: Value) -> (Value, impl Fn(&Request) -> Said) {
    let case =
        |n: usize| json!({ "vars": { "n": n, "line": format!("TICKET {n} | closed today") } });
    let cases = Vec::from_iter((0..40).map(case));
    let typist = |request: &Request| {
        let start = if told(request, "capitals") { "TICKET" } else { "ticket" };
        Ok(format!(
            "{start} {}{} closed today",
            number(request),
            if told(request, "a bar") { " |" } else { "," }
        ))
    };
    (json!({ "system": "Log it.", "prompt": "#{{n}}", "checks": checks, "cases": cases }), typist)
}

#[test]
fn a_format_is_reached_by_partial_marks() {
    const RULES: [&str; 2] =
        ["Write the line with the start in capitals.", "Write the line with a bar in the middle."];
    let expected = json!([{ "type": "equals", "value": "{{line}}" }]);
    let texts = json!([{ "type": "starts-with", "value": "TICKET" }, { "type": "contains", "value": " | " }]);
    for checks in [expected, texts] {
        let (document, typist) = lines(checks);
        let world =
            studio(typist, |question| RULES[usize::from(question.contains(RULES[0]))].into());
        let done = world.improve(&document, 82);
        assert_eq!(
            (kept(&done).rules, result(&done)),
            (RULES.map(String::from).into(), [16, 0, 16])
        );
    }
}

#[test]
fn if_almost_nothing_fails_it_says_so() {
    let world = studio(clerk(false), expert);
    let done = world.improve(&with(orders(40), json!({ "system": "capitals, cents, MM-DD" })), 200);
    assert_eq!((done.state().stop, result(&done)), (Some(Stop::FewFailures), [16, 16, 16]));
    assert_eq!((world.proposals().len(), world.sent()), (0, 14 + 16));
}

#[test]
fn improving_an_improved_recipe_extends_its_rules() {
    let system = format!("Extract.\n\nRules:\n- {CENTS}");
    let turns = json!([{ "role": "system", "content": system }]);
    let done = studio(clerk(false), expert)
        .improve(&with(orders(40), json!({ "system": "", "messages": turns })), 82);
    assert_eq!(
        done.result()["messages"][0]["content"],
        format!("{system}\n- {CAPITALS}\n- {MONTH_FIRST}")
    );
    assert_eq!(done.result()["system"], "");
}

#[test]
fn the_reflectors_role_proposes_and_only_first_tries_are_run() {
    let roles =
        json!({ "reflector": { "model": "large", "connection": "far", "temperature": 0.5 } });
    let world = studio(clerk(false), expert);
    world.improve(&with(orders(40), json!({ "roles": roles, "strategy": "reflexion" })), 82);
    assert!(!world.proposals().is_empty());
    for request in world.requests.borrow().iter() {
        let wanted = if is_proposal(request) { ("large @ far", Some(0.5)) } else { ("base", None) };
        assert_eq!((request.served().to_string().as_str(), request.temperature), wanted);
        assert!(is_proposal(request) || asked(request).starts_with('#'));
    }
}

#[test]
fn where_the_form_is_lacking_examples_come_first_and_rules_on_top() {
    const TEAMS: [&str; 4] = ["billing", "shipping", "legal", "sales"];
    let case = |n: usize| json!({ "vars": { "n": n, "team": TEAMS[n % 4] } });
    let checks = json!([{ "type": "equals", "value": "{{team}}" }]);
    let document = json!({ "system": "Route it.", "prompt": "#{{n}}", "checks": checks, "cases": Vec::from_iter((0..40).map(case)) });
    let chatty = |request: &Request| {
        Ok(match TEAMS[number(request) % 4] {
            _ if !has_examples(request) => "I am sorry to hear that",
            "sales" if !told(request, "cancellations") => "billing",
            team => team,
        }
        .to_owned())
    };
    let done = studio(chatty, |_| "Send cancellations to sales.".into()).improve(&document, 82);
    assert_eq!(done.state().steps[0].purpose, Purpose::ExamplesAlone);
    assert_eq!((kept(&done).rules.len(), result(&done)), (1, [16, 0, 16]));
}

#[test]
fn the_proposer_sees_the_end_of_a_long_input_and_no_false_set_of_labels() {
    let case = |n: usize| {
        let (context, time) = (format!("#{n} {}", "filler ".repeat(600)), format!("1{}:00", n % 3));
        json!({ "vars": { "context": context, "question": format!("When is meeting {n}?"), "time": time } })
    };
    let checks = json!([{ "type": "json-fields", "value": { "time": "{{time}}" } }]);
    let document = json!({ "prompt": "{{context}} {{question}}", "checks": checks, "cases": Vec::from_iter((0..40).map(case)) });
    let world = studio(|_| Ok(json!({ "time": "noon" }).to_string()), waffler());
    let done = world.improve(&document, 72);
    assert_holds(&world.proposals()[0], &["question: When is meeting"], &["possible labels"]);
    assert!(world.proposals()[0].len() < 2500);
    // These are too long to be examples, so no calls are held back for any.
    assert_eq!((world.proposals().len(), decisions(&done, Purpose::ExamplesAlone)), (4, vec![]));
}

#[test]
fn the_proposer_sees_a_value_that_every_case_shares_once() {
    let mut document = with(orders(40), json!({ "system": "{{policy}}" }));
    for case in document["cases"].as_array_mut().unwrap() {
        case["vars"]["policy"] = "Book the payment.".into();
    }
    let world = studio(clerk(false), expert);
    world.improve(&document, 82);
    assert_eq!(world.proposals()[0].matches("Book the payment.").count(), 1);
}
