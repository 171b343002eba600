//! Checks that know the answer, and whether a loop leans on one.

use super::kinds::Knows;
use super::prompts::Prompt;
use super::variables::covers;
use super::{Check, CheckKind, Place, Recipe, Takes, Task, Vars, template};

impl Check {
    /// The answer itself, if this check holds it.
    pub fn expected_answer(&self) -> Option<String> {
        let holds_it = self.kind.knows() == Knows::Answer;
        (holds_it && !self.negated && !self.value.is_null())
            .then(|| template::as_text(&self.value).into_owned())
    }

    /// Whether it asks only for a shape, which a right and a wrong answer can both have.
    pub fn is_format(&self) -> bool {
        match self.kind.knows() {
            Knows::Shape => true,
            Knows::ShapeIfBare => self.value.is_null(),
            Knows::ShapeIfOpen => {
                self.variables().is_empty() && self.spelled_out().is_some_and(|all| all.is_empty())
            }
            Knows::Part | Knows::Answer => false,
        }
    }

    /// The variables among `vars` that it reads: as `{{name}}`, or through a script's context.
    pub fn reads<'a>(&self, vars: &'a Vars) -> Vec<&'a str> {
        let paths = self.paths(vars);
        let named: Vec<_> = paths.iter().filter_map(|it| template::supplier(vars, it)).collect();
        vars.keys().map(String::as_str).filter(|name| named.contains(name)).collect()
    }

    /// The same, as the paths that it reads.
    fn paths(&self, vars: &Vars) -> Vec<String> {
        let mut named = self.variables();
        if matches!(self.kind.takes(), Takes::Script(_)) {
            let setup = self.setup.as_deref().unwrap_or_default();
            let source = format!("{setup}\n{}", template::as_text(&self.value));
            named.extend(read_by_script(&source, vars).into_iter().map(String::from));
        }
        named
    }

    fn spelled_out(&self) -> Option<Vec<String>> {
        self.kind.spelled_out(self.written())
    }
}

impl Recipe {
    /// Whether the visible checks decide if another trial follows.
    pub fn checks_steer(&self) -> bool {
        !self.strategy.is_blind() && self.trial_limit() > 1
    }

    /// Whether the loop of the first case leans on its answer: through a visible check that knows
    /// it, or a variable that only a role which looks back on an attempt is told.
    pub fn is_steered_by_answer(&self) -> bool {
        let task = self.task(0);
        // Tests with hidden ones behind them are examples, and something else is the score.
        let is_example =
            |check: &Check| check.kind.takes_tests() && check.reveal && !task.hidden.is_empty();
        let steers = |(_, check): &(Place, &Check)| !check.hidden && !is_example(check);
        let is_judged = task.visible.iter().any(|check| check.kind == CheckKind::LlmRubric);
        let looks_back = |place: &Place| {
            let is = |prompt: Prompt| prompt.pointer() == place.pointer();
            is(Prompt::Reflector)
                || is(Prompt::Summary)
                || is(Prompt::Tests) && self.checks_steer()
                || is(Prompt::Judge) && is_judged && self.checks_steer()
        };
        let told = self.told(0);
        let is_tipped_off = |(place, path): &(Place, String)| {
            looks_back(place) && !told.iter().any(|it| covers(&self.cases[0].vars, it, path))
        };
        self.checks_steer() && self.knowing_checks(0).iter().any(steers)
            || self.trial_limit() > 1 && self.paths(0).iter().any(is_tipped_off)
    }

    /// The checks of case `index`, hidden ones too, that know something of its answer which the actor
    /// is not told: the whole of it, a variable that the task leaves out, or what was written for
    /// this case alone.
    pub(crate) fn knowing_checks(&self, index: usize) -> Vec<(Place, &Check)> {
        let Some(case) = self.cases.get(index) else { return Vec::new() };
        let told = self.told(index);
        let stated = told.iter().filter_map(|path| template::lookup(&case.vars, path));
        let stated: Vec<_> = stated.map(|value| template::as_text(&value).to_lowercase()).collect();
        let knows = |(at, (_, check)): &(usize, (Place, &Check))| {
            let is_own = *at >= self.checks.len();
            !check.is_format()
                && (check.expected_answer().is_some()
                    || !self.untold_reads(index, check).is_empty()
                    || check.kind.takes_tests() && !check.variables().is_empty()
                    || is_own && wants_more_than(check, &case.vars, &stated))
        };
        let checks = self.placed_checks(index).into_iter().enumerate();
        checks.filter(knows).map(|(_, placed)| placed).collect()
    }

