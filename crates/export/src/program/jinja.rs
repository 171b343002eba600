//! A template with logic, for Jinja2 or Nunjucks. Each tag is as the page's own engine gets it, with
//! the filters that read a spreadsheet's text as a list, a number or a flag.

use std::collections::BTreeMap;

use reflexion_core::recipe::Vars;
use reflexion_core::text::Message;
use reflexion_engine::templates;
use reflexion_engine::templates::METHODS;

use crate::notes::Notes;
use crate::quoting::{Language, is_word};
use crate::wording::{self, Chunk};

/// The page's filters that the programs have a function for.
const OWN: [(&str, &str); 20] = [
    ("_field", "field"),
    ("_text", "as_text"),
    ("_data", "as_data"),
    ("_list", "as_list"),
    ("_pairs", "as_pairs"),
    ("_length", "size_of"),
    ("_alike", "as_value"),
    ("_factor", "as_value"),
    ("_number", "as_value"),
    ("_flag", "as_flag"),
    ("string", "as_text"),
    ("safe", "as_text"),
    ("load", "as_data"),
    ("items", "as_pairs"),
    ("dump", "to_json"),
    ("tojson", "to_json"),
    ("join", "join_texts"),
    ("truncate", "cut_short"),
    ("wordcount", "count_spaced"),
    ("split", "split_text"),
];
/// Those that both engines have just as the page does, and those that only Jinja2 has.
const ALIKE: &str = "upper lower trim capitalize replace default d first last list reverse sort sum abs int length count";
const IN_JINJA2: &str = "min max unique map select reject selectattr rejectattr";
const TESTS: &str = "not defined undefined none odd even divisibleby string number";
const OF_LOOP: &str = "index index0 revindex revindex0 first last length";
/// What a bracket may follow without that being a call of the template's own making.
const BEFORE_BRACKET: &str = "if elif else in is not and or range lookup";
/// Names that mean something else to one of the engines, or to promptfoo.
const TAKEN: &str = "true false none null True False None loop self super dict cycler joiner lipsum \
    namespace env constructor toString valueOf hasOwnProperty";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Whether a template can call a variable by this name.
pub fn is_free(name: &str) -> bool {
    is_word(name) && !is_among(BEFORE_BRACKET, name) && !is_among(TAKEN, name)
}

pub struct Translator<'a> {
    pub language: Language,
    /// The functions of the programs, by their names in the templates.
    pub filters: BTreeMap<String, &'static str>,
    pub notes: &'a mut Notes,
}

/// A word of a tag, and whether white space stood before it.
type Token<'a> = (&'a str, bool);

