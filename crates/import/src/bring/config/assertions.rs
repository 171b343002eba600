//! Assertions as checks. One that cannot run here becomes an `unsupported` check, and never nothing.

use reflexion_core::code::promptfoo;
use reflexion_core::recipe::{CheckKind, Key, Named, Takes, Vars, json, template};
use reflexion_core::text::Message;
use serde_json::{Value, json};

use super::refs::{self, Found};
use super::scripts::{self, Transforms};
use super::suite::number;
use crate::bring::spot::Spot;
use crate::bring::{Reader, ends_in, rewrite, size, templates};

const KEYS: &str = "type value threshold weight metric transform rubricPrompt assert";
/// Of sets within sets.
const MAX_NESTING: usize = 8;
/// promptfoo's, where an assertion gives none.
const EDITS: f64 = 5.0;
const G_EVAL_MARK: f64 = 0.7;
const FACTUALITY: &str = "The answer does not contradict this reference. It may say less than the \
    reference, or more.\nReference: ";

#[derive(Clone, PartialEq)]
pub struct Made {
    pub check: Value,
    /// Its score may lie between 0 and 1.
    is_graded: bool,
}

/// What decides the meaning of a case's assertions, besides its variables.
#[derive(Clone, PartialEq)]
pub struct Setting {
    pub transforms: Transforms,
    /// The test's option that tells a judge something else than its rubric.
    pub judging: Option<&'static str>,
}

pub struct Maker<'a, 'f> {
    pub setting: &'a Setting,
    pub vars: &'a Vars,
    /// Some check has the value of a variable written into it, and so is this case's alone.
    pub used_vars: bool,
    pub reader: &'a mut Reader<'f>,
}

pub fn unsupported(name: &str, reader: &mut Reader) -> Made {
    reader.notes.name(Message::new("bring.unsupported"), name);
    let check = json!({ "type": CheckKind::Unsupported.name(), "name": name });
    Made { check, is_graded: false }
}

/// How a `threshold` on the weighted mean of `checks` can be had where each check must pass.
pub enum Mean {
    /// No check can fail without the mean falling short.
    AllPass,
    /// The same, once each graded check has this threshold.
    EachReaches,
    Neither,
}

impl Mean {
    pub fn of<'a>(checks: impl Iterator<Item = &'a Made>, threshold: f64) -> Self {
        let checks: Vec<_> = checks.collect();
        let weights = || checks.iter().map(|made| made.weight());
        let (total, least) = (weights().sum::<f64>(), weights().fold(f64::INFINITY, f64::min));
        let is_negated =
            |made: &&Made| made.check["type"].as_str().is_some_and(|it| it.starts_with("not-"));
        let mut graded = checks.iter().copied().filter(|made| made.is_graded).peekable();
        match graded.peek().is_some() {
            _ if checks.is_empty() || threshold <= 0.0 || threshold > 1.0 => Self::Neither,
            false if (total - least) / total < threshold => Self::AllPass,
            true if (checks.len() == 1 || threshold == 1.0)
                && !graded.any(|it| is_negated(&it)) =>
            {
                Self::EachReaches
            }
            _ => Self::Neither,
        }
    }
}

impl Made {
    fn weight(&self) -> f64 {
        self.check["weight"].as_f64().unwrap_or(1.0)
    }

    pub fn reach(&mut self, threshold: f64) {
        if let Some(check) = self.check.as_object_mut().filter(|_| self.is_graded) {
            check.shift_remove("scale");
            check.insert("threshold".into(), threshold.into());
        }
    }
}

impl Maker<'_, '_> {
    pub fn all(&mut self, asserts: &[Found<Spot>], nesting: usize) -> Result<Vec<Made>, Message> {
        let mut made = Vec::new();
        for found in asserts {
            match found {
                Ok(spot) => made.append(&mut self.one(spot, nesting)?),
                Err(path) => made.push(unsupported(path, self.reader)),
            }
        }
        Ok(made)
    }