    /// The variables of case `index` that `check` reads and the actor is not told.
    pub fn untold_reads(&self, index: usize, check: &Check) -> Vec<&str> {
        let Some(case) = self.cases.get(index).filter(|_| !check.is_format()) else {
            return Vec::new();
        };
        let mut names = check.reads(&case.vars);
        if !names.is_empty() {
            let (told, mut untold) = (self.told(index), check.paths(&case.vars));
            untold.retain(|path| !told.iter().any(|it| covers(&case.vars, it, path)));
            let is_in = |name: &str, path: &str| template::supplier(&case.vars, path) == Some(name);
            names.retain(|name| untold.iter().any(|path| is_in(name, path)));
        }
        names
    }

    /// The variables and paths that the actor's own prompts use.
    fn told(&self, index: usize) -> Vec<String> {
        let others = [Prompt::Reflector, Prompt::Summary, Prompt::Judge, Prompt::Tests];
        let is_told = |(place, _): &(Place, String)| {
            !["/checks", "/cases"].iter().any(|list| Place::at(list).contains(place))
                && others.iter().all(|prompt| prompt.pointer() != place.pointer())
        };
        self.paths(index).into_iter().filter(is_told).map(|(_, name)| name).collect()
    }
}

impl Task {
    /// The first check whose expected answer decides when `recipe`'s loop stops.
    pub fn steering_answer(&self, recipe: &Recipe) -> Option<&Check> {
        self.visible.iter().find(|check| recipe.checks_steer() && check.expected_answer().is_some())
    }
}

/// Whether a case's own check wants something that the `stated` parts of its task do not ask for.
/// To stand in them is not enough: so does the answer in a passage, or among a question's options.
fn wants_more_than(check: &Check, vars: &Vars, stated: &[String]) -> bool {
    let is_rule = |name: &String| {
        name.trim().contains(' ') && stated.iter().any(|it| it.contains(&name.to_lowercase()))
    };
    if check.name.as_ref().is_some_and(is_rule) {
        return false;
    }
    let is_asked_for = |text: &String| {
        let text = text.to_lowercase();
        let quoted = [format!("\"{text}\""), format!("“{text}”"), format!("「{text}」")];
        stated.iter().any(|it| {
            it.trim_matches(|c: char| !c.is_alphanumeric()) == text
                || quoted.iter().any(|quoted| it.contains(quoted))
        })
    };
    // What must not be said is a rule of style.
    if check.negated && check.kind.language().is_none() {
        return false;
    }
    check.filled(vars).spelled_out().is_none_or(|wanted| !wanted.iter().all(is_asked_for))
}