impl Translator<'_> {
    pub fn template(&mut self, text: &str, vars: &Vars) -> Result<String, Message> {
        let (mut out, mut loops) = (String::new(), 0);
        for chunk in wording::chunks(text, vars) {
            let tag = match chunk {
                Chunk::Text(text) => {
                    out += &wording::as_template(&text);
                    continue;
                }
                Chunk::Tag(tag, words) => templates::rewritten(tag, &words),
            };
            let inner = &tag[2..tag.len() - 2];
            let inner = inner.strip_prefix(['-', '+']).unwrap_or(inner);
            let tokens = tokens(inner.strip_suffix(['-', '+']).unwrap_or(inner));
            let inner = self.tag(&tokens, tag.starts_with("{%"))?;
            if tag.starts_with("{%") {
                let has = |word: &str| tokens.iter().any(|token| token.0 == word);
                match tokens.first().map_or("", |token| token.0) {
                    "for" if has("if") => self.doubt_in_nunjucks("for … if"),
                    "set" if loops > 0 => self.doubt_in_nunjucks("set"),
                    _ => {}
                }
                loops += i32::from(has("for")) - i32::from(has("endfor"));
                out += &format!("{{% {inner} %}}");
            } else if self.language == Language::Python {
                out += &format!("{{{{ {inner} }}}}");
            } else {
                // Nunjucks has nothing like Jinja2's `finalize`, and would print a list as a,b.
                let inner = if is_word(&inner) { inner } else { format!("({inner})") };
                out += &format!("{{{{ {inner}|{} }}}}", self.filter("_text"));
            }
        }
        Ok(out)
    }

    fn tag(&mut self, tokens: &[Token], is_statement: bool) -> Result<String, Message> {
        let word = |at: usize| tokens.get(at).map_or("", |token| token.0);
        let refusal = |name: &str| Message::new("get-code.template-call").with("name", name);
        let mut is_target = is_statement && ["for", "set"].contains(&word(0));
        let (mut out, mut at) = (String::new(), 0);
        // Nunjucks's own `a.b` and `a[b]` reach JavaScript's `Function`, so there they become a filter.
        let (is_guarded, mut follows_value, mut closers) =
            (self.language == Language::TypeScript, false, Vec::new());
        while let Some(&(token, is_spaced)) = tokens.get(at) {
            let (before, after) = (at.checked_sub(1).map_or("", word), word(at + 1));
            let method =
                METHODS.iter().find(|it| token == "." && it.0 == after && word(at + 2) == "(");
            let is_test = before == "is" || before == "not" && at > 1 && word(at - 2) == "is";
            is_target &= at < 2 || before == "," || !["in", "="].contains(&token);
            let (used, written) = match token {
                // Nunjucks has no sandbox, so nothing may be called that the template could have chosen.
                _ if is_target && is_among(BEFORE_BRACKET, token) => return Err(refusal(token)),
                "_case" if after == "[" && word(at + 3) == "]" && word(at + 2).starts_with('"') => {
                    let name = word(at + 2).trim_matches('"');
                    (
                        4,
                        if is_free(name) {
                            name.to_owned()
                        } else {
                            format!("lookup({})", word(at + 2))
                        },
                    )
                }
                "|" if ["_weighed", "_kept"].contains(&after) => (2, String::new()),
                "|" if after == "_list"
                    && word(at + 2) == "|"
                    && is_among("items dictsort join", word(at + 3)) =>
                {
                    (2, String::new())
                }
                "|" if after.starts_with(is_name_char) => (2, format!("|{}", self.filter(after))),
                "filter" if is_statement && at == 0 => {
                    (2, format!("filter {}", self.filter(after)))
                }
                "." if method.is_some() => {
                    let name = method.map_or("", |it| it.1);
                    let first = if is_among("items join", name) { "_data" } else { "_text" };
                    (2, format!("|{}|{}", self.filter(first), self.filter(name)))
                }
                "." if word(at + 2) == "(" => return Err(refusal(after)),
                "." if is_digits(before) && is_digits(after) && (at < 2 || word(at - 2) != ".") => {
                    (2, format!(".{after}"))
                }
                "." if before == "loop" && is_among(OF_LOOP, after) => (2, format!(".{after}")),
                "." if is_guarded => {
                    if before == "loop" {
                        self.doubt(after);
                    }
                    let key = if after.starts_with(is_name_char) {
                        after
                    } else {
                        return Err(refusal("."));
                    };
                    (2, format!("|{}('{key}')", self.filter("_field")))
                }
                "[" if is_guarded && follows_value => {
                    closers.push(")");
                    (1, format!("|{}(", self.filter("_field")))
                }
                "[" => {
                    closers.push("]");
                    (1, token.to_owned())
                }
                "]" => (1, closers.pop().unwrap_or(token).to_owned()),
                "True" | "False" | "None" => (1, token.to_lowercase()),
                _ if is_test && token.starts_with(is_name_char) => {
                    if !is_among(TESTS, token) {
                        self.doubt(token);
                    }
                    (1, token.to_owned())
                }
                _ => {
                    let is_own = is_among(BEFORE_BRACKET, token);
                    if after == "(" && token.starts_with(is_name_char) && !is_own {
                        return Err(refusal(token));
                    }
                    if ["/", "**", ":"].contains(&token) {
                        self.doubt_in_nunjucks(token);
                    }
                    (1, token.to_owned())
                }
            };
            if token == "("
                && (before.ends_with([')', ']', '}', '"', '\''])
                    || before.starts_with('_') && word(at.saturating_sub(2)) == "|")
            {
                return Err(refusal("(…)"));
            }
            // To Nunjucks, r/ opens a pattern, and a quote right after a name is part of that name.
            let is_apart =
                token.starts_with(['/', '"', '\'']) && before.ends_with(|c| !"([".contains(c));
            out.extend([if is_spaced || is_apart { " " } else { "" }, &written]);
            if let Some(last) = written.chars().last() {
                let is_operator =
                    is_among(BEFORE_BRACKET, &written) && !is_among("range lookup", &written);
                follows_value = ")]}\"'".contains(last) || is_name_char(last) && !is_operator;
            }
            at += used;
        }
        Ok(out.trim().to_owned())
    }

    /// The name by which the template has this filter of the page's.
    fn filter(&mut self, name: &str) -> String {
        let counts = self.language == Language::TypeScript && ["length", "count"].contains(&name);
        let own = OWN.iter().find(|(page, _)| *page == name).map(|(_, function)| *function);
        let Some(function) = own.or(counts.then_some("count_of")) else {
            match is_among(IN_JINJA2, name) {
                true => self.doubt_in_nunjucks(name),
                false if !is_among(ALIKE, name) => self.doubt(name),
                false => {}
            }
            return name.to_owned();
        };
        let name = if name.starts_with('_') { function } else { name };
        self.filters.insert(name.to_owned(), function);
        name.to_owned()
    }

    fn doubt(&mut self, name: &str) {
        let engine = self.language.pick("Jinja2", "Nunjucks");
        self.notes.name(Message::new("get-code.template").with("engine", engine), name);
    }

    fn doubt_in_nunjucks(&mut self, name: &str) {
        if self.language == Language::TypeScript {
            self.doubt(name);
        }
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

fn is_digits(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

/// The page has carried the tag out, so its quotes are paired.
fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    loop {
        let text = rest.trim_start();
        let length = match text.chars().next() {
            None => return tokens,
            Some(quote @ ('"' | '\'')) => {
                let mut is_escaped = false;
                let end = text.char_indices().skip(1).find(|(_, c)| {
                    let closes = *c == quote && !is_escaped;
                    is_escaped = *c == '\\' && !is_escaped;
                    closes
                });
                end.map_or(text.len(), |(at, _)| at + 1)
            }
            Some(c) if is_name_char(c) => text.find(|c| !is_name_char(c)).unwrap_or(text.len()),
            Some(_)
                if ["==", "!=", "<=", ">=", "**", "//"].iter().any(|it| text.starts_with(it)) =>
            {
                2
            }
            Some(_) => 1,
        };
        tokens.push((&text[..length], text.len() < rest.len()));
        rest = &text[length..];
    }
}