    fn one(&mut self, spot: &Spot, nesting: usize) -> Result<Vec<Made>, Message> {
        let Some(written) = spot.value()["type"].as_str().map(str::trim) else {
            return Err(spot.refuse(Message::new("bring.want-assertion")));
        };
        let is_implied =
            |(kind, value): &(&str, &str)| written == *kind && spot.value()["value"] == *value;
        if promptfoo::WHOLE_REPLY.iter().any(is_implied) && spot.value()["transform"].is_null() {
            return Ok(Vec::new());
        } else if let Some(check) = self.exported(spot)? {
            return Ok(vec![Made { check, is_graded: false }]);
        }
        for (key, value) in spot.entries() {
            if KEYS.split(' ').all(|known| known != key) {
                self.reader.secrets.learn(&key, value.value());
                self.reader.notes.left(&format!("assert.{key}"));
            }
        }
        let given =
            |key: &str| (!spot.value()[key].is_null()).then(|| number(&spot.key(key))).transpose();
        let (weight, threshold) = (given("weight")?, given("threshold")?);
        if written == "assert-set" {
            return self.set(spot, weight.unwrap_or(1.0), threshold, nesting);
        } else if weight == Some(0.0) {
            self.reader.notes.name(Message::new("bring.weightless"), written);
            return Ok(Vec::new());
        }

        let mut made = match self.check(spot, written, threshold)? {
            Ok(made) => made,
            Err(name) => {
                let mut made = unsupported(&name, self.reader);
                let value = spot.value()["value"].as_str();
                if let Some(text) = value.filter(|it| !it.contains("://") && written != "webhook") {
                    self.reader.spend(text.len())?;
                    made.check["value"] = template::literal(text).into();
                }
                return Ok(vec![made]);
            }
        };
        if let Some(metric) = spot.value()["metric"].as_str() {
            made.check["name"] = metric.into();
        }
        if let Some(weight) = weight {
            made.check["weight"] = weight.into();
        }
        Ok(vec![made])
    }

    /// The check that Get code wrote as this script, if it did.
    fn exported(&mut self, spot: &Spot) -> Result<Option<Value>, Message> {
        let config = &spot.value()["config"];
        let is_plain = spot.value()["type"] == "javascript"
            && ["transform", "threshold"].iter().all(|key| spot.value()[*key].is_null())
            && self.setting.transforms.steps.is_empty();
        let mut check = match config["json"].as_str().map(json::parse) {
            _ if !is_plain => return Ok(None),
            Some(Ok(mut check)) => {
                rewrite(&mut check, &mut template::literal);
                check
            }
            _ => config["check"].clone(),
        };
        let is_ours = |script: Spot| {
            script.value().as_str().is_some_and(|it| it.starts_with(promptfoo::SCRIPT))
        };
        if !check.is_object()
            || !refs::followed(&spot.key("value"), self.reader)?.is_ok_and(is_ours)
        {
            return Ok(None);
        }
        self.reader.spend(size(&check))?;
        for (ours, theirs) in [("name", "metric"), ("weight", "weight")] {
            if let Some(value) = spot.value().get(theirs) {
                check[ours] = value.clone();
            }
        }
        Ok(Some(check))
    }

    fn set(
        &mut self,
        spot: &Spot,
        weight: f64,
        threshold: Option<f64>,
        nesting: usize,
    ) -> Result<Vec<Made>, Message> {
        if nesting == MAX_NESTING {
            return Err(refs::too_deep(spot));
        }
        let inner = refs::list(&spot.key("assert"), self.reader)?;
        let mut made = self.all(&inner, nesting + 1)?;
        if let Some(threshold) = threshold {
            match Mean::of(made.iter(), threshold) {
                Mean::AllPass => {}
                Mean::EachReaches => made.iter_mut().for_each(|one| one.reach(threshold)),
                Mean::Neither => made
                    .push(unsupported(&format!("assert-set threshold {threshold}"), self.reader)),
            }
        }
        // Together they weigh what the set did.
        let total: f64 = made.iter().map(Made::weight).sum();
        for one in &mut made {
            one.check["weight"] = (one.weight() * weight / total).into();
        }
        Ok(made)
    }

