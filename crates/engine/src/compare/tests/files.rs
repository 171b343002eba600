//! Exports, and reading them back.

use super::*;
use reflexion_core::experiment::view::Export;

#[test]
fn an_archive_reads_back_whole_and_each_run_is_a_record_of_its_own() {
    let (experiment, bench) = finished("easy taught broken", json!({}), json!({ "repeats": 2 }));
    let text = bench.archive(&experiment);
    assert!(reflexion_core::experiment::is_claimed_by(&text[..100]));
    let (read, entries) = archive::read(&text).unwrap();
    assert_eq!((&read.plan, read.spent.get()), (&experiment.plan, experiment.spent.get()));
    assert_eq!(*read.statuses(), *experiment.statuses());

    let record = read.plan.record(11, archive::Entry::read(&entries[&11]).unwrap().events);
    let record = Record::read(&reflexion_core::recipe::json::write(&record)).unwrap();
    assert_eq!((record.header.case, record.summary().calls), (1, 3));
}

#[test]
fn a_damaged_or_newer_archive_is_refused_with_its_cause() {
    let (experiment, bench) = finished("easy taught", json!({}), json!({}));
    let text = bench.archive(&experiment);
    for (old, new, cause) in [
        ("\"version\":1", "\"version\":2", "newer"),
        ("{\"run\":5,", "{\"run\":6,", "Run 6 is out of place"),
        ("{\"run\":5,", "{\"run\":4,", "Run 4 is out of place"),
        ("\"seq\":2,", "\"seq\":7,", "In run 0"),
        ("\"repeats\":1", "\"repeats\":0", "damaged"),
        ("\"repeats\":1", "\"repeats\":20000", "1 to 20"),
        ("\"prompt\":0", "\"prompt\":9", "arms"),
        ("\"retry\",\"feedback\"", "\"feedback\",\"retry\"", "arms"),
        ("\"seq\":2,", "\"seq\":null,", "In run 0"),
        ("\"models\":[]", "\"models\":[\"a\",\"b\"]", "arms"),
        ("\"maxCalls\":null", "\"maxCalls\":\"few\"", "maxCalls"),
        ("\"concurrency\":4", "\"concurrency\":0", "1 to 64"),
        ("\"prices\":{}", "\"prices\":{\"base\":[-1,1]}", "price"),
        ("\n]}", "", "damaged"),
    ] {
        assert!(text.contains(old), "{old}");
        let refusal = archive::read(&text.replacen(old, new, 1)).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn markup_in_a_recipe_a_case_or_a_model_stays_text_in_every_file() {
    let evil = "</style></title><script>alert(\"x\")</script>&\u{1}";
    let design = json!({ "models": [evil, "b"], "prompts": [evil] });
    let (experiment, _) = finished(evil, json!({ "title": evil, "system": evil }), design);
    for kind in [Export::Report, Export::ByTrial, Export::ByTokens] {
        let file = report::file(&experiment, &Lens::default(), kind);
        assert!(file.contains("&#60;script&#62;"));
        assert!(!file.contains("<script") && !file.contains('\u{1}'));
    }
}

#[test]
fn the_spreadsheet_has_a_row_for_each_run() {
    let (experiment, bench) =
        finished("taught =broken", json!({}), json!({ "strategies": ["reflexion"] }));
    let prices = [("base".into(), [1.0, 2.0])].into();
    let mut writer = report::spreadsheet::Writer::new(&experiment, &prices);
    bench.shelf.take().into_iter().for_each(|(run, events)| writer.add(run, events));
    let text = writer.finish();
    let lines: Vec<_> = text.split("\r\n").collect();
    assert!(
        lines[0].starts_with("\u{FEFF}case,repeat,strategy,")
            && lines[0].ends_with(",answer,\"var_q\"")
    );
    assert_eq!(
        lines[1],
        r#"1,1,reflexion,"base",1,solved,1,1,1,passed,2,3,30,0,0.000039,0,"","GOOD TRUE","taught""#
    );
    assert!(lines[2].ends_with(r#","'=broken""#) && lines[3].is_empty());
}

#[test]
fn the_forms_hold_one_case_and_give_back_all() {
    let recipe = json!({ "prompt": "{{q}}", "strategy": "retry", "cases": [{ "vars": { "q": 1 } }, { "checks": [{ "type": "llm-rubric" }] }] });
    let settings = json!({ "strategies": ["retry"] });
    let (document, cases) = setup::split(recipe.clone(), settings.as_object().unwrap().clone());
    let mut whole = recipe;
    whole["compare"] = settings;
    assert_eq!(
        (document["cases"].as_array().unwrap().len(), setup::join(&document, &cases)),
        (1, whole)
    );
    let (design, sample) =
        (setup::settings(&document).0.design, setup::read_leniently(&document).0);
    assert_eq!(setup::most_calls(&design, &sample, &cases), [3 + 6, 3 + 9]);
}
