//! A recipe's checks in the one plain form that the programs and promptfoo's scripts take.

mod general;
mod pattern;

use reflexion_checks::{judge, portable_schema, wants_markers};
use reflexion_core::recipe::{
    self, Check, CheckKind, Key, Recipe, Rubric, Rule, Scale, Takes, Vars, json, prompts,
    split_list, template,
};
use reflexion_core::text::{Locale, Message};
use reflexion_engine::openai;
use serde_json::{Value, json};

use crate::notes::Notes;
use crate::quoting::Language;
pub use general::Formula;

/// A check with a case's variables in it.
#[derive(Clone, PartialEq)]
pub struct Filled {
    pub check: Check,
    /// Its value as the code takes it, or `None` if the code cannot give its verdict.
    pub wanted: Option<Value>,
}

impl Filled {
    pub fn name(&self) -> String {
        let kind = self.check.type_name();
        self.check.name.as_ref().map_or(kind.clone(), |name| format!("{name} ({kind})"))
    }
}

/// One of the recipe's own checks.
pub struct Shared {
    /// One for each case.
    pub filled: Vec<Filled>,
    /// What gives each of their values from the case's variables, if one thing does.
    pub formula: Option<Formula>,
}

pub struct Checks {
    pub shared: Vec<Shared>,
    /// Those of each case.
    pub own: Vec<Vec<Filled>>,
}

impl Checks {
    /// Refuses a check that the page would not run either. `scripts` are the languages that can be run.
    pub fn of(
        recipe: &Recipe,
        language: Language,
        scripts: &[recipe::Language],
    ) -> Result<Self, Message> {
        let fill = |written: &Check, vars: &Vars| {
            let check = written.filled(vars).in_language(recipe.language);
            let is_linted = check.kind != CheckKind::Unsupported && check.kind.language().is_none();
            if let Some(cause) = is_linted.then(|| reflexion_checks::lint(&check)).flatten() {
                let name = check.name.clone().unwrap_or_else(|| check.type_name());
                return Err(Message::new("run.check-error")
                    .with("check", name)
                    .with_message("cause", cause));
            }
            // Outside the sandbox, a case's text must not become part of a script.
            let runs = |it| scripts.contains(&it) && !general::has_variables(&written.value);
            let wanted =
                check.kind.language().is_none_or(runs).then(|| wanted(&check, recipe, language));
            Ok(Filled { wanted: wanted.flatten(), check })
        };
        let mut shared = Vec::new();
        for written in &recipe.checks {
            let filled = recipe.cases.iter().map(|case| fill(written, &case.vars));
            let filled = filled.collect::<Result<Vec<_>, _>>()?;
            shared.push(Shared { formula: Formula::of(written, &filled, recipe), filled });
        }
        // The page adds these to the written ones.
        let own_tests = Check {
            name: Some("self_tests".into()),
            ..Check::new(CheckKind::Unsupported, Value::Null)
        };
        let cites = recipe.actor == recipe::Actor::Researcher
            && recipe.checks.iter().all(|it| it.kind != CheckKind::Citations);
        let citations = cites.then(|| Check::new(CheckKind::Citations, Value::Null));
        for check in recipe.self_tests.map(|_| own_tests).into_iter().chain(citations) {
            let filled = vec![Filled { check, wanted: None }; recipe.cases.len()];
            shared.push(Shared { filled, formula: Some(Formula::Fixed(Value::Null)) });
        }
        let own = recipe
            .cases
            .iter()
            .map(|case| case.checks.iter().map(|it| fill(it, &case.vars)).collect());
        Ok(Self { shared, own: own.collect::<Result<_, Message>>()? })
    }

    pub fn all(&self) -> impl Iterator<Item = &Filled> {
        self.shared.iter().flat_map(|shared| &shared.filled).chain(self.own.iter().flatten())
    }
}

/// Whether the code reads fewer forms than the page, and fails the rest. Under `not-` that would be a pass.
fn is_stricter(kind: CheckKind) -> bool {
    matches!(kind, CheckKind::ExactMatch | CheckKind::FinalNumber | CheckKind::NoRepeats)
}

/// Says how the verdict of `filled` can differ in our own code.
pub fn note(filled: &Filled, notes: &mut Notes) {
    let note = match (filled.check.kind, &filled.wanted) {
        (_, None) => Message::new("get-code.check-left"),
        (kind, _) if is_stricter(kind) => Message::new("get-code.check-stricter"),
        (CheckKind::ContainsJson | CheckKind::JsonFields, _) => Message::new("get-code.check-json"),
        (CheckKind::LlmRubric, _) => Message::new("get-code.check-judge"),
        (kind, _) if kind.language().is_some() => Message::new("get-code.check-script"),
        _ => return,
    };
    notes.name(note, &filled.name());
}

