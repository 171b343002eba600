//! The catalogue has a text for each message code in the source, which the compiler cannot see.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fancy_regex::Regex;
use reflexion_core::experiment::{Ablation, view};
use reflexion_core::recipe::{
    Actor, CheckKind, ChoreKind, Language, MemoryKind, Named, Scale, Strategy,
};
use reflexion_core::record::{Edit, FailureClass, Next, PitfallKind, Role, Speaker, StopReason};
use reflexion_core::text;

/// Each Rust file's code, without tests.
fn sources(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_test = |path: &Path| path.file_stem().unwrap().to_string_lossy().ends_with("tests");
    let read = |path: &Path| {
        let code = fs::read_to_string(path).unwrap();
        vec![code.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()]
    };
    entries
        .filter(|path| !is_test(path) && path.extension().is_none_or(|ending| ending == "rs"))
        .flat_map(|p| if p.is_dir() { sources(&p) } else { read(&p) })
        .collect()
}

fn captures(pattern: &str, code: &str) -> Vec<String> {
    Regex::new(pattern)
        .unwrap()
        .captures_iter(code)
        .map(|found| found.unwrap()[1].to_owned())
        .collect()
}

#[test]
fn the_catalogue_has_every_code_in_the_source() {
    let mut codes = BTreeSet::new();
    for code in ["../../src", "../../crates"].into_iter().flat_map(|top| sources(Path::new(top))) {
        codes.extend(captures(r#"\b(?:Message::new|t|t_count|about|fact|since|numbered)\(\s*"([a-z-]+\.[a-z0-9.-]+)""#, &code));
    }
    assert!(codes.len() > 300, "only {} codes were found", codes.len());

    fn named<T: Named>(prefixes: &[&str]) -> Vec<String> {
        prefixes
            .iter()
            .flat_map(|prefix| T::ALL.iter().map(move |each| format!("{prefix}.{}", each.name())))
            .collect()
    }
    codes.extend(named::<CheckKind>(&["kind", "kind-not", "kind-hint"]));
    codes.extend(named::<Strategy>(&["strategy", "strategy-hint", "upcoming", "diagram-again"]));
    codes.extend(named::<Actor>(&["actor-kind"]));
    codes.extend(named::<ChoreKind>(&["chore", "room-goal"]));
    codes.extend(FailureClass::ALL.iter().map(|class| class.code()));
    codes.extend(named::<MemoryKind>(&["memory-kind"]));
    codes.extend(named::<reflexion_core::improve::Stop>(&["improve.stop"]));
    codes.extend(named::<StopReason>(&["stop"]));
    codes.extend(named::<PitfallKind>(&["pitfall", "pitfall-remedy"]));
    codes.extend(named::<Role>(&["prompt-title"]));
    codes.extend(named::<Role>(&["turn"]));
    codes.extend(named::<Edit>(&["fork-open", "fork-title", "fork-label", "fork-branch"]));
    codes.extend(named::<Next>(&["advice", "story-advice"]));
    codes.extend(named::<Language>(&["language", "code-example.tests", "code-example.script"]));
    codes.extend(named::<Strategy>(&["strategy-inline"]));
    codes.extend(named::<Ablation>(&[
        "ablation",
        "ablation-title",
        "ablation-column",
        "ablation-source",
    ]));
    codes.extend(named::<reflexion_engine::compare::failures::Kind>(&["failure-kind"]));
    codes.extend(named::<view::Mark>(&["mark"]));
    codes.extend(named::<view::Filter>(&["filter"]));
    codes.extend(named::<view::Export>(&["export"]));
    codes.extend(named::<reflexion_core::recipe::exercise::Lock>(&["lock"]));
    codes.extend(named::<reflexion_workbench::share::Standing>(&["standing", "standing-hint"]));
    codes.extend(named::<reflexion_core::cases::Doubt>(&["doubt"]));
    codes.extend(named::<Scale>(&["scale"]));
    codes.extend(named::<reflexion_workbench::playback::StepKind>(&["story-turn"]));
    codes.extend(named::<reflexion_workbench::playback::PieceKind>(&["part"]));
    codes.extend(named::<Speaker>(&["speaker"]));
    codes.extend(named::<reflexion_core::recipe::schema_fields::FieldType>(&["field-type"]));
    codes.extend(named::<reflexion_workbench::paper::Fate>(&["paper-fate"]));
    codes.retain(|code| !text::has_code(code));
    assert_eq!(codes, BTreeSet::new());
}

#[test]
fn no_code_is_in_two_catalogue_files() {
    let files = fs::read_dir("../../public/locales/en")
        .unwrap()
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let entries: usize = files.map(|file| captures(r#"(?m)^  "([^"]+)":"#, &file).len()).sum();
    assert_eq!(entries, text::english().len());
}

#[test]
fn every_file_of_the_catalogue_is_compiled_in() {
    let source = fs::read_to_string("../../crates/browser/src/catalogue.rs").unwrap();
    let list = &captures(r"install_english!\(\$folder:\s*\$\(\$part\)\+([^)]*)\)", &source)[0];
    let listed = captures(r#""([^"]+)""#, list).into_iter().map(|name| name + ".json");
    let files = fs::read_dir("../../public/locales/en").unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let files: BTreeSet<_> = files.filter(|name| !name.starts_with('.')).collect();
    assert_eq!(BTreeSet::from_iter(listed), files);
}
