//! The programs in `programs/`, cut down to what one recipe needs.
//!
//! - Lines between the comments `if:flag` (or `if:!flag`) and `end` are kept only under that flag.
//! - A definition at the top level is kept only if one that is kept names it.
//! - The writer gives some definitions another body or value. Theirs is there for the linters.
//! - A string such as `"check.contains"` becomes its words, in the recipe's language.

use std::collections::BTreeSet;

use reflexion_core::recipe::{prompts, template};
use reflexion_core::text::{Locale, Message, labels};

use crate::quoting::{Language, quoted};

const PYTHON: &str = include_str!("../../programs/program.py");
const TYPESCRIPT: &str = include_str!("../../programs/program.ts");
/// The name of the last statement, which runs the cases.
pub const SCRIPT: &str = "if";
const KEYWORDS: [&str; 8] =
    ["def", "class", "export", "async", "function", "const", "type", "import"];

struct Definition {
    name: String,
    text: String,
    /// The blank lines before it.
    gap: usize,
    needs: BTreeSet<String>,
}

pub struct Library {
    language: Language,
    definitions: Vec<Definition>,
    written: BTreeSet<String>,
}

impl Library {
    pub fn new(language: Language, flags: &[(&str, bool)], locale: Locale) -> Self {
        let mut definitions: Vec<Definition> = Vec::new();
        let mut gap = 0;
        // The first paragraph is about the file itself.
        let lines = language.pick(PYTHON, TYPESCRIPT).lines().skip_while(|line| !line.is_empty());
        for line in chosen(lines, flags) {
            if line.is_empty() {
                gap += 1;
                continue;
            }
            let is_import = line.starts_with("import ") || line.starts_with("from ");
            match definitions.last_mut() {
                Some(last) if !is_import && (gap == 0 || line.starts_with(' ')) => {
                    last.text.extend(["\n".repeat(gap + 1).as_str(), line]);
                }
                _ => definitions.push(Definition {
                    name: String::new(),
                    text: line.into(),
                    gap,
                    needs: BTreeSet::new(),
                }),
            }
            gap = 0;
        }
        for definition in &mut definitions {
            definition.name = name_of(&definition.text, language);
            definition.needs = names_in(&definition.text);
            definition.text = worded(&definition.text, locale);
        }
        Self { language, definitions, written: BTreeSet::new() }
    }

    /// TypeScript's as JavaScript, as far as that file's first paragraph promises.
    pub fn without_types(mut self) -> Self {
        self.definitions.retain(|it| !code_lines(&it.text).any(|line| line.starts_with("type ")));
        for definition in &mut self.definitions {
            definition.text = Vec::from_iter(definition.text.lines().map(untyped)).join("\n");
        }
        self
    }

    /// Gives a function another body, or a constant another value. `code` is never searched, so
    /// `needs` says what it names.
    pub fn set(&mut self, name: &str, code: &str, needs: BTreeSet<String>) {
        let (language, name) = (self.language, self.language.spelled(name));
        let Some(own) = self.definitions.iter_mut().find(|it| it.name == name) else { return };
        let first = own.text.lines().next().unwrap_or_default();
        let (head, rest) = match first.split_once(" = ") {
            Some((head, _)) => (head.to_owned(), format!(" = {code}{}", language.pick("", ";"))),
            None => (first.to_owned(), format!("\n{code}{}", language.pick("", "\n}"))),
        };
        own.needs = names_in(&head).into_iter().chain(needs).collect();
        own.text = head + &rest;
    }

    /// The definition of `root` and all that it needs, without those that were taken before.
    pub fn take(&mut self, root: &str) -> String {
        let (mut wanted, mut waiting) = (BTreeSet::new(), vec![self.language.spelled(root)]);
        while let Some(name) = waiting.pop() {
            let Some(own) = self.definitions.iter().find(|it| it.name == name) else { continue };
            if self.written.insert(name.clone()) {
                // `if` is in every function, and an import's path names nothing here.
                let is_import = own.text.starts_with("import ") || own.text.starts_with("from ");
                waiting.extend(own.needs.iter().filter(|it| *it != SCRIPT && !is_import).cloned());
                wanted.insert(name);
            }
        }
        let (mut text, mut gap) = (String::new(), 0);
        for definition in &self.definitions {
            gap = gap.max(definition.gap);
            if wanted.contains(&definition.name) {
                text += &"\n".repeat(if text.is_empty() { 0 } else { gap });
                text.extend([definition.text.as_str(), "\n"]);
                gap = 0;
            }
        }
        text
    }

    /// Whether `name` has been taken.
    pub fn has(&self, name: &str) -> bool {
        self.written.contains(name)
    }

