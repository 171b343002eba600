//! Text and values as the literals of each format.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    TypeScript,
}

/// A stretch of a string in a program.
pub enum Stretch {
    Text(String),
    /// An expression, with no backslash, brace or double quote.
    Code(String),
}

/// Values that take more characters than this get a line for each item.
const WIDTH: usize = 80;

/// Whether a parser could take `c` for the end of a line, or a reader could not see what it does.
pub fn is_odd(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

fn push_escaped(out: &mut String, c: char) {
    match c {
        '\\' => *out += r"\\",
        '\n' => *out += r"\n",
        '\r' => *out += r"\r",
        '\t' => *out += r"\t",
        _ if is_odd(c) => *out += &format!("\\u{:04x}", u32::from(c)),
        _ => out.push(c),
    }
}

/// A string on one line that JSON, YAML, Python and JavaScript all read as `text`.
pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        if c == '"' {
            out.push('\\');
        }
        push_escaped(&mut out, c);
    }
    out + "\""
}

/// `text` as comment lines that start with `mark`.
pub fn comment(mark: &str, text: &str) -> String {
    let mut lines = vec![mark.to_owned()];
    for word in text.split(|c| c == ' ' || is_odd(c)).filter(|word| !word.is_empty()) {
        let is_full = |line: &String| line.len() > mark.len() && line.len() + word.len() >= 100;
        if lines.last().is_some_and(is_full) {
            lines.push(mark.to_owned());
        }
        lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
    }
    lines.join("\n") + "\n"
}

/// Whether `name` can stand without quotes in a template or as a key.
pub fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether JavaScript writes this number as the page does. It knows no 1.0, and no 20 digits.
pub fn is_exact_in_javascript(number: &Value) -> bool {
    match number.as_i64() {
        Some(whole) => whole.unsigned_abs() < 1 << 53,
        None => number.as_f64().is_some_and(|it| it.fract() != 0.0 && it.abs() > 1e-5),
    }
}

impl Language {
    pub fn pick<T>(self, python: T, typescript: T) -> T {
        if self == Self::Python { python } else { typescript }
    }

    pub fn step(self) -> &'static str {
        self.pick("    ", "  ")
    }

    /// A name of ours, given in Python's spelling.
    pub fn spelled(self, name: &str) -> String {
        if self == Self::Python || name.starts_with(char::is_uppercase) {
            return name.to_owned();
        }
        let mut words = name.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |all, word| all + &word[..1].to_uppercase() + &word[1..])
    }

    /// A string whose lines stay lines, with the values of its code in it.
    pub fn string(self, stretches: &[Stretch]) -> String {
        let has_code = stretches.iter().any(|it| matches!(it, Stretch::Code(_)));
        let has_lines =
            stretches.iter().any(|it| matches!(it, Stretch::Text(text) if text.contains('\n')));
        let mark = match self {
            Self::Python if has_lines => "\"\"\"",
            Self::TypeScript if has_lines || has_code => "`",
            _ => "\"",
        };
        let is_formatted = has_code && self == Self::Python;
        let mut out = [if is_formatted { "f" } else { "" }, mark].concat();
        for stretch in stretches {
            let mut chars = match stretch {
                Stretch::Code(code) => {
                    out.extend([self.pick("{", "${"), code.as_str(), "}"]);
                    continue;
                }
                Stretch::Text(text) => text.chars().peekable(),
            };
            while let Some(c) = chars.next() {
                // At the end of a stretch, anything may come next.
                let mut may_precede = |next: char| chars.peek().is_none_or(|it| *it == next);
                match (c, mark) {
                    ('\n', _) => out.push(c),
                    ('{' | '}', _) if is_formatted => out.extend([c, c]),
                    ('"', "\"") | ('`', "`") => out.extend(['\\', c]),
                    ('"', "\"\"\"") if may_precede('"') => out.extend(['\\', c]),
                    ('$', "`") if may_precede('{') => out.extend(['\\', c]),
                    _ => push_escaped(&mut out, c),
                }
            }
        }
        out + mark
    }

    /// `depth` is that of the line on which it starts. Without one, it stays on that line.
    pub fn value(self, value: &Value, depth: Option<usize>) -> String {
        let inner = depth.map(|depth| depth + 1);
        match value {
            Value::Null => self.pick("None", "null").into(),
            Value::Bool(true) => self.pick("True", "true").into(),
            Value::Bool(false) => self.pick("False", "false").into(),
            Value::Number(number) => number.to_string(),
            Value::String(text) => quoted(text),
            Value::Array(items) => {
                self.list(items.iter().map(|it| self.value(it, inner)).collect(), depth)
            }
            Value::Object(keys) => self.map(
                keys.iter().map(|(key, it)| (key.as_str(), self.value(it, inner))).collect(),
                depth,
            ),
        }
    }

    pub fn list(self, items: Vec<String>, depth: Option<usize>) -> String {
        self.enclosed(["[", "]"], items, depth)
    }

    pub fn map(self, entries: Vec<(&str, String)>, depth: Option<usize>) -> String {
        let entry = |(key, value): (&str, String)| match self {
            // Written in any other way, it would set the object's prototype.
            Self::TypeScript if key == "__proto__" => format!("[\"__proto__\"]: {value}"),
            Self::TypeScript if is_word(key) => format!("{key}: {value}"),
            _ => format!("{}: {value}", quoted(key)),
        };
        let marks =
            if self == Self::Python || entries.is_empty() { ["{", "}"] } else { ["{ ", " }"] };
        self.enclosed(marks, entries.into_iter().map(entry).collect(), depth)
    }

    pub fn enclosed(
        self,
        [open, close]: [&str; 2],
        items: Vec<String>,
        depth: Option<usize>,
    ) -> String {
        let line = items.join(", ");
        match depth.filter(|_| line.len() > WIDTH || line.contains('\n')) {
            Some(depth) => self.lines([open.trim_end(), close.trim_start()], items, depth),
            None => [open, &line, close].concat(),
        }
    }

    /// With a line for each item.
    pub fn lines(self, [open, close]: [&str; 2], items: Vec<String>, depth: usize) -> String {
        let (margin, step) = (self.step().repeat(depth), self.step());
        let lines: String = items.iter().map(|item| format!("\n{margin}{step}{item},")).collect();
        if items.is_empty() {
            [open, close].concat()
        } else {
            format!("{open}{lines}\n{margin}{close}")
        }
    }
}
