//! Checks as assertions. One is of promptfoo's own type where that gives the page's verdict. Any other
//! is a script, which is the TypeScript program's check and takes its value from `config`.

use reflexion_checks::portable_schema;
use reflexion_core::code::promptfoo::{LONGEST_JSON, ONE_CASE, PLAIN_MARKS, SCRIPT};
use reflexion_core::recipe::{CheckKind, Named, Recipe, Takes};
use reflexion_core::text::Message;
use serde_json::{Map, Value, json};

use super::vars::{Columns, is_inert, is_inert_text, sealed};
use crate::checks::{self, Checks, Filled, Formula, Shared};
use crate::notes::Notes;
use crate::program::Library;
use crate::quoting::Language;
use crate::wording::Bit;

/// What promptfoo's Ajv, which is strict and knows draft 7, reads as the page does.
const KEYWORDS: &str = "type enum const properties required additionalProperties patternProperties \
    propertyNames minProperties maxProperties items minItems maxItems uniqueItems contains minLength \
    maxLength pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf allOf anyOf \
    oneOf not if then else $ref $defs definitions title description default examples $comment deprecated";

pub struct Asserter<'a> {
    pub recipe: &'a Recipe,
    pub columns: &'a Columns<'a>,
    pub notes: &'a mut Notes,
    library: Library,
    /// The config's `definitions`.
    pub scripts: Map<String, Value>,
}

impl<'a> Asserter<'a> {
    pub fn new(
        recipe: &'a Recipe,
        checks: &Checks,
        columns: &'a Columns<'a>,
        notes: &'a mut Notes,
    ) -> Self {
        let library =
            Library::new(Language::TypeScript, &checks::flags(recipe, checks), recipe.language);
        Self { recipe, columns, notes, library: library.without_types(), scripts: Map::new() }
    }

    /// The one assertion for every case, if there is one.
    pub fn shared(&mut self, shared: &Shared) -> Option<Value> {
        let (first, formula) = (&shared.filled[0], shared.formula.as_ref()?);
        if matches!(formula, Formula::Fixed(_)) {
            return shared.filled.iter().all(|it| it == first).then(|| self.one(first));
        }
        let value = self.template(formula)?;
        let mut transforms = shared.filled.iter().map(own_transform);
        // A transform for the marks of one case's text does no harm to another's.
        Some(
            match transforms.try_fold(String::new(), |all, one| {
                one.map(|one| if one.len() > all.len() { one } else { all })
            }) {
                _ if first.check.kind == CheckKind::LlmRubric => {
                    self.judged(first, value["rubric"].clone())
                }
                Some(transform) => labelled(own(first, value, &transform), first),
                None => self.script(first, json!({ "check": configured(first, value) })),
            },
        )
    }

    pub fn one(&mut self, filled: &Filled) -> Value {
        let (check, Some(wanted)) = (&filled.check, &filled.wanted) else {
            return self.left(filled);
        };
        let value = wanted
            .get("pattern")
            .filter(|_| check.kind == CheckKind::Regex)
            .unwrap_or(wanted)
            .clone();
        match (check.kind.takes(), own_transform(filled)) {
            (Takes::Rubric, _) if is_inert(&value["rubric"]) => {
                self.judged(filled, value["rubric"].clone())
            }
            (Takes::Rubric, _) => self.left(filled),
            (Takes::Script(_), _) => {
                let source = value.as_str().unwrap_or_default();
                let runs =
                    is_inert_text(source) && (!source.contains("vars") || self.columns.keeps_all());
                let Some(source) = as_body(source, check.kind).filter(|_| runs) else {
                    return self.left(filled);
                };
                checks::note(filled, self.notes);
                labelled(own(filled, source.into(), ""), filled)
            }
            (Takes::Schema, _) if !value.is_null() => self.schema(filled, value),
            (_, Some(transform)) => labelled(own(filled, value, &transform), filled),
            (_, None) => self.script(filled, config(configured(filled, value))),
        }
    }

