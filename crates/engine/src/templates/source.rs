//! A template as minijinja is given it, line for line.
//!
//! Braces that are text are quoted, and the case's names go into `_case["…"]`, where they may be
//! spelt in any way. Filters whose names start with `_` are put around operands: they weigh what is
//! made, and read a spreadsheet's text as the number, flag or list that it is used as.

use std::collections::BTreeMap;

use minijinja::Value;

use super::values;
use reflexion_core::recipe::Vars;
use reflexion_core::recipe::template::{self, Kind, Part, Piece, Word};

const CASE: &str = "_case";

/// Filters that take text.
const OF_TEXT: &str = "upper lower title capitalize trim replace indent truncate escape e safe \
    string split lines wordcount";
/// Those that take a list or text, and make nothing new.
const OF_EITHER: &str = "length count first last";
const OF_LIST: &str = "join sort map select reject selectattr rejectattr unique sum min max batch \
    slice groupby dictsort items zip chain";

/// The source, and the variables to render it with.
pub(super) fn translate(parts: &[(Part, Vec<Word>)], vars: &Vars) -> (String, Value) {
    let (mut source, mut case, mut context) = (String::new(), BTreeMap::new(), BTreeMap::new());
    for (part, words) in parts {
        match part {
            Part::Plain(Piece::Text(text)) => source += &text.replace('{', r#"{{"{"}}"#),
            Part::Plain(Piece::Escape) => source += r#"{{"{{"}}"#,
            Part::Plain(Piece::Backslash) => {}
            tag => source += &Tag::rewrite(tag.source(), words),
        }
        for word in words {
            let (names, name) = match word.kind {
                Kind::Variable => (&mut case, word.text),
                Kind::Either => (&mut context, word.text.split('.').next().unwrap_or_default()),
                _ => continue,
            };
            let value = || template::lookup(vars, name).map(|it| values::from_json(&it));
            names.entry(name).or_insert_with(value);
        }
    }
    let known = |names: BTreeMap<&str, Option<Value>>| {
        Value::from_pairs(names.into_iter().filter_map(|(name, value)| Some((name, value?))))
    };
    context.insert(CASE, Some(known(case)));
    (source, known(context))
}

/// One tag as minijinja is given it, for code that has another engine carry it out.
pub fn rewritten(tag: &str, words: &[Word]) -> String {
    Tag::rewrite(tag, words)
}

/// minijinja's `words`, with the names in them as the template has them.
pub(super) fn as_written(words: &str) -> String {
    let mut pieces = words.split("_case[");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |all, piece| {
        let (name, rest) = piece.split_once(']').unwrap_or((piece, ""));
        all + name.trim_matches(['"', '\'']) + rest
    })
}

/// The words of one tag, whose brackets are paired, and what each is to become.
struct Tag<'a> {
    words: &'a [Word<'a>],
    written: Vec<String>,
}

