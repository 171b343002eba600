//! `citations`: the text cites numbered references, and each of those was really retrieved.

mod titles;

use std::collections::BTreeSet;

use reflexion_core::matching::report::{capped, marked, quote};
use reflexion_core::record::{Finding, Passage, Verdict};
use reflexion_core::text::Message;
use reflexion_core::text::references::{self, Parts, Reference};
use titles::Shelf;

/// Outside a run that has sources, `titles` stand for what was retrieved.
pub(crate) fn sound(answer: &str, titles: &[String], negated: bool) -> Vec<Finding> {
    let mut shelf = Shelf::default();
    titles.iter().for_each(|title| shelf.add(title, ""));
    findings(answer, &shelf, &[], negated)
}

/// In a run that has sources. If any titles are `allowed`, a reference must also be one of those.
pub fn of_retrieved(answer: &str, found: &[Passage], allowed: &[String], negated: bool) -> Verdict {
    let mut shelf = Shelf::default();
    found.iter().for_each(|passage| shelf.add(&passage.title, &passage.text));
    Verdict::of(findings(answer, &shelf, allowed, negated))
}

fn findings(answer: &str, retrieved: &Shelf, allowed: &[String], negated: bool) -> Vec<Finding> {
    let Parts { cited, references } = references::split(answer);
    let mut problems = Vec::new();
    if cited.is_empty() {
        problems.push((Message::new("citations.none"), None, 0..0));
    }
    let listed: BTreeSet<_> = references.iter().map(|reference| reference.number).collect();
    for (number, span) in cited.into_iter().filter(|(number, _)| !listed.contains(number)) {
        problems.push((Message::new("citations.unlisted"), Some(number), span));
    }
    let allowed: BTreeSet<_> = allowed.iter().map(|title| titles::key(title)).collect();
    for Reference { number, text, span } in references {
        let message = match retrieved.find(text) {
            Some(title) if allowed.is_empty() || allowed.contains(title) => continue,
            Some(_) => Message::new("citations.not-allowed"),
            None => Message::new("citations.invented"),
        };
        problems.push((message.with("title", quote(text)), Some(number), span));
    }
    if negated {
        return Vec::from_iter(
            problems.is_empty().then(|| Finding::new(Message::new("citations.sound"))),
        );
    }
    capped(problems.into_iter().map(|(message, number, span)| match number {
        Some(number) => marked(message.with("n", number), span).about(format!("[{number}]")),
        None => marked(message, span),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(text: &str, references: &[&str]) -> String {
        let references: Vec<_> = references.iter().map(|title| title.to_string()).collect();
        let retrieved =
            ["The Salt Orchard", "Ambrel", "등대", "brandt", "Q3 report", "C#"].map(String::from);
        let found = sound(&references::with_references(text, &references), &retrieved, false);
        let codes = found.iter().map(|one| one.message.code.trim_start_matches("citations."));
        codes.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_marker_needs_a_reference_that_was_retrieved() {
        let cases: [(&str, &[&str], &str); 14] = [
            ("a [1]. b [2][3].", &["salt orchard", "**AMBREL**", "등대"], ""),
            ("a [1, 2] [1–2]", &["Ambrel: a market town", "\"Ambrel\" (article)"], ""),
            ("a [2]", &["[2] Ambrel"], ""),
            ("a [1] [2] [3]", &["1. Ambrel", "2) Ambrel", "Ambrel [3]"], ""),
            ("a [1]\n\nSources:\n- [1]: Ambrel\n", &[], ""),
            ("a [sic] [1704]", &["Ambrel"], "none"),
            ("a [1]", &[], "unlisted"),
            ("a [1-3]", &["Ambrel"], "unlisted unlisted"),
            ("a [1]", &["A History of Ambrel"], "invented"),
            ("a [1]", &["Ambrel", "https://a.test/Ambrel"], "invented"),
            ("a [1]", &["Ambrel: Ambrel is a market town."], ""),
            (
                "a [1] [2]",
                &["Ambrel: A History, by Smith", "Ambrel (1999 film)"],
                "invented invented",
            ),
            ("a [1]", &[" "], "invented"),
            ("", &[], "none"),
        ];
        for (text, references, expected) in cases {
            assert_eq!(problems(text, references), expected, "{text} {references:?}");
        }
    }

    #[test]
    fn a_reference_is_read_as_models_write_it() {
        for reference in [
            "brandt: She was born in Rome",
            "brandt: She was born in...",
            "brandt — Born in Rome, she painted",
            "Q3 report.txt",
            "`Q3_report.md`",
            "Q3 report.txt: Sales rose",
            "Q3 report, p. 3",
            "Source: Ambrel",
            "Ambrel - Wikipedia",
            "“Ambrel.” (n.d.). Wikipedia",
            "[Ambrel](https://a.test)",
            "https://ko.wikipedia.org/wiki/%EB%93%B1%EB%8C%80",
            "등대: 1612년에 세워졌다",
            "c#",
            "\u{1103}\u{1173}\u{11BC}\u{1103}\u{1162}",
        ] {
            assert_eq!(problems("a [1]", &[reference]), "", "{reference}");
        }
        for reference in [
            "Q4 report.txt",
            "Q3 report text",
            "Brandt, I. (1999). A life of painting.",
            "Ambrel: The Untold Story.",
            "Ambrel (film)",
            "Ambrel, Ohio",
            "[Atlas](https://a.test/Ambrel)",
            "C++",
        ] {
            assert_eq!(problems("a [1]", &[reference]), "invented", "{reference}");
        }
    }

    #[test]
    fn the_list_is_found_in_any_layout() {
        for (answer, expected) in [
            ("a [1]\n\n**References:**\n1. Ambrel\n", ""),
            ("a [1]\n\n1. Ambrel", ""),
            ("1. a [1]\n2. b\n\n## Sources\n- **[1]** Ambrel", ""),
            ("a [1]\n[1] Ambrel\n\nHope this helps!", ""),
            ("a [1][2]. References: [1] Ambrel; [2] brandt", ""),
            ("a. Source: [1]\n[1] Ambrel", ""),
            ("a[^1]\n\n[^1]: Ambrel", ""),
            ("a【1】\n出典：\n【1】Ambrel", ""),
            ("a [Source 1]\n[Source 1] Ambrel", ""),
            ("1. Boil it.\n2. Serve it.", "none"),
            ("a [1]\n[1] Ambrel [2] Atlas", "invented"),
            ("a [1]\n[1] Atlas\n\nReferences:\n[1] Ambrel", "invented"),
            ("a [1]\n[1] Ambrel\nAnd b [2].", "unlisted"),
            ("a\nReferences:\n[1] Ambrel", "none"),
        ] {
            assert_eq!(problems(answer, &[]), expected, "{answer}");
        }
    }

    #[test]
    fn an_invented_reference_is_marked_with_its_number() {
        let answer = "a [1]\nSources: [1] Atlas [2] Oak Barges\n [3] Tides \n";
        let found = sound(answer, &[], false);
        let marked: Vec<_> = found.iter().map(|one| &answer[one.span.unwrap().range()]).collect();
        assert_eq!(marked, ["[1] Atlas", "[2] Oak Barges", "[3] Tides"]);
    }

    proptest::proptest! {
        #[test]
        fn any_answer_is_marked_within_itself(answer in r"(\[1\]|【2】|1\. |Source: |[\[\]19,–:\n é-]|\PC){0,40}") {
            let found = sound(&answer, &[], false);
            assert!(!found.is_empty());
            for span in found.iter().filter_map(|one| one.span.as_ref()) {
                assert!(answer.get(span.start..span.end).is_some());
            }
        }
    }
}
