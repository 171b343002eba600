//! Tests as a recipe's cases.

use std::collections::BTreeSet;
use std::rc::Rc;

use reflexion_core::recipe::{MAX_CASES, Vars, template};
use reflexion_core::text::Message;
use serde_json::{Value, json};

use super::assertions::{Made, Maker, Mean, Setting, unsupported};
use super::prompts::Wording;
use super::providers::Provider;
use super::scripts::Transforms;
use super::suite::{Suite, Test};
use super::vars;
use crate::bring::{Reader, size, templates};

/// The options that stand before and after the prompt, and the variables for those that differ by case.
const WRAPPERS: [(&str, &str); 2] = [("prefix", "prompt_prefix"), ("suffix", "prompt_suffix")];

struct Case {
    vars: Vars,
    /// From `defaultTest`. Most cases have the very same.
    common: Rc<Vec<Made>>,
    own: Vec<Made>,
    wrappers: [Rc<str>; 2],
}

pub struct Cases(Vec<Case>);

pub fn read(suite: Suite, provider: &Provider, reader: &mut Reader) -> Result<Cases, Message> {
    let Suite { mut default, tests } = suite;
    let defaults = std::mem::take(&mut default.asserts);
    let mut cases = Vec::new();
    let mut last: Option<(Setting, Rc<Vec<Made>>)> = None;
    for test in tests {
        reader.spend(default.size())?;
        let mut test = default.under(&test);
        let setting = setting(&test, provider);
        let text = |key: &str| test.options.get(key).and_then(Value::as_str).unwrap_or_default();
        let wrappers = WRAPPERS.map(|(key, _)| Rc::<str>::from(text(key)));
        let has_defaults = test.options.get("disableDefaultAsserts") != Some(&Value::Bool(true));
        for vars in vars::combinations(&mut test, MAX_CASES - cases.len(), reader)? {
            let mut maker = Maker { setting: &setting, vars: &vars, used_vars: false, reader };
            let common = match &last {
                _ if !has_defaults => Rc::default(),
                Some((known, common)) if *known == setting => common.clone(),
                _ => {
                    let common = Rc::new(maker.all(&defaults, 0)?);
                    last = (!maker.used_vars).then(|| (setting.clone(), common.clone()));
                    common
                }
            };
            let own = maker.all(&test.asserts, 0)?;
            let mut case = Case { vars, common, own, wrappers: wrappers.clone() };
            test.threshold.map_or(Ok(()), |threshold| case.hold_to(threshold, reader))?;
            let obstacles: BTreeSet<_> = provider.obstacles.iter().chain(&test.obstacles).collect();
            case.own.extend(obstacles.into_iter().map(|name| unsupported(name, reader)));
            reader.spend(weight(&case.own))?;
            cases.push(case);
        }
    }
    Ok(Cases(cases))
}

fn weight(checks: &[Made]) -> usize {
    checks.iter().map(|made| size(&made.check)).sum()
}

fn setting(test: &Test, provider: &Provider) -> Setting {
    let own = ["transform", "postprocess"].iter().find_map(|key| test.options.get(*key)?.as_str());
    let none = Transforms { is_parsed: provider.parses_replies(), steps: Vec::new() };
    Setting {
        transforms: none.then(provider.transform.as_deref()).then(own),
        judging: ["rubricPrompt", "factuality"]
            .into_iter()
            .find(|key| test.options.contains_key(*key)),
    }
}

impl Case {
    fn hold_to(&mut self, threshold: f64, reader: &mut Reader) -> Result<(), Message> {
        match Mean::of(self.common.iter().chain(&self.own), threshold) {
            Mean::AllPass => {}
            Mean::EachReaches => {
                reader.spend(weight(&self.common))?;
                let all = Rc::make_mut(&mut self.common).iter_mut().chain(&mut self.own);
                all.for_each(|made| made.reach(threshold));
            }
            Mean::Neither => self.own.push(unsupported(&format!("threshold {threshold}"), reader)),
        }
        Ok(())
    }
}

