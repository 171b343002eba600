//! Others' texts as our templates.

use reflexion_core::recipe::Vars;
use reflexion_core::recipe::template::{self, Part, Piece};

/// What was sent or typed is text, unless it plainly holds `{{variables}}`.
pub fn from_text(text: &str) -> String {
    match text.contains("{{") && template::variables(text).next().is_some() {
        true => text.to_owned(),
        false => template::literal(text),
    }
}

/// A prompt of promptfoo's. Its Nunjucks is our Jinja, but there a backslash escapes nothing.
pub fn from_nunjucks(text: &str) -> String {
    text.replace("\\{{", r#"{{ "\\" }}{{"#)
}

/// The same for a whole prompt. `{{ turns | dump }}` is a chat there, and `{{turns}}` is one here.
pub fn from_whole_prompt(text: &str) -> String {
    let inside = text.trim().strip_prefix("{{").and_then(|it| it.strip_suffix("}}"));
    match inside.and_then(dumped) {
        Some(name) => format!("{{{{{name}}}}}"),
        None => from_nunjucks(text.trim_end()),
    }
}

/// The name in `name | dump`.
fn dumped(expression: &str) -> Option<&str> {
    let (name, filters) = expression.split_once('|')?;
    let is_name = !name.trim().contains(['{', '}', ' ']);
    let is_dump = filters.split('|').map(str::trim).filter(|it| *it != "safe").eq(["dump"]);
    (is_name && is_dump).then_some(name.trim())
}

/// A chat in JSON, in which `{{ name | dump }}` stands for a string, with `"{{ name }}"` there.
pub fn with_dumps_quoted(text: &str) -> String {
    let mut quoted = String::new();
    for part in template::parts(text) {
        let inside = part.source().strip_prefix("{{").and_then(|it| it.strip_suffix("}}"));
        let before = quoted.trim_end();
        let is_value = before.ends_with("\":") && !before.ends_with("\\\":");
        match inside.and_then(dumped).filter(|_| is_value) {
            Some(name) => quoted += &format!("\"{{{{{name}}}}}\""),
            None => quoted += part.source(),
        }
    }
    quoted
}

pub fn is_template(text: &str) -> bool {
    template::parts(text).iter().any(|part| !matches!(part, Part::Plain(Piece::Text(_))))
}

/// Whether a check, which knows only variables, would fill `text` in otherwise than promptfoo.
pub fn is_beyond_checks(text: &str) -> bool {
    let is_plain =
        |part: &Part| matches!(part, Part::Plain(Piece::Text(_) | Piece::Variable { .. }));
    !template::parts(text).iter().all(is_plain)
}

/// What Nunjucks makes of `text`. `None` if that takes a missing variable, or more than a plain filter.
pub fn filled(text: &str, vars: &Vars) -> Option<String> {
    let mut filled = String::new();
    for (at, stretch) in text.split("\\{{").enumerate() {
        let stretch = if at == 0 { stretch.to_owned() } else { format!("{{{{{stretch}") };
        filled.extend((at > 0).then_some('\\'));
        for part in template::parts(&stretch) {
            match part {
                Part::Plain(Piece::Variable { name, .. }) => filled += &filtered(name, vars)?,
                Part::Expression(source) => {
                    filled += &filtered(&source[2..source.len() - 2], vars)?
                }
                Part::Statement(source) if template::keyword(source).ends_with("raw") => {}
                Part::Statement(_) => return None,
                Part::Comment(_) => {}
                text => filled += text.source(),
            }
            if filled.len() > super::MAX_GROWN_BYTES {
                return None;
            }
        }
    }
    Some(filled)
}

fn filtered(expression: &str, vars: &Vars) -> Option<String> {
    let mut words = expression.split('|').map(str::trim);
    let mut value = template::lookup(vars, words.next()?)?.into_owned();
    for filter in words {
        value = match filter {
            "safe" => continue,
            "dump" => value.to_string(),
            "lower" => value.as_str()?.to_lowercase(),
            "upper" => value.as_str()?.to_uppercase(),
            "trim" => value.as_str()?.trim().to_owned(),
            _ => return None,
        }
        .into();
    }
    Some(template::as_text(&value).into_owned())
}
