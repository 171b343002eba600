//! Transforms and scripts. A transform is JavaScript, so an assertion after one becomes a script too.

use reflexion_core::code::promptfoo;
use reflexion_core::recipe::{CheckKind, Takes, split_list, template};
use reflexion_core::text::Message;
use serde_json::{Value, json};

use super::refs::{self, Found};
use crate::bring::{Reader, ends_in};

const PARSE: &str = "JSON.parse(output)";
const TRIM: &str = "output.trim()";
/// What promptfoo gives a script, and the sandbox does not.
const LACKING: [&str; 9] = [
    "providerResponse",
    "logProbs",
    "process.env",
    "context.trace",
    "context.test",
    "context.provider",
    "context.metadata",
    "context['test']",
    "context[\"test\"]",
];
const AS_TEXT: &str =
    r#"const text = typeof output === "string" ? output : JSON.stringify(output);"#;
const SAME: &str = r#"const same = (a, b) =>
  a && b && typeof a === "object" && typeof b === "object"
    ? Array.isArray(a) === Array.isArray(b) &&
      Object.keys(a).length === Object.keys(b).length &&
      Object.keys(a).every((key) => same(a[key], b[key]))
    : a === b;"#;

/// What is done to a reply before an assertion sees it.
#[derive(Clone, PartialEq)]
pub struct Transforms {
    /// The provider has parsed it already.
    pub is_parsed: bool,
    pub steps: Vec<String>,
}

impl Transforms {
    pub fn then(&self, step: Option<&str>) -> Self {
        let step = step.map(|step| step.trim().trim_end_matches(';')).filter(|it| !it.is_empty());
        let step = step.filter(|step| !promptfoo::is_implied(step));
        let steps = self.steps.iter().cloned().chain(step.map(String::from));
        Self { is_parsed: self.is_parsed, steps: steps.collect() }
    }

    /// The steps that can change the verdict of a check of this type and `value`.
    pub fn felt_by(&self, kind: CheckKind, value: &Value) -> Vec<&str> {
        let mut steps: Vec<_> = self.steps.iter().map(String::as_str).collect();
        let script = value.as_str().filter(|_| matches!(kind.takes(), Takes::Script(_)));
        let wants_text =
            |source: &str| source.contains(PARSE) || source.contains("json.loads(output)");
        if self.is_parsed && steps.first().copied().or(script).is_some_and(|it| !wants_text(it)) {
            steps.insert(0, PARSE);
        }
        let minds_no_spaces = kind.is_json() || kind.takes_rubric() || kind == CheckKind::WordCount;
        if minds_no_spaces && steps.last() == Some(&TRIM) {
            steps.pop();
        }
        steps
    }
}

pub fn only_parses(steps: &[&str]) -> bool {
    steps == [PARSE]
}

/// What `source` asks for in vain.
pub fn lacks(source: &str) -> Option<&'static str> {
    LACKING.into_iter().find(|needed| source.contains(needed))
}

/// The source of a `javascript` or `python` assertion whose value is a file.
pub fn in_file(kind: CheckKind, path: &str, reader: &mut Reader) -> Result<Found<String>, Message> {
    let (path, function) = refs::with_function(path);
    let is_python = kind == CheckKind::Python;
    let runs = ends_in(path, if is_python { ".py" } else { ".js .cjs .mjs" });
    let found = if runs { reader.files.find(path)? } else { Vec::new() };
    let Some(&at) = found.first() else { return Ok(Err(refs::shown(path))) };
    let source = reader.files.text(at)?;
    reader.spend(source.len())?;
    Ok(Ok(match function {
        Some(name) if is_python && name != "get_assert" => {
            format!(
                "{source}\n\ndef get_assert(output, context):\n    return {name}(output, context)\n"
            )
        }
        Some(name) if !is_python => {
            format!("{source}\n;module.exports = module.exports.{name} ?? {name};\n")
        }
        _ => source.to_string(),
    }))
}

/// A script that takes `steps` and then judges as a check of this type would. It is in JavaScript,
/// unless the check is in Python.
pub fn after(steps: &[&str], kind: CheckKind, value: &Value) -> Option<String> {
    if kind == CheckKind::Python {
        let source = value.as_str().filter(|it| only_parses(steps) && !it.contains("def "))?;
        return Some(format!("output = json.loads(output)\n{source}"));
    }
    let mut lines = Vec::new();
    for step in steps {
        if step.starts_with("file://") || lacks(step).is_some() {
            return None;
        }
        lines.push(match *step {
            PARSE | TRIM => format!("output = {step};"),
            _ => format!("output = ((output) => {{\n{}\n}})(output);", as_body(step)),
        });
    }
    lines.push(r#"if (output == null) throw new Error("The transform gave nothing.");"#.into());
    match kind {
        CheckKind::JavaScript => lines.push(as_body(value.as_str()?)),
        _ => lines.extend([AS_TEXT.into(), verdict(kind, value)?]),
    }
    Some(lines.join("\n"))
}

/// As in promptfoo, one line is an expression and several are a function's body.
fn as_body(source: &str) -> String {
    let source = source.trim().trim_end_matches(';');
    let is_statement =
        ["return ", "const ", "let ", "var "].iter().any(|it| source.starts_with(it));
    match is_statement || source.contains('\n') && source.contains("return") {
        true => source.to_owned(),
        false => format!("return {source}"),
    }
}

/// The last statement, for the answer as `text`.
fn verdict(kind: CheckKind, value: &Value) -> Option<String> {
    use CheckKind::*;
    let is_caseless = matches!(kind, IContains | IContainsAll | IContainsAny);
    let lower = if is_caseless { ".toLowerCase()" } else { "" };
    let one = json!(template::as_text(value));
    let items = || match value {
        Value::Array(items) => json!(Vec::from_iter(items.iter().map(template::as_text))),
        other => json!(split_list(&template::as_text(other))),
    };
    let any = |method| {
        format!("return {}.{method}((item) => text{lower}.includes(item{lower}));", items())
    };
    Some(match kind {
        IsJson if value.is_null() => {
            "try { JSON.parse(text); return true; } catch { return false; }".into()
        }
        Equals if value.is_object() || value.is_array() => {
            format!("{SAME}\nreturn same({value}, JSON.parse(text));")
        }
        Equals if !value.is_null() => format!("return text === {one};"),
        // Every answer holds the empty text, and all of an empty list.
        _ if one == "" || one == "[]" || value.is_object() => return None,
        ContainsAll | IContainsAll => any("every"),
        ContainsAny | IContainsAny => any("some"),
        _ if value.is_array() => return None,
        Contains | IContains => format!("return text{lower}.includes({one}{lower});"),
        StartsWith => format!("return text.startsWith({one});"),
        Regex => format!("return new RegExp({one}).test(text);"),
        _ => return None,
    })
}
