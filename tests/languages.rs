//! Every language has the strings that English has, with the same places to fill.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fancy_regex::Regex;
use reflexion::text::{Locale, stays_english};

type Strings = BTreeMap<String, String>;

const TRANSLATED: [Locale; 3] = [Locale::Korean, Locale::Japanese, Locale::Dutch];

/// What the engine reads in a reply, or a model must write to be understood.
const KEYWORDS: [&str; 8] = [
    r"Thought:|Observation:|Final answer:",
    r"(?m)^Action:.*$",
    r"(?m)^Observation: [^.]*",
    r"(?:Search|Lookup|Finish)\[",
    r"(?m)^(?:[a-z ]+(?:PLACE|THING)[A-Za-z ]*|use lamp)$",
    r#""[a-z_]+":"#,
    r"`[^`]+`",
    r"\[\d\]",
];

/// Each file's text by its name.
fn files(folder: &str) -> Strings {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let name = |path: &std::path::Path| path.file_name().unwrap().to_string_lossy().into_owned();
    paths.map(|path| (name(&path), fs::read_to_string(&path).unwrap())).collect()
}

fn strings(path: &str) -> Strings {
    let json = fs::read_to_string(path).unwrap_or_else(|_| "{}".into());
    serde_json::from_str(&json).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

fn all(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    pattern.find_iter(text).map(|found| found.unwrap().as_str().to_owned()).collect()
}

fn places(text: &str) -> BTreeSet<String> {
    all(r"\{\{ *[\w-]+ *\}\}|\{[\w-]+\}", text).into_iter().collect()
}

/// What is wrong with `own` as a translation of `english`.
fn faults(locale: Locale, english: &Strings, own: &Strings) -> Vec<String> {
    let surplus = own.keys().filter(|key| !english.contains_key(*key));
    let mut faults: Vec<_> = surplus.map(|key| format!("{key} is surplus")).collect();
    for (key, source) in english {
        let plural = key.strip_suffix(".one").and_then(|stem| english.get(&format!("{stem}.other")));
        let fault = match own.get(key) {
            None if plural.is_some() && locale != Locale::Dutch => continue,
            None => "is missing".to_owned(),
            Some(text) if text.trim().is_empty() && !source.trim().is_empty() => "is empty".into(),
            // Where English spells out "one", another language may want the count.
            Some(text) if plural.is_some_and(|plural| places(plural) == places(text)) => continue,
            Some(text) if places(text) == places(source) => continue,
            Some(text) => format!("has {:?}, not {:?}", places(text), places(source)),
        };
        faults.push(format!("{key} {fault}"));
    }
    faults
}

fn prompt_faults(english: &str, own: &str) -> Vec<String> {
    // The engine leaves out, moves and gives a speaker to whole paragraphs.
    let shape = |text: &str| -> Vec<_> {
        let of = |it: &str| (places(it), it.ends_with("}}"), it.starts_with("Thought:"));
        text.trim_end().split("\n\n").map(of).collect()
    };
    let reshaped = (shape(english) != shape(own)).then(|| "has other paragraphs".to_owned());
    let lost = KEYWORDS.iter().flat_map(|pattern| {
        let mut kept = all(pattern, own);
        let is_lost = move |word: &String| {
            kept.iter().position(|one| one == word).map(|at| kept.remove(at)).is_none()
        };
        all(pattern, english).into_iter().filter(is_lost)
    });
    lost.map(|word| format!("lost {word}")).chain(reshaped).collect()
}

fn assert_none(faults_of: impl Fn(Locale) -> Vec<String>) {
    let of = |locale: Locale| {
        faults_of(locale).into_iter().map(move |fault| format!("{}: {fault}", locale.tag()))
    };
    let faults: Vec<_> = TRANSLATED.into_iter().flat_map(of).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
#[ignore = "the catalogue is not translated yet"]
fn every_catalogue_is_whole() {
    assert_none(|locale| {
        let folder = format!("locales/{}", locale.tag());
        let names: BTreeSet<_> = files("locales/en").into_keys().chain(files(&folder).into_keys()).collect();
        let of_file = |name: String| {
            let mut english = strings(&format!("locales/en/{name}"));
            let mut own = strings(&format!("{folder}/{name}"));
            own.retain(|code, text| !stays_english(code) || english.get(code) != Some(text));
            english.retain(|code, _| !stays_english(code));
            faults(locale, &english, &own).into_iter().map(move |fault| format!("{name}: {fault}"))
        };
        names.into_iter().flat_map(of_file).collect()
    });
}

#[test]
fn every_course_is_whole() {
    let chapters = |locale: Locale| strings(&format!("public/learn/{}.json", locale.tag()));
    assert!(!chapters(Locale::English).is_empty());
    assert_none(|locale| faults(locale, &chapters(Locale::English), &chapters(locale)));
}

#[test]
fn every_prompt_is_translated_and_keeps_its_keywords() {
    let english = files("prompts/en");
    assert!(english.len() > 20);
    assert_none(|locale| {
        let own = files(&format!("prompts/{}", locale.tag()));
        let mut found = faults(locale, &english, &own);
        for (name, source) in &english {
            let Some(text) = own.get(name) else { continue };
            found.extend(prompt_faults(source, text).iter().map(|fault| format!("{name} {fault}")));
            found.extend((text == source).then(|| format!("{name} is still English")));
        }
        found
    });
}

#[test]
fn each_kind_of_fault_is_found() {
    let of = |entries: &[(&str, &str)]| -> Strings {
        entries.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect()
    };
    let english = of(&[("a", "{n}"), ("b", "b"), ("c.one", "one"), ("c.other", "{count}")]);
    let own = of(&[("a", "{{n}}"), ("c.other", "{count}"), ("d", "d")]);
    let expected = ["d is surplus", r#"a has {"{{n}}"}, not {"{n}"}"#, "b is missing"];
    assert_eq!(faults(Locale::Korean, &english, &own), expected);
    assert_eq!(faults(Locale::Dutch, &english, &own)[3..], ["c.one is missing"]);

    for (english, own, fault) in [
        ("Write \"Final answer:\"", "Schrijf \"Antwoord:\"", "lost Final answer:"),
        ("Action: go to box", "Action: ga naar doos", "lost Action: go to box"),
        ("open PLACE", "open PLEK", "lost open PLACE"),
        ("Search[words]", "Zoek[woorden]", "lost Search["),
        (r#"{"reason": 1}"#, r#"{"reden": 1}"#, r#"lost "reason":"#),
        ("Task:\n{{task}}", "{{task}} is de taak", "has other paragraphs"),
    ] {
        assert_eq!(prompt_faults(english, own), [fault]);
    }
}