    /// Starts on another file.
    pub fn forget(&mut self) {
        self.written.clear();
    }
}

/// A flag that is not among `flags` is off.
fn chosen<'a>(lines: impl Iterator<Item = &'a str>, flags: &[(&str, bool)]) -> Vec<&'a str> {
    let (mut kept, mut open) = (Vec::new(), Vec::new());
    for line in lines {
        let remark = ["# ", "// "].iter().find_map(|mark| line.trim_start().strip_prefix(mark));
        match (remark, remark.and_then(|it| it.strip_prefix("if:"))) {
            (_, Some(flag)) => open.push(
                flags.contains(&(flag.trim_start_matches('!'), true)) != flag.starts_with('!'),
            ),
            (Some("end"), _) => _ = open.pop(),
            _ if open.contains(&false) => {}
            _ => kept.push(line),
        }
    }
    kept
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_remark = |line: &&str| {
        ["#", "//", "/**", "\"\"\""].iter().any(|it| line.trim_start().starts_with(it))
    };
    text.lines().filter(move |line| !is_remark(line)).filter_map(|line| line.split("  # ").next())
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn name_of(text: &str, language: Language) -> String {
    let mut line = code_lines(text).find(|line| !line.starts_with('@')).unwrap_or_default();
    if language == Language::Python && line.starts_with("from ") {
        line = line.rsplit(' ').next().unwrap_or_default();
    }
    let mut words = line.split(|c| !is_name_char(c));
    words.find(|word| !word.is_empty() && !KEYWORDS.contains(word)).unwrap_or_default().to_owned()
}

/// The words of some code, but for the fields of objects.
fn names_in(text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for line in code_lines(text).map(|line| line.replace("...", " ")) {
        let paths = line.split(|c| !is_name_char(c) && c != '.');
        names.extend(paths.filter_map(|path| path.split('.').next()).map(String::from));
    }
    names
}

fn worded(text: &str, locale: Locale) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('"') {
        out += before;
        let said =
            after.split_once('"').and_then(|(code, after)| Some((words(code, locale)?, after)));
        out += &said.as_ref().map_or_else(|| "\"".into(), |(words, _)| quoted(words));
        rest = said.map_or(after, |(_, after)| after);
    }
    out + rest
}

/// With the singular and a bar in front, if it has one.
fn words(code: &str, locale: Locale) -> Option<String> {
    let file = match code.split_once('.')? {
        ("prompt", "failed") => prompts::FAILED,
        ("prompt", "revise") => prompts::REVISE,
        ("prompt", "cut-off") => prompts::CUT_OFF,
        ("prompt", "chain-of-thought") => prompts::CHAIN_OF_THOUGHT,
        ("prompt", "ask-again") => {
            let problem = Message::new("judge.no-score").said_in(locale);
            return Some(template::fill(prompts::ASK_AGAIN.said_in(locale), &|_| {
                Some(problem.as_str().into())
            }));
        }
        ("labels", "final-answer") => {
            let spellings = labels::FINAL_ANSWER[0].spellings();
            return Some(
                Vec::from_iter(spellings.take(if locale == Locale::English {
                    1
                } else {
                    usize::MAX
                }))
                .join("|"),
            );
        }
        ("check" | "judge" | "list" | "turns", rest)
            if rest.chars().all(|c| c.is_ascii_lowercase() || ".-".contains(c)) =>
        {
            let many = Message::new(code).said_in(locale);
            let one = Message::new(code).with("count", 1).said_in(locale);
            return Some(if one == many.replace("{count}", "1") {
                many
            } else {
                format!("{one}|{many}")
            });
        }
        _ => return None,
    };
    Some(file.said_in(locale).to_owned())
}

fn untyped(line: &str) -> String {
    let signature = line.strip_prefix("function ").and_then(|it| it.split_once('('));
    if let Some((name, (parameters, _))) =
        signature.and_then(|(name, rest)| Some((name, rest.rsplit_once("): ")?)))
    {
        let parameters = Vec::from_iter(parameters.split(", ").map(without_type));
        return format!("function {name}({}) {{", parameters.join(", "));
    }
    let declared =
        line.split_once(" = ").filter(|(head, _)| head.trim_start().starts_with("const "));
    match declared.filter(|(head, _)| !head.contains('{')) {
        Some((head, value)) => format!("{} = {value}", without_type(head)),
        None => line.to_owned(),
    }
}

/// Of `name: Type` or `name: Type = value`.
fn without_type(binding: &str) -> String {
    let (head, value) = binding.split_at(binding.find(" = ").unwrap_or(binding.len()));
    [head.split(": ").next().unwrap_or_default(), value].concat()
}