    /// The check, or the name of what keeps it from running.
    fn check(
        &mut self,
        spot: &Spot,
        written: &str,
        threshold: Option<f64>,
    ) -> Result<Found<Made>, Message> {
        let (not, name) = written.strip_prefix("not-").map_or(("", written), |name| ("not-", name));
        let kind = match name {
            "model-graded-closedqa" | "model-graded-factuality" | "factuality" | "g-eval" => {
                CheckKind::LlmRubric
            }
            _ => match CheckKind::parse(name) {
                Ok(kind) if kind != CheckKind::Human && kind != CheckKind::Unsupported => kind,
                _ => return Ok(Err(written.to_owned())),
            },
        };
        let because = |cause: &str| Ok(Err(format!("{written} ({cause})")));
        let transform = match refs::followed(&spot.key("transform"), self.reader)? {
            Ok(transform) => transform,
            Err(path) => return because(&path),
        };
        let (kind, transform) = match (kind, transform.value().as_str()) {
            (CheckKind::IsJson, Some(it)) if it.starts_with(promptfoo::LONGEST_JSON) => {
                (CheckKind::ContainsJson, None)
            }
            other => other,
        };
        let transforms = self.setting.transforms.then(transform);
        let is_script = matches!(kind.takes(), Takes::Script(_));
        let module = refs::file_path(&spot.value()["value"]).filter(|_| is_script);
        let value = match module {
            Some(path) => scripts::in_file(kind, path, self.reader)?.map(Value::from),
            None => self.value(&spot.key("value"), kind)?,
        };
        let mut value = match value {
            Ok(value) => value,
            Err(path) => return because(&path),
        };
        if let Some(needed) = value.as_str().filter(|_| is_script).and_then(scripts::lacks) {
            return because(needed);
        } else if is_script && !spot.value()["config"].is_null() {
            return because("config");
        }

        let is_graded = is_script || kind == CheckKind::LlmRubric;
        let mut check = json!({ "type": format!("{not}{}", kind.name()) });
        if kind.starts_hidden() {
            check["hidden"] = false.into();
        }
        let mut threshold = threshold.filter(|_| kind.has(Key::Threshold));
        if kind == CheckKind::LlmRubric {
            let own = (!spot.value()["rubricPrompt"].is_null()).then_some("rubricPrompt");
            let applies = |option: &&str| *option != "factuality" || name.ends_with("factuality");
            if let Some(option) = own.or(self.setting.judging.filter(applies)) {
                return because(option);
            }
            let Some(rubric) = rubric(name, &value) else { return because("value") };
            value = rubric.into();
            threshold = threshold.or((name == "g-eval").then_some(G_EVAL_MARK));
            // Without a threshold, promptfoo's judge says yes or no.
            if threshold.is_none() {
                check["scale"] = "binary".into();
            }
        } else if kind == CheckKind::Levenshtein {
            threshold = Some(threshold.unwrap_or(EDITS).floor());
        }
        if let Some(threshold) = threshold {
            check["threshold"] = threshold.into();
        }

        // promptfoo fills in text and a list's items. A pattern gets the variable unescaped.
        let is_filled = refs::file_path(&spot.value()["value"]).is_none() && !value.is_object();
        let steps = transforms.felt_by(kind, &value);
        let texts = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let is_final = !steps.is_empty()
            || kind == CheckKind::Regex
            || texts.iter().filter_map(Value::as_str).any(templates::is_beyond_checks);
        if is_filled && is_final && !self.fill(&mut value)? {
            return because("value");
        }
        if scripts::only_parses(&steps) && kind.is_json() && not.is_empty() {
            check["type"] = CheckKind::IsJson.name().into();
        } else if !steps.is_empty() {
            let script = scripts::after(&steps, kind, &value).filter(|_| module.is_none());
            let Some(script) = script else { return because("transform") };
            value = script.into();
            if !is_script {
                check = json!({ "type": format!("{not}javascript"), "name": written });
            }
        }
        if is_final || !is_filled {
            rewrite(&mut value, &mut template::literal);
        }
        if !value.is_null() {
            check["value"] = value;
        }
        if kind == CheckKind::LlmRubric {
            self.reader.notes.name(Message::new("bring.judged"), name);
        }
        Ok(Ok(Made { check, is_graded }))
    }

    /// With the content of the files that it names.
    fn value(&mut self, spot: &Spot, kind: CheckKind) -> Result<Found<Value>, Message> {
        let mut value = refs::copied(spot, self.reader)?;
        let parts = match &mut value {
            Value::Array(items) => &mut items[..],
            one => std::slice::from_mut(one),
        };
        for part in parts {
            let Some(path) = refs::file_path(part) else { continue };
            let Some(&at) = refs::files(path, self.reader)?.first() else {
                return Ok(Err(refs::shown(path)));
            };
            let text = self.reader.files.text(at)?;
            self.reader.spend(text.len())?;
            *part = match ends_in(path, refs::DATA) {
                true => refs::copied(&self.reader.files.data(at)?, self.reader)?,
                false => text.trim().into(),
            };
        }
        // A schema may also be text in YAML.
        if let Some(text) = value.as_str().filter(|text| kind.is_json() && !text.contains("{{")) {
            value = crate::yaml::read_plain(text).map_err(|cause| spot.refuse(cause))?.value;
        }
        Ok(Ok(value))
    }

    /// Writes this case's variables into `value`, and gives whether that could be done.
    fn fill(&mut self, value: &mut Value) -> Result<bool, Message> {
        let parts = match value {
            Value::Array(items) => &mut items[..],
            one => std::slice::from_mut(one),
        };
        for part in parts {
            let Some(text) = part.as_str().filter(|text| templates::is_template(text)) else {
                continue;
            };
            self.used_vars = true;
            let Some(filled) = templates::filled(text, self.vars) else { return Ok(false) };
            self.reader.spend(filled.len())?;
            *part = filled.into();
        }
        Ok(true)
    }
}

fn rubric(name: &str, value: &Value) -> Option<String> {
    let text = match value {
        Value::Array(items) => {
            items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join("\n")
        }
        Value::Object(_) => return None,
        other => template::as_text(other).into_owned(),
    };
    let lead = if name.ends_with("factuality") { FACTUALITY } else { "" };
    (!text.trim().is_empty()).then(|| format!("{lead}{text}"))
}