    /// `formula` with `{{name}}` for each variable, if those are texts that the tests have as they are.
    fn template(&self, formula: &Formula) -> Option<Value> {
        let variable = |name: &str| {
            let values = self.columns.values(name)?;
            let is_text =
                values.len() == self.recipe.cases.len() && values.iter().all(|it| it.is_string());
            is_text.then(|| format!("{{{{{name}}}}}"))
        };
        let bit = |bit: &Bit| match bit {
            Bit::Text(text) => {
                (is_inert_text(text) && !text.ends_with(['{', '\\'])).then(|| text.clone())
            }
            Bit::Variable(name) | Bit::Part(name) => variable(name),
        };
        Some(match formula {
            Formula::Fixed(value) => is_inert(value).then(|| value.clone())?,
            Formula::Text(bits) => bits.iter().map(bit).collect::<Option<String>>()?.into(),
            Formula::Whole(name) => variable(name)?.into(),
            Formula::Items(_) | Formula::Count(_) => return None,
            Formula::List(items) => {
                items.iter().map(|it| self.template(it)).collect::<Option<_>>()?
            }
            Formula::Map(entries) => {
                let entry = |(key, it): &(String, Formula)| {
                    is_inert(&json!({ key.as_str(): 0 })).then_some(())?;
                    Some((key.clone(), self.template(it)?))
                };
                Value::Object(entries.iter().map(entry).collect::<Option<_>>()?)
            }
        })
    }

    fn judged(&mut self, filled: &Filled, rubric: Value) -> Value {
        if filled.check.negated {
            return self.left(filled);
        }
        self.notes.name(Message::new("get-code.their-judge"), &filled.name());
        let threshold = filled.check.pass_mark();
        labelled(json!({ "type": "llm-rubric", "value": rubric, "threshold": threshold }), filled)
    }

    /// A script has no validator, and promptfoo's `contains-json` also takes what is nested or is
    /// not JSON. So that one is `is-json`, on the answer's longest JSON.
    fn schema(&mut self, filled: &Filled, schema: Value) -> Value {
        let is_known = |keyword: &String| KEYWORDS.split(' ').any(|known| known == keyword);
        let is_whole = filled.check.kind == CheckKind::IsJson;
        let fits =
            portable_schema(&schema).is_ok_and(|(_, keywords)| keywords.iter().all(is_known));
        // As text, its own `$ref`s are not taken for the config's.
        let text = format!("{schema:#}");
        if !fits || !is_inert_text(&text) || !is_whole && filled.check.negated {
            return self.left(filled);
        }
        self.notes
            .name(Message::new("get-code.check-schema").with("library", "Ajv"), &filled.name());
        let mut assertion = own(filled, if is_inert(&schema) { schema } else { text.into() }, "");
        if !is_whole {
            self.notes.name(Message::new("get-code.longest-json"), &filled.name());
            let last = "return jsonIn(output).find((it) => it.values.length > 0)?.source ?? \"\";";
            assertion["type"] = CheckKind::IsJson.name().into();
            assertion["transform"] =
                self.definition("longest-json", LONGEST_JSON, &["json_in"], last);
        }
        labelled(assertion, filled)
    }

    /// An assertion that fails, and holds the check for whoever reads the config back.
    fn left(&mut self, filled: &Filled) -> Value {
        self.notes.name(Message::new("get-code.check-left"), &filled.name());
        let last = "return { pass: false, score: 0, reason: \"This check is not carried over.\" };";
        let value = self.definition("not-carried-over", SCRIPT, &[], last);
        labelled(
            json!({ "type": "javascript", "value": value, "config": config(json!(filled.check)) }),
            filled,
        )
    }

    fn script(&mut self, filled: &Filled, config: Value) -> Value {
        checks::note(filled, self.notes);
        let test = checks::test(filled.check.kind);
        let last =
            format!("return resultOf({}, output, context);", Language::TypeScript.spelled(test));
        let value = self.definition(&test.replace('_', "-"), SCRIPT, &[test, "result_of"], &last);
        labelled(json!({ "type": "javascript", "value": value, "config": config }), filled)
    }

