//! The prompts' language: what is sent in it, and how replies in it are read.

use super::react::inquiry;
use super::*;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::text::{Locale, install_catalogue};

const TRANSLATED: [Locale; 3] = [Locale::Korean, Locale::Japanese, Locale::Dutch];

fn file(locale: Locale, name: &str) -> String {
    let text = std::fs::read_to_string(format!("../core/prompts/{}/{name}.txt", locale.tag()));
    text.unwrap().trim_end().to_owned()
}

fn first_line(locale: Locale, name: &str) -> String {
    file(locale, name).lines().next().unwrap().to_owned()
}

/// Each test has a thread, and so catalogues, of its own.
fn translate(locale: Locale, entries: &str) {
    install_catalogue(locale, &[entries]);
}

#[test]
fn english_is_the_default_and_leaves_no_trace_in_a_record() {
    let [unsaid, said] = [json!({}), json!({ "language": "en" })].map(unstarted);
    assert_eq!(unsaid, said);
    assert_eq!(json!(said.header.recipe).get("language"), None);
    let problems = Recipe::read(&json!({ "language": "kr" })).unwrap_err();
    assert_holds(&problems[0].to_string(), &["language", "kr", "en, ko, ja or nl"], &[]);
}

#[test]
fn a_record_holds_the_prompts_of_its_language_and_gives_them_up_for_editing() {
    for locale in TRANSLATED {
        let recipe = unstarted(json!({ "language": locale })).header.recipe;
        assert_eq!(recipe.template(Prompt::Reflector), file(locale, "reflector"));
        assert_eq!(Recipe::read(&json!(recipe)).as_ref(), Ok(&recipe));
        assert_eq!(recipe.with_implicit_prompts().roles.reflector.prompt, None);
    }
}

#[test]
fn prompts_notices_and_failures_are_sent_in_the_recipes_language() {
    for locale in TRANSLATED {
        let check = json!({ "type": "exact-match", "value": "yes" });
        let wrong = reflexion_checks::run("no", &Check::new(CheckKind::ExactMatch, "yes".into()));
        translate(locale, &json!({ &wrong.findings[0].message.code: "FOUT" }).to_string());
        let changes = json!({ "language": locale, "checks": [check] });
        let (record, world) = play(changes, &[Say("no"), Say("L"), CutOff("y"), Say("yes")]);
        assert_holds(&world.prompt(1), &[&first_line(locale, "reflector"), "FOUT"], &["Failures"]);
        assert_holds(&world.prompt(2), &[&file(locale, "notice-failed")], &["Lessons"]);
        assert_holds(&world.prompt(3), &[&file(locale, "notice-cut-off")], &[]);
        assert_eq!(first_failures(&record), ["FOUT"]);
    }
}

#[test]
fn an_edited_prompt_gets_its_material_in_the_recipes_language() {
    let changes = json!({ "language": "nl", "roles": { "reflector": { "prompt": "Wees bot." } } });
    let (_, world) = play(changes, &[Say("A"), Say("L"), Say("AB")]);
    assert_holds(&world.prompt(1), &["Taak:\nTASK", "Wees bot."], &["Task:"]);
}

#[test]
fn a_judge_is_asked_and_asked_again_in_the_recipes_language() {
    for locale in TRANSLATED {
        translate(locale, r#"{"judge.no-score": "GEEN"}"#);
        let changes = json!({ "language": locale, "checks": [rubric(json!(["명확성"]))] });
        let verdict = r#"評価：{"criteria": [{"name": "명확성", "reason": "Prima.", "score": 1}]}"#;
        let (record, world) = play(changes, &[Say("A"), Say("Goed."), Say(verdict)]);
        let wanted = [first_line(locale, "judge"), file(locale, "scale-continuous")];
        assert_holds(&world.prompt(1), &[&wanted[0], &wanted[1]], &["{{"]);
        assert_eq!(world.prompt(2), file(locale, "ask-again").replace("{{problem}}", "GEEN"));
        assert_eq!(record.summary().outcome, Outcome::Passed);
    }
}

#[test]
fn a_chain_of_thought_ends_at_either_marker() {
    for (locale, reply) in [
        (Locale::Korean, "생각해 보자.\n**최종 답변:** AB"),
        (Locale::Japanese, "考えます。\n最終回答：AB"),
        (Locale::Japanese, "考えます。Final answer：AB"),
        (Locale::Dutch, "Even denken.\n## Eindantwoord\nAB"),
        (Locale::Dutch, "Eindantwoord: volgt.\nFinal answer: AB"),
    ] {
        let changes = json!({ "language": locale, "actor": "chain-of-thought" });
        let (record, world) = play(changes, &[Say(reply)]);
        assert!(world.prompt(0).ends_with(&file(locale, "format-chain-of-thought")));
        assert_eq!(record.summary().answer.as_deref(), Some("AB"), "{reply}");
    }
}

#[test]
fn react_reads_translated_labels_and_its_example_is_still_a_conversation() {
    for (locale, search, finish) in [
        (
            Locale::Korean,
            "생각: 찾자.\n행동: Search[Brindlow]\n관찰: 없음",
            "Action: Finish[Ostwick]",
        ),
        (Locale::Japanese, "思考：探す。\n行動：Search［Brindlow］", "Action：Finish「Ostwick」"),
        (Locale::Dutch, "Gedachte: zoeken.\nActie: Search[Brindlow]", "Actie: Finish[Ostwick]"),
    ] {
        let changes = inquiry(json!({ "language": locale }));
        let (record, world) = play(changes, &[Say(search), Say(finish)]);
        assert_eq!(world.requests.borrow()[0].messages.len(), 7);
        assert_holds(&world.conversation(0), &[&first_line(locale, "react")], &[]);
        assert_holds(&world.prompt(1), &["Observation: (Brindlow)"], &[]);
        assert_eq!(record.summary().outcome, Outcome::Passed, "{finish}");
    }
}

#[test]
fn a_plan_is_read_and_its_steps_are_judged_in_the_recipes_language() {
    for (locale, plan) in [
        (Locale::Korean, "1단계: X"),
        (Locale::Korean, "**단계 1.** X"),
        (Locale::Japanese, "ステップ１：X"),
        (Locale::Japanese, "・X"),
        (Locale::Dutch, "Stap 1 - X"),
    ] {
        let changes = json!({ "language": locale, "actor": "planner" });
        let (_, world) = play(changes, &[Say(plan), Say("x"), Say(r#"{"score": 1}"#), Say("AB")]);
        let rubric = file(locale, "rubric-step").replace("{{step}}", "X");
        assert_holds(&world.prompt(2), &[&rubric, &file(locale, "scale-binary")], &[]);
    }
}