fn wanted(check: &Check, recipe: &Recipe, language: Language) -> Option<Value> {
    let is_dutch = recipe.language == Locale::Dutch;
    let is_apart =
        check.kind.has(Key::Language) && (check.language == Some(Locale::Dutch)) != is_dutch;
    if is_apart || wants_markers(check) || check.negated && is_stricter(check.kind) {
        return None;
    }
    let text = |value: &Value| match value {
        Value::Number(_) if is_dutch && check.kind.has(Key::Language) => {
            value.to_string().replace('.', ",")
        }
        _ => template::as_text(value).into_owned(),
    };
    Some(match (check.rule().ok()?, check.kind.takes()) {
        (Rule::Json { schema: None, .. }, _) => Value::Null,
        (Rule::Json { schema: Some(schema), .. }, _) => {
            let mut schema = portable_schema(&schema).ok()?.0;
            // Ajv has a class for each draft, and the newest reads nearly all of the others.
            if let Some(rules) = schema.as_object_mut().filter(|_| language == Language::TypeScript)
            {
                rules.shift_remove("$schema");
            }
            schema
        }
        (Rule::EqualsJson(value), _) => value,
        (Rule::Fields(labels), _) => labels.into(),
        (Rule::Judge(rubric), _) if !check.grounded && !recipe.is_for_person(check) => {
            sitting(&rubric, check.scale, recipe)
        }
        (Rule::Script(_, source), _) if !check.negated && check.setup.is_none() => source.into(),
        (Rule::Text, _) if check.kind == CheckKind::Unsupported => return None,
        (Rule::Text, _) if check.kind == CheckKind::ExactMatch => match &check.value {
            Value::Array(all) => all.iter().map(text).collect(),
            one => json!([text(one)]),
        },
        (Rule::Text, Takes::Nothing) => Value::Null,
        (Rule::Text, Takes::List) => items(&check.value).into(),
        (Rule::Text, Takes::Bounds) => {
            let end = |key: &str| {
                let given = if check.value.is_object() { &check.value[key] } else { &check.value };
                let count = given.as_f64().or_else(|| json::number(given.as_str()?))?;
                Some((key.to_owned(), Value::from(count as u64)))
            };
            Value::Object(["min", "max"].into_iter().filter_map(end).collect())
        }
        (Rule::Text, Takes::Pattern) => {
            let written = text(&check.value);
            match pattern::translated(&written, language)? {
                pattern if pattern == written => json!({ "pattern": pattern }),
                pattern => json!({ "pattern": pattern, "written": written }),
            }
        }
        (Rule::Text, _) => text(&check.value).into(),
        _ => return None,
    })
}

/// As the `contains` family reads a list.
fn items(value: &Value) -> Vec<String> {
    match value {
        Value::Array(all) => {
            let flat = all
                .iter()
                .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
            flat.map(|item| template::as_text(item).into_owned()).collect()
        }
        one => {
            let text = template::as_text(one);
            json::parse(&text)
                .ok()
                .filter(Value::is_array)
                .map_or_else(|| split_list(&text), |it| items(&it))
        }
    }
}

/// The parts of the judge's prompt, and what its reply is held to.
fn sitting(rubric: &Rubric, scale: Scale, recipe: &Recipe) -> Value {
    let (mut sitting, format) = match rubric {
        Rubric::Text(text) => (json!({ "rubric": text }), prompts::ONE_SCORE),
        Rubric::Criteria(all) => {
            let lines = Vec::from_iter(all.iter().map(|criterion| format!("- {criterion}")));
            let weights = all.iter().map(|it| (it.name.clone(), Value::from(it.weight)));
            let weights = Value::Object(weights.collect());
            (json!({ "rubric": lines.join("\n"), "criteria": weights }), prompts::CRITERIA)
        }
    };
    let scores = if scale == Scale::Binary { prompts::BINARY } else { prompts::CONTINUOUS };
    let [format, scores] = [format, scores].map(|file| file.said_in(recipe.language));
    sitting["format"] = template::fill(format, &|_| Some(scores.into())).into();
    if scale == Scale::Binary {
        sitting["binary"] = true.into();
    }
    if recipe.structured_output && !recipe.roles.judge.params.contains_key("response_format") {
        let format = openai::response_format(&judge::schema(rubric, scale));
        sitting["request"] = json!({ "response_format": format });
    }
    sitting
}

/// The function of the programs that gives the verdict of a check that is carried over.
pub fn test(kind: CheckKind) -> &'static str {
    use CheckKind::*;
    match kind {
        IsJson => "check_is_json",
        ContainsJson => "check_has_json",
        JsonFields => "check_fields",
        Equals => "check_equals",
        Contains | IContains | ContainsAll | ContainsAny | IContainsAll | IContainsAny => {
            "check_contains"
        }
        StartsWith => "check_start",
        Regex => "check_pattern",
        Levenshtein => "check_distance",
        WordCount => "check_words",
        CharCount => "check_characters",
        NoRepeats => "check_repeats",
        ExactMatch => "check_short_answer",
        FinalNumber => "check_number",
        Python | JavaScript => "check_script",
        LlmRubric => "check_rubric",
        _ => "not_carried_over",
    }
}

/// The `if:` flags of the programs that the checks decide.
pub fn flags(recipe: &Recipe, checks: &Checks) -> Vec<(&'static str, bool)> {
    let has = |is: &dyn Fn(&Check, &Value) -> bool| {
        checks.all().any(|it| it.wanted.as_ref().is_some_and(|wanted| is(&it.check, wanted)))
    };
    let has_edge = |pattern: &str| pattern.contains(r"\b") || pattern.contains(r"\B");
    vec![
        ("dutch", recipe.language == Locale::Dutch),
        (
            "equals-json",
            has(&|check, wanted| check.kind == CheckKind::Equals && !wanted.is_string()),
        ),
        ("word-edges", has(&|_, wanted| wanted["pattern"].as_str().is_some_and(has_edge))),
        ("withholds", has(&|check, _| !check.reveal)),
    ]
}