    /// A reference to the script that defines `functions` between its `first` and `last` lines.
    pub fn definition(&mut self, name: &str, first: &str, functions: &[&str], last: &str) -> Value {
        if !self.scripts.contains_key(name) {
            self.library.forget();
            let functions: String =
                functions.iter().map(|it| self.library.take(it) + "\n").collect();
            self.scripts.insert(name.to_owned(), [first, &functions, last].concat().into());
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }
}

/// promptfoo takes one line for an expression and several for a function's body, and imports only
/// `json`. `None` for the page's other forms.
fn as_body(source: &str, kind: CheckKind) -> Option<String> {
    let (source, is_python) = (source.trim(), kind == CheckKind::Python);
    let mut words = source.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    let imports = is_python && words.any(|it| it.starts_with("re.") || it.starts_with("math."));
    let imports = if imports { "import math, re\n" } else { "" };
    let head = source
        .split_once("=>")
        .map(|(head, _)| head.trim().trim_start_matches('(').trim_end_matches(')'));
    let is_function = head
        .is_some_and(|it| it.chars().all(|c| c.is_alphanumeric() || ", _".contains(c)))
        || ["function", "async", "module.", "export"].iter().any(|it| source.starts_with(it));
    // A pattern's match is no result there.
    let calls = ["output.match(", "re.match(", "re.search(", "re.fullmatch("];
    let gives_match =
        |line: &str| calls.iter().any(|it| line.starts_with(it)) && line.ends_with(')');
    // There, a result that is an object must have all three keys.
    let has_key =
        |key: &str| ["\":", "':", ":"].iter().any(|end| source.contains(&format!("{key}{end}")));
    let keys = ["pass", "score", "reason"].map(has_key);
    match source.lines().last()? {
        _ if keys[..2].contains(&true) && keys.contains(&false) => None,
        _ if is_python && source.contains("def get_assert") => {
            Some(format!("{imports}{source}\nreturn get_assert(output, context)"))
        }
        last if is_function || last.trim_start().starts_with("assert") => None,
        _ if source.contains('\n') => source.contains("return").then(|| [imports, source].concat()),
        line => Some(match line.strip_prefix("return ").unwrap_or(line).trim_end_matches(';') {
            line if gives_match(line) && !is_python => format!("Boolean({line})"),
            line if gives_match(line) => format!("{imports}return bool({line})"),
            line if !imports.is_empty() => format!("{imports}return {line}"),
            line => line.to_owned(),
        }),
    }
}

fn config(check: Value) -> Value {
    if is_inert(&check) { json!({ "check": check }) } else { json!({ "json": sealed(&check) }) }
}

/// As a recipe would have the check.
fn configured(filled: &Filled, value: Value) -> Value {
    let mut check = json!({ "type": filled.check.type_name() });
    let language = filled.check.language.map_or(Value::Null, |it| it.name().into());
    for (key, value) in
        [("value", value), ("threshold", json!(filled.check.threshold)), ("language", language)]
    {
        if !value.is_null() {
            check[key] = value;
        }
    }
    check
}

/// Of promptfoo's own type.
fn own(filled: &Filled, value: Value, transform: &str) -> Value {
    let mut assertion = configured(filled, value);
    if !transform.is_empty() {
        assertion["transform"] = transform.into();
    }
    assertion
}

/// A weight of 0 is left out, since promptfoo passes such an assertion whatever it finds.
fn labelled(mut assertion: Value, Filled { check, .. }: &Filled) -> Value {
    if let Some(name) = check.name.as_deref().filter(|name| is_inert_text(name)) {
        assertion["metric"] = name.into();
    }
    if check.weight != 1.0 && check.weight > 0.0 {
        assertion["weight"] = check.weight.into();
    }
    assertion
}

/// The transform, which may be empty, with which promptfoo's own type gives the page's verdict.
fn own_transform(Filled { check, wanted }: &Filled) -> Option<String> {
    let wanted = wanted.as_ref().filter(|wanted| is_inert(wanted))?;
    // Letters that have another form or another case are the page's to compare.
    let is_simple = |text: &str| text.is_ascii();
    match checks::test(check.kind) {
        "check_contains" | "check_start" => {
            let all = wanted.as_array().map_or(std::slice::from_ref(wanted), Vec::as_slice);
            let text = all
                .iter()
                .map(Value::as_str)
                .collect::<Option<String>>()
                .filter(|it| is_simple(it))?;
            let folds =
                check.kind.name().starts_with('i') && text.to_ascii_lowercase().contains("ss");
            let marks =
                if folds || text.contains(['\'', '"', ' ', '-']) { PLAIN_MARKS } else { "" };
            Some([marks, if folds { ONE_CASE } else { "" }].concat())
        }
        "check_equals" => wanted.as_str().is_none_or(is_simple).then(String::new),
        "check_is_json" => Some(String::new()),
        "check_pattern" => {
            let pattern = wanted["pattern"].as_str().filter(|it| is_simple(it))?;
            let needs_flags = ["(?i", "(?m", "(?s", r"\b", r"\B", r"\p", r"\P", r"\u{"];
            // Without the `u` flag, one of these takes half of an emoji.
            let counted = pattern.replace(r"\.", "").replace(".*", "").replace(".+", "");
            let counts = [".", "[^", r"\S"].iter().any(|it| counted.contains(it));
            (!counts && !needs_flags.iter().any(|it| pattern.contains(it))).then(String::new)
        }
        _ => None,
    }
}