/// The variables that a script reads from `vars`. If it cannot be told which, that is all of them.
fn read_by_script<'a>(source: &str, vars: &'a Vars) -> Vec<&'a str> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let after_each = |word: &'_ str| -> Vec<&str> {
        let places = source.match_indices(word).filter(|(at, _)| !source[..*at].ends_with(is_part));
        let rests = places.map(|(at, _)| &source[at + word.len()..]);
        rests.filter(|rest| !rest.starts_with(is_part)).collect()
    };
    let names = || vars.keys().map(String::as_str);
    let mut read = Vec::new();
    for rest in after_each("vars") {
        let rest = rest.trim_start_matches(['"', '\'', ']', ')', '?']);
        let openings = [".get(\"", ".get('", "[\"", "['", ".[\"", ".['", "."];
        let key = openings.iter().find_map(|opening| rest.strip_prefix(opening));
        let is_key = |name: &&str| {
            key.and_then(|key| key.strip_prefix(name)).is_some_and(|it| !it.starts_with(is_part))
        };
        let mut found: Vec<_> = names().filter(is_key).collect();
        if found.is_empty() && !rest.starts_with('[') {
            // It was given another name, or taken apart.
            found.extend(names().filter(|name| !after_each(name).is_empty()));
        }
        if found.is_empty() || [".values(", ".items("].iter().any(|all| rest.starts_with(all)) {
            return names().collect();
        }
        read.append(&mut found);
    }
    read
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::recipe::json;

    fn recipe(shared: Value, own: Value, extra: Value) -> Recipe {
        let vars = json!({ "q": "Is Lima in Peru? Use \"town\".", "label": "yes", "label2": "" });
        let mut document = json!({
            "prompt": "Answer yes or no. {{q}}",
            "checks": shared,
            "cases": [{ "vars": vars, "checks": own }],
        });
        document.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        Recipe::read(&document).unwrap()
    }

    #[test]
    fn a_shared_check_steers_if_it_reads_a_variable_that_the_task_leaves_out() {
        for (kind, value, steered) in [
            ("javascript", "output === context.vars.label", true),
            ("javascript", "output === context.vars?.label", true),
            ("javascript", "const { label } = context.vars; return output === label", true),
            ("javascript", "const v = context.vars; return output === v.label", true),
            ("javascript", "output === context.vars['lab' + 'el']", true),
            ("javascript", "Object.values(context.vars).includes(output)", true),
            ("python", "output == context['vars']['label']", true),
            ("python", "output == context.get(\"vars\").get(\"label\")", true),
            ("python", "output == '{{label}}'", true),
            ("llm-rubric", "It says {{label}}.", true),
            ("icontains", "{{label}}", true),
            ("not-icontains", "{{label}}", true),
            ("is-json", "{\"const\": \"{{label}}\"}", true),
            ("javascript", "const label = context.vars.q; return output !== label", false),
            ("python", "len(output) < len(context['vars']['q'])", false),
            ("javascript", "output.length < 9 // label, envvars", false),
            ("llm-rubric", "It answers {{q}} politely.", false),
            ("regex", "^(yes|no)$", false),
        ] {
            let recipe = recipe(json!([{ "type": kind, "value": value }]), json!([]), json!({}));
            assert_eq!(recipe.is_steered_by_answer(), steered, "{value}");
        }
    }

    #[test]
    fn a_cases_own_check_steers_unless_it_wants_a_shape_or_what_the_task_asks_for() {
        for (check, steered) in [
            (json!({ "type": "icontains", "value": "yes" }), true),
            (json!({ "type": "icontains", "value": "Lima" }), true),
            (json!({ "type": "equals", "value": "yes", "reveal": false }), true),
            (json!({ "type": "regex", "value": "(?i)\\byes\\b" }), true),
            (json!({ "type": "regex", "value": "^[Bb]$" }), true),
            (json!({ "type": "javascript", "value": "output === 'yes'" }), true),
            (json!({ "type": "llm-rubric", "value": "It says yes." }), true),
            (json!({ "type": "is-json", "value": { "enum": ["yes"] } }), true),
            (json!({ "type": "is-json", "value": { "minimum": 4, "maximum": 4 } }), true),
            (json!({ "type": "icontains", "value": "yes", "hidden": true }), false),
            (json!({ "type": "icontains", "value": "town" }), false),
            (
                json!({ "type": "python", "value": "'town' in output", "name": "Use \"town\"" }),
                false,
            ),
            (json!({ "type": "regex", "value": "(?i)^\\d{2}:[0-5]\\d$" }), false),
            (json!({ "type": "not-icontains", "value": "sorry" }), false),
            (json!({ "type": "is-json", "value": { "enum": ["yes", "no"] } }), false),
            (json!({ "type": "word-count", "value": { "max": 5 } }), false),
        ] {
            let recipe = recipe(json!([{ "type": "no-repeats" }]), json!([check]), json!({}));
            assert_eq!(recipe.is_steered_by_answer(), steered, "{check}");
        }
    }

    #[test]
    fn a_field_steers_unless_that_field_or_its_whole_variable_is_told() {
        for (prompt, steered) in [("{{row.q}}", true), ("{{row.a}}", false), ("{{row}}", false)] {
            let cases = json!([{ "vars": { "row": { "q": "Capital?", "a": "Lima" } } }]);
            let extra = json!({ "prompt": prompt, "cases": cases });
            let check = json!([{ "type": "contains", "value": "{{row.a}}" }]);
            assert_eq!(recipe(check, json!([]), extra).is_steered_by_answer(), steered, "{prompt}");
        }
    }

    #[test]
    fn a_label_in_the_reflectors_prompt_steers_even_a_blind_loop() {
        for (strategy, prompt, steered) in [
            ("blind-reflection", "The answer is {{label}}.", true),
            ("reflexion", "The answer is {{label}}.", true),
            ("reflexion", "The question is {{q}}.", false),
            ("retry", "The answer is {{label}}.", false),
        ] {
            let extra =
                json!({ "strategy": strategy, "roles": { "reflector": { "prompt": prompt } } });
            let recipe = recipe(json!([{ "type": "no-repeats" }]), json!([]), extra);
            assert_eq!(recipe.is_steered_by_answer(), steered, "{strategy} {prompt}");
        }
    }

    #[test]
    fn of_the_bundled_task_sets_only_the_questions_are_steered() {
        let sets = "constrained-writing game-of-24 household json-extraction python-functions";
        for set in sets.split(' ').chain(["two-hop-questions"]) {
            let text =
                std::fs::read_to_string(format!("../../public/sets/{set}/recipe.json")).unwrap();
            let recipe = Recipe::read(&json::parse(&text).unwrap()).unwrap();
            for case in 0..recipe.cases.len() {
                let steered = recipe.resolved(case).is_steered_by_answer();
                assert_eq!(steered, set == "two-hop-questions", "{set} {case}");
            }
        }
    }
}
