//! The checks and the cases of a program.

use std::collections::{BTreeMap, BTreeSet};

use reflexion_core::recipe::{CheckKind, Named, Vars};
use reflexion_core::text::Message;
use serde_json::Value;

use super::pen::Pen;
use crate::checks::{self, Checks, Filled};
use crate::notes::Notes;
use crate::quoting::{Language, is_exact_in_javascript, quoted};

/// Those that the page checks, and Python's jsonschema can.
const FORMATS: &str = "date date-time duration email hostname ipv4 ipv6 iri iri-reference json-pointer \
    regex relative-json-pointer time uri uri-reference uri-template uuid";

/// The formats that the checks hold answers to.
pub fn formats(checks: &Checks) -> BTreeSet<&'static str> {
    fn collect(schema: &Value, found: &mut BTreeSet<&'static str>) {
        found.extend(FORMATS.split(' ').find(|known| schema["format"] == *known));
        let inside = schema.as_object().into_iter().flat_map(|it| it.values());
        inside.chain(schema.as_array().into_iter().flatten()).for_each(|it| collect(it, found));
    }
    let mut found = BTreeSet::new();
    let asserting = checks.all().filter(|it| it.check.kind.is_json() && it.check.assert_formats);
    asserting.filter_map(|it| it.wanted.as_ref()).for_each(|schema| collect(schema, &mut found));
    found
}

impl Pen<'_> {
    /// `checks_for`, `TESTS` and `CASES`. If the order of failures `is_told`, it is kept.
    pub fn cases(&mut self, checks: &Checks, is_told: bool, loops: bool, notes: &mut Notes) {
        let (language, mut general, mut by_case) = (self.language, Vec::new(), Vec::new());
        // An app has no labels, so a loop must not even make the checks that need them.
        let (mut hidden, mut is_held_back) = (Vec::new(), false);
        for shared in &checks.shared {
            let first = &shared.filled[0];
            match shared.formula.as_ref().filter(|_| !is_held_back || first.check.hidden) {
                Some(formula) if loops && first.check.hidden => hidden.push((first, formula)),
                Some(formula) => general.push((first, formula)),
                None => {
                    is_held_back |= is_told && !first.check.hidden;
                    by_case.push(&shared.filled);
                }
            }
        }
        for (name, all) in [("checks_for", general), ("hidden_checks_for", hidden)] {
            let mut items = Vec::new();
            for (first, formula) in all {
                let value = self.formula(formula, 3);
                items.push(self.check(first, value, Some(2)));
            }
            self.define(name, &[format!("return {}", language.lines(["[", "]"], items, 1))]);
        }

        let mut cases = Vec::new();
        for (at, case) in self.recipe.cases.iter().enumerate() {
            let mut own = Vec::new();
            for filled in by_case.iter().map(|all| &all[at]).chain(&checks.own[at]) {
                if loops && !filled.check.hidden {
                    notes.name(Message::new("get-code.by-case"), &filled.name());
                }
                let value = language.value(filled.wanted.as_ref().unwrap_or(&Value::Null), None);
                own.push(self.check(filled, value, None));
            }
            let mut entries = vec![("vars", self.vars(&case.vars))];
            entries.extend((!own.is_empty()).then(|| ("checks", language.list(own, None))));
            cases.push(language.map(entries, None));
        }
        self.set("CASES", &language.lines(["[", "]"], cases, 0));

        let kind =
            |it: &Filled| if it.wanted.is_some() { it.check.kind } else { CheckKind::Unsupported };
        let tests =
            BTreeMap::from_iter(checks.all().map(kind).map(|it| (it.name(), checks::test(it))));
        let tests = tests.into_iter().map(|(kind, test)| (kind, self.name(test))).collect();
        self.set("TESTS", &language.map(tests, Some(0)));
    }

    fn vars(&self, vars: &Vars) -> String {
        let value = |value: &Value| match self.language {
            Language::TypeScript if value.is_number() && !is_exact_in_javascript(value) => {
                quoted(&value.to_string())
            }
            language => language.value(value, None),
        };
        self.language.map(vars.iter().map(|(name, it)| (name.as_str(), value(it))).collect(), None)
    }

    /// `value` is the code for what it wants.
    fn check(&mut self, filled: &Filled, value: String, depth: Option<usize>) -> String {
        let (language, check) = (self.language, &filled.check);
        let (kind, value) = match &filled.wanted {
            None => (CheckKind::Unsupported.name().to_owned(), Some(quoted(&filled.name()))),
            Some(wanted) => (check.type_name(), (!wanted.is_null()).then_some(value)),
        };
        let threshold = match check.kind {
            CheckKind::LlmRubric => Some(check.pass_mark()),
            _ => check.threshold,
        };
        let flag = |is_set: bool| language.value(&is_set.into(), None);
        let options = [
            ("threshold", threshold.map(|it| it.to_string())),
            ("weight", (check.weight != 1.0).then(|| check.weight.to_string())),
            ("hidden", check.hidden.then(|| flag(true))),
            ("reveal", (!check.reveal).then(|| flag(false))),
        ];
        let options = options.into_iter().filter_map(|(name, value)| Some((name, value?)));
        if language == Language::TypeScript {
            let first = [("type", quoted(&kind))].into_iter().chain(value.map(|it| ("value", it)));
            return language.map(first.chain(options).collect(), depth);
        }
        let options = options.map(|(name, value)| format!("{name}={value}"));
        let given = [quoted(&kind)].into_iter().chain(value).chain(options).collect();
        self.name("Check") + &language.enclosed(["(", ")"], given, depth)
    }
}
