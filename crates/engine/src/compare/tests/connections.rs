use super::*;
use reflexion_core::connection::{Connection, Connections, Served};

fn connections(names: &[&str]) -> Connections {
    let one = |name: &&str| Connection {
        name: name.to_string(),
        ..Connection::new(&format!("https://{name}.test"), "base", "").unwrap()
    };
    Connections { others: names[1..].iter().map(one).collect(), ..one(&names[0]).into() }
}

fn placed(cases: &str, changes: Value, design: Value) -> Result<Plan, Message> {
    let plan = plan(cases, changes, design)?;
    let roster = connections(&["near", "far"]).roster(&setup::models(&plan.design, &plan.recipe));
    plan.on(roster)
}

fn on_both(strategy: &str) -> Value {
    json!({ "strategies": [strategy], "models": ["a/b:c@d", { "model": "a/b:c@d", "connection": "far" }] })
}

#[test]
fn one_model_on_two_servers_is_two_arms_that_share_nothing() {
    let plan = placed("taught", json!({}), on_both("reflexion")).unwrap();
    let (experiment, bench) = (Experiment::new(plan, Spent::default()), Bench::new(by_difficulty));
    assert_eq!(bench.sit(&experiment, json!({})), None);
    let sent = Vec::from_iter(bench.sent.borrow().iter().map(|(_, it)| it.served().to_string()));
    assert_eq!(sent, [["a/b:c@d @ near"; 3], ["a/b:c@d @ far"; 3]].concat());

    let outline = report::outline(&bench.reloaded(&experiment).plan);
    assert_eq!(outline.arms, ["Reflexion (a/b:c@d @ near)", "Reflexion (a/b:c@d @ far)"]);
    assert_eq!(outline.models, ["a/b:c@d @ far", "a/b:c@d @ near"]);
    let totals = &report::totals(&experiment)["strategies"][1];
    assert_eq!((&totals["model"], &totals["connection"]), (&json!("a/b:c@d"), &json!("far")));
    let mut prices = [("a/b:c@d".to_owned(), [1.0, 2.0])].into();
    experiment.plan.spread_prices(&mut prices);
    assert!(prices.contains_key("a/b:c@d @ near") && !prices.contains_key("a/b:c@d @ far"));
    assert_eq!(
        connections(&["near"]).serve(&outline.served).unwrap_err().args["name"].to_string(),
        "far"
    );
}

#[test]
fn the_saved_replies_of_one_model_on_two_servers_stay_apart() {
    let experiment =
        Experiment::new(placed("easy", json!({}), on_both("single")).unwrap(), Spent::default());
    let bench = Bench::new(|_, number| Ok(format!("reply {number}")));
    bench.sit(&experiment, json!({}));
    let own = |run: usize| experiment.draw(run).replies_in(&bench.shelf.borrow()[&run]).remove(0);
    let (mut adopted, own) = (crate::replies::Replies::default(), [own(0), own(1)]);
    own.iter().for_each(|reply| adopted.adopt(reply));
    let found = own.map(|reply| adopted.find(reply.origin.as_ref().unwrap()).unwrap().text.clone());
    assert_eq!(found, ["reply 0", "reply 1"]);
}

#[test]
fn each_role_is_on_its_own_connection_or_follows_the_actor() {
    let far = json!({ "model": "big", "connection": "far" });
    let judged = json!([{ "type": "llm-rubric", "value": "Kind" }]);
    for (changes, models, expected) in [
        (json!({}), json!([]), "base @ near"),
        (json!({ "roles": { "judge": far } }), json!([]), "base @ near"),
        (
            json!({ "roles": { "judge": far }, "checks": judged }),
            json!([]),
            "base @ near, big @ far",
        ),
        (json!({ "roles": { "actor": far } }), json!([]), "big @ far, base @ near"),
        (json!({ "roles": { "actor": far } }), json!(["x"]), "x @ far"),
        (
            json!({ "roles": { "reflector": { "model": "r" } } }),
            json!([far]),
            "big @ far, r @ near",
        ),
        (json!({ "self_tests": "python" }), json!([far]), "big @ far"),
    ] {
        let design = json!({ "strategies": ["reflexion"], "models": models });
        let served = placed("easy", changes.clone(), design).unwrap().served();
        assert_eq!(
            Vec::from_iter(served.iter().map(Served::to_string)).join(", "),
            expected,
            "{changes}"
        );
    }
}

#[test]
fn a_model_or_a_connection_that_is_unclear_is_refused() {
    let key = format!("sk-{}", "a1".repeat(10));
    let actor = |name: &str| json!({ "roles": { "actor": { "model": "m", "connection": name } } });
    for (changes, design, words) in [
        (json!({ "roles": { "judge": { "connection": "far" } } }), json!({}), "roles.judge.model"),
        (actor("https://far.test/v1"), json!({}), "never an address"),
        (actor(&key), json!({}), "never an address"),
        (json!({}), json!({ "models": ["m", { "model": "m", "connection": "NEAR" }] }), "m @ near"),
    ] {
        let refusal = placed("easy", changes, design).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
        assert!(!refusal.contains("far.test") && !refusal.contains(&key), "{refusal}");
    }
    let listed = json!({ "models": [{ "connection": "far" }, { "model": "m", "baseUrl": "x" }] });
    let problems = Settings::read(&listed, Place::root()).1;
    let places = [Place::at("/models/0/model"), Place::at("/models/1/baseUrl")];
    assert_eq!(Vec::from_iter(problems.into_iter().map(|it| it.place)), places);
}

#[test]
fn the_replies_of_one_server_hide_no_outage_of_another() {
    let gate = Gate::new(settings(json!({})).pace, Default::default(), true);
    let to =
        |name: &str| gate.lane(&Request { connection: Some(name.into()), ..Request::default() });
    let down = Message::new("client.on-connection").with("name", "far").with("cause", "down");
    for _ in 0..10 {
        assert_eq!(gate.pause(), None);
        to("near").replied();
        to("far").failed(&down);
    }
    assert!(gate.pause().unwrap().message().to_string().contains("to the connection “far” failed"));
}

#[test]
fn a_rate_limit_holds_back_its_own_server_alone() {
    let (gate, bench) =
        (Gate::new(settings(json!({})).pace, Default::default(), true), Bench::new(by_difficulty));
    let to =
        |name: &str| gate.lane(&Request { connection: Some(name.into()), ..Request::default() });
    to("far").hold(0.0, 5);
    for (name, entered) in [("near", 0.0), ("far", 5000.0)] {
        assert!(bench.drive(to(name).enter(&bench)).is_some());
        assert_eq!(bench.now(), entered);
    }
}
