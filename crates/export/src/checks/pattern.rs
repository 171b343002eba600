//! A pattern for Python's `regex` package, or for JavaScript with the `u` flag.

use reflexion_core::matching::pattern::Translation;

use crate::quoting::Language;

/// `None` if it needs what the language lacks. Flags stay in front as `(?i)`, and `\b` stays: the
/// programs spell both out.
pub fn translated(written: &str, language: Language) -> Option<String> {
    // The page's own form has one dialect where people write several.
    let mut own = Translation::of(written).pattern;
    for edge in [r"\b", r"\B"] {
        own = own.replace(&Translation::of(edge).pattern, edge);
    }
    let (mut out, mut rest, mut in_class) = (String::new(), own.as_str(), false);
    let mut is_multiline = false;
    while let Some(c) = rest.chars().next() {
        let (length, other) = match c {
            '\\' => escape(rest, in_class, language)?,
            // A class in a class is a set operation or a POSIX class.
            '[' if in_class => return None,
            '[' => {
                in_class = true;
                let open = if rest.starts_with("[^") { "[^" } else { "[" };
                let is_bracket = rest[open.len()..].starts_with(']');
                (open.len() + usize::from(is_bracket), is_bracket.then(|| format!(r"{open}\]")))
            }
            ']' if in_class => {
                in_class = false;
                (1, None)
            }
            _ if in_class => (c.len_utf8(), None),
            '(' if rest.starts_with("(?P<") => (4, Some("(?<".into())),
            '(' if rest.starts_with("(?") && !rest[2..].starts_with([':', '=', '!', '<']) => {
                let (flags, _) = rest[2..].split_once(')')?;
                if !out.is_empty() || !flags.chars().all(|flag| "ims".contains(flag)) {
                    return None;
                }
                is_multiline = flags.contains('m');
                (flags.len() + 3, (flags.is_empty()).then(String::new))
            }
            // Python's also matches before a last line break.
            '$' if language == Language::Python && !is_multiline => (1, Some(r"\Z".into())),
            '{' => {
                let is_count = |inside: &&str| {
                    inside.starts_with(|c: char| c.is_ascii_digit() || c == ',')
                        && inside.chars().all(|c| c.is_ascii_digit() || c == ',')
                };
                match rest[1..].split_once('}').map(|(inside, _)| inside).filter(is_count) {
                    Some(count) => {
                        (count.len() + 2, count.starts_with(',').then(|| format!("{{0{count}}}")))
                    }
                    None => (1, Some(r"\{".into())),
                }
            }
            '}' | ']' => (1, Some(format!("\\{c}"))),
            _ => (c.len_utf8(), None),
        };
        out += other.as_deref().unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    Some(out)
}

/// The length of the escape that `rest` starts with, and what to write for it if not itself.
fn escape(rest: &str, in_class: bool, language: Language) -> Option<(usize, Option<String>)> {
    let c = rest[1..].chars().next()?;
    let length = 1 + c.len_utf8();
    let braced = rest[length..].strip_prefix('{').and_then(|it| it.split_once('}')).map(|it| it.0);
    let is_python = language == Language::Python;
    Some(match (c, braced) {
        ('x' | 'u', Some(digits)) => {
            let code = u32::from_str_radix(digits, 16).ok()?;
            (
                digits.len() + 4,
                Some(language.pick(format!("\\U{code:08X}"), format!("\\u{{{code:X}}}"))),
            )
        }
        ('p' | 'P', Some(name)) => {
            let is_script = !is_python
                && [
                    "Han", "Hangul", "Hiragana", "Katakana", "Latin", "Greek", "Cyrillic",
                    "Arabic", "Hebrew", "Thai",
                ]
                .contains(&name);
            (name.len() + 4, is_script.then(|| format!("\\{c}{{Script={name}}}")))
        }
        ('z', _) => (2, Some(language.pick(r"\Z", r"(?![\s\S])").into())),
        ('A', _) if !is_python => (2, Some(r"(?<![\s\S])".into())),
        ('b' | 'B', _) if in_class => return None,
        ('k', _) if !is_python => (2, None),
        _ if "AbBsSnrtfvxu123456789".contains(c) => (2, None),
        _ if c.is_alphanumeric() => return None,
        // With the `u` flag, JavaScript refuses a backslash that is not needed.
        _ if is_python || r"^$\.*+?()[]{}|/".contains(c) || in_class && c == '-' => (length, None),
        _ => (length, Some(c.into())),
    })
}