impl<'a> Tag<'a> {
    fn rewrite(source: &str, words: &'a [Word<'a>]) -> String {
        let mut tag = Self { words, written: Vec::new() };
        tag.written = (0..words.len()).map(|at| tag.spelling(at)).collect();
        let mut is_condition = false;
        for (at, word) in words.iter().enumerate() {
            match (word.kind, word.text) {
                (Kind::Keyword, "if" | "elif" | "elseif") => is_condition = true,
                (Kind::Keyword, "else") => is_condition = false,
                (Kind::Sign, "|") => tag.filter(at),
                (Kind::Sign, _) if at > 0 && words[at - 1].ends_value() => tag.operator(at),
                (Kind::Variable | Kind::Either | Kind::Name, _) if is_condition => tag.flag(at),
                _ => {}
            }
        }
        tag.statement();

        let (mut all, mut copied) = (String::new(), 0);
        for (word, written) in words.iter().zip(&tag.written) {
            all.extend([&source[copied..word.at], written.as_str()]);
            copied = word.end();
        }
        all + &source[copied..]
    }

    /// Empty outside the tag.
    fn text(&self, at: usize) -> &'a str {
        self.words.get(at).map_or("", |word| word.text)
    }

    fn spelling(&self, at: usize) -> String {
        let Word { kind, text, .. } = self.words[at];
        let is_length = |at| self.text(at) == "length" && self.text(at + 1) != "(";
        let is_indexed = || {
            let inside = &self.words[at + 1..=self.closing(at + 1)];
            inside.iter().all(|word| word.text != ":")
        };
        match (kind, text) {
            (Kind::Variable, _) if self.text(at + 1) == "[" && is_indexed() => {
                format!("({CASE}[\"{text}\"]|_data)")
            }
            (Kind::Variable, _) => format!("{CASE}[\"{text}\"]"),
            // These are Nunjucks's.
            (Kind::Keyword, "null") => "none".into(),
            (Kind::Keyword, "elseif") => "elif".into(),
            (Kind::Sign, "===" | "!==") => text[..2].into(),
            (Kind::Sign, ".") if is_length(at + 1) => "|_".into(),
            (Kind::Name | Kind::Either, _) if text != "loop.length" => {
                text.strip_suffix(".length").map_or(text.into(), |it| format!("{it}|_length"))
            }
            _ => text.into(),
        }
    }

    /// The bracket that closes the one at `open`, or `open` if that is none.
    fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |at: &usize| {
            depth += self.words[*at].nesting();
            depth <= 0
        };
        (open..self.words.len()).find(closes).unwrap_or(open)
    }

    /// The last word of the operand that starts at `start`, with its fields and filters.
    fn operand_end(&self, start: usize) -> Option<usize> {
        let first = (start..self.words.len()).find(|at| self.text(*at) != "-")?;
        let mut end = self.closing(first);
        loop {
            end = match self.text(end + 1) {
                "(" | "[" => self.closing(end + 1),
                "." | "|" if end + 2 < self.words.len() => self.closing(end + 2),
                _ => return self.words[end].ends_value().then_some(end),
            };
        }
    }

    fn follow(&mut self, at: usize, filter: &str) {
        self.written[at].extend(["|", filter]);
    }

    fn filter(&mut self, bar: usize) {
        let name = self.text(bar + 1);
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        let (before, makes_list) = match name {
            "" | "default" | "d" => return,
            "round" | "abs" => ("_number", false),
            "list" | "reverse" => ("_data|_weighed", true),
            _ if is_among(OF_TEXT) => ("_text", false),
            _ if is_among(OF_EITHER) => ("_data", false),
            _ if is_among(OF_LIST) => ("_list", true),
            _ => ("_weighed", true),
        };
        self.written[bar] = format!("|{before}|");
        if makes_list {
            let end = if self.text(bar + 2) == "(" { self.closing(bar + 2) } else { bar + 1 };
            self.follow(end, "_weighed");
        }
    }

    fn operator(&mut self, at: usize) {
        let sign = self.text(at);
        let is_order = ["<", ">", "<=", ">="].contains(&sign);
        let is_equality = ["==", "!=", "===", "!=="].contains(&sign);
        let is_sum = ["-", "*", "/", "//", "%", "**"].contains(&sign);
        let is_operator = is_order || is_equality || is_sum || ["+", "~"].contains(&sign);
        let Some(end) = is_operator.then(|| self.operand_end(at + 1)).flatten() else { return };
        let sides = [self.words[at - 1], self.words[end]];
        let has = |kind| sides.iter().any(|side| side.kind == kind);
        // As in Nunjucks, a number can be added to a text.
        let joins = sign == "~" || sign == "+" && has(Kind::Text);
        if joins {
            self.written[at] = "~".into();
        }
        let filter = match sign {
            _ if joins => "_text",
            _ if is_sum => "_factor",
            _ if has(Kind::Text) => return,
            _ if is_equality && (has(Kind::Number) || has(Kind::Keyword)) => "_alike",
            _ if has(Kind::Number) => "_number",
            _ if is_order => "_factor",
            _ => return,
        };
        self.follow(at - 1, filter);
        self.follow(end, filter);
    }

    /// A name whose truth alone is asked.
    fn flag(&mut self, at: usize) {
        let before = [1, 2].map(|by| at.checked_sub(by).map(|at| self.words[at]));
        let starts = match before[0].map_or("", |word| word.text) {
            "if" | "elif" | "elseif" | "and" | "or" => true,
            "not" => before[1].is_none_or(|word| word.text != "is"),
            "(" => !before[1].is_some_and(Word::ends_value),
            _ => false,
        };
        let ends = |end: &usize| ["", "and", "or", "else", ")"].contains(&self.text(end + 1));
        if let Some(end) = starts.then(|| self.operand_end(at)).flatten().filter(ends) {
            self.follow(end, "_flag");
        }
    }

    /// What is looped over or kept is a whole that was weighed.
    fn statement(&mut self) {
        let find = |text| self.words.iter().position(|word| word.text == text);
        let (start, mut end) =
            (self.words.first().filter(|it| it.kind == Kind::Keyword), self.words.len());
        let (sign, filter) = match (start.map(|word| word.text), find("in"), find("=")) {
            (Some("for"), Some(sign), _) => {
                let mut depth = 0;
                let begins_condition = |at: &usize| {
                    depth += self.words[*at].nesting();
                    depth == 0 && self.text(*at) == "if"
                };
                end = (sign..end).find(begins_condition).unwrap_or(end);
                let takes_pairs = find(",").is_some_and(|comma| comma < sign);
                (sign, if takes_pairs { "_pairs" } else { "_list" })
            }
            (Some("set"), _, Some(sign)) => (sign, "_kept"),
            _ => return,
        };
        if sign + 1 < end {
            self.written[sign + 1].insert(0, '(');
            self.written[end - 1].push(')');
            self.follow(end - 1, filter);
        }
    }
}