impl Cases {
    /// Puts `options.prefix` and `options.suffix` around each wording.
    pub fn wrap_prompts(&mut self, wordings: &mut [Wording]) {
        let [before, after] = [0, 1].map(|side| {
            let first = self.0[0].wrappers[side].clone();
            if self.0.iter().all(|case| case.wrappers[side] == first) {
                return templates::from_nunjucks(&first);
            }
            let name = WRAPPERS[side].1;
            for case in &mut self.0 {
                let text = &*case.wrappers[side];
                let text = templates::filled(text, &case.vars).unwrap_or_else(|| text.into());
                case.vars.insert(name.into(), text.into());
            }
            format!("{{{{{name}}}}}")
        });
        for Wording { chat, .. } in wordings {
            chat.prompt = format!("{before}{}{after}", chat.prompt);
        }
    }

    pub fn write_into(mut self, recipe: &mut Value, reader: &mut Reader) -> Result<(), Message> {
        let first = self.0[0].common.clone();
        let is_shared =
            self.0.iter().all(|case| Rc::ptr_eq(&case.common, &first) || case.common == first);
        if let Some(checks) = recipe["checks"].as_array_mut().filter(|_| is_shared) {
            checks.extend(first.iter().map(|made| made.check.clone()));
        }
        self.fill_gaps(recipe, reader)?;

        let (mut cases, mut unchecked) = (Vec::new(), 0);
        for Case { vars, common, own, .. } in self.0 {
            let common = if is_shared { &[][..] } else { &common[..] };
            reader.spend(weight(common))?;
            let mut checks: Vec<_> =
                common.iter().cloned().chain(own).map(|made| made.check).collect();
            // promptfoo passes a test with no assertion, and here every case needs a check.
            if checks.is_empty() && recipe["checks"][0].is_null() {
                checks.push(json!({ "type": "char-count", "value": { "min": 1 } }));
                unchecked += 1;
            }
            let mut case = json!({});
            case["vars"] = vars.into();
            if !checks.is_empty() {
                case["checks"] = checks.into();
            }
            cases.push(case);
        }
        if unchecked > 0 {
            reader.notes.add(Message::new("bring.unchecked").with("count", unchecked));
        }
        if cases != [json!({ "vars": {} })] {
            recipe["cases"] = cases.into();
        }
        Ok(())
    }

    /// promptfoo prints nothing for a variable that a test lacks. One that no test has is a mistake.
    fn fill_gaps(&mut self, recipe: &Value, reader: &mut Reader) -> Result<(), Message> {
        let turns =
            recipe["messages"].as_array().into_iter().flatten().map(|turn| &turn["content"]);
        let others = recipe["compare"]["prompts"].as_array().into_iter().flatten();
        let texts = [&recipe["system"], &recipe["prompt"]].into_iter().chain(turns).chain(others);
        let mut used = BTreeSet::new();
        for text in texts.filter_map(Value::as_str) {
            // A template that asks whether it is there must still find that it is not.
            let asks = text.contains("defined");
            let uses = template::uses(text, &Vars::new()).into_iter();
            let printed = uses.filter(|it| it.is_required || !it.is_in_tag && !asks);
            used.extend(printed.map(|it| it.name.to_owned()));
        }
        let given: BTreeSet<&String> = self.0.iter().flat_map(|case| case.vars.keys()).collect();
        let known: Vec<_> = used.iter().filter(|name| given.contains(*name)).collect();
        for name in known {
            for case in self.0.iter_mut().filter(|case| !case.vars.contains_key(name)) {
                reader.spend(name.len() + size(&Value::Null))?;
                reader.notes.name(Message::new("bring.gaps"), name);
                case.vars.insert(name.clone(), "".into());
            }
        }
        Ok(())
    }
}
