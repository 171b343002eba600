//! Values as Python and JavaScript write them. Both an expected value and a result are read here,
//! so nothing is run and no digit is lost.

use std::collections::BTreeMap;

use super::datum::Datum;
use crate::recipe::{Language, json};

/// The value that all of `text` spells, if it is a literal.
pub fn parse(text: &str, language: Language) -> Option<Datum> {
    let mut reader = Reader { rest: text, python: language == Language::Python };
    reader.value(0).filter(|_| reader.rest.trim().is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    python: bool,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.take(|c| c.is_alphanumeric() || "_$.".contains(c))
    }

    fn at_quote(&self) -> bool {
        self.rest.starts_with(['"', '\'']) || !self.python && self.rest.starts_with('`')
    }

    fn value(&mut self, depth: usize) -> Option<Datum> {
        if depth > json::MAX_DEPTH {
            return None;
        }
        if self.eat("[") {
            return self.items("]", depth).map(Datum::List);
        }
        if self.eat("{") {
            return self.braces(depth);
        }
        if self.python && self.eat("(") {
            return self.tuple(depth);
        }
        let is_negative = self.eat("-");
        let is_signed = is_negative || self.eat("+");
        let word = self.word();
        let value = match word.chars().next() {
            _ if self.at_quote() => self.string(word)?,
            Some('0'..='9' | '.') => self.number(word)?,
            _ => self.named(word, depth)?,
        };
        match value {
            Datum::Integer(digits) if is_negative && digits != "0" => {
                Some(Datum::Integer(format!("-{digits}")))
            }
            Datum::Float(number) if is_negative => Some(Datum::Float(-number)),
            Datum::Integer(_) | Datum::Float(_) => Some(value),
            _ => (!is_signed).then_some(value),
        }
    }

    fn items(&mut self, end: &str, depth: usize) -> Option<Vec<Datum>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(self.value(depth + 1)?);
            if !self.eat(",") {
                return self.eat(end).then_some(items);
            }
        }
        Some(items)
    }

    fn tuple(&mut self, depth: usize) -> Option<Datum> {
        if self.eat(")") {
            return Some(Datum::List(Vec::new()));
        }
        let first = self.value(depth + 1)?;
        if !self.eat(",") {
            return self.eat(")").then_some(first);
        }
        Some(Datum::List([first].into_iter().chain(self.items(")", depth)?).collect()))
    }

    fn braces(&mut self, depth: usize) -> Option<Datum> {
        let mut entries = BTreeMap::new();
        while !self.eat("}") {
            let is_name =
                self.rest.trim_start().starts_with(|c: char| c.is_alphabetic() || "_$".contains(c));
            let key = match is_name && !self.python {
                true => Datum::Text(self.word().to_owned()),
                false => self.value(depth + 1)?,
            };
            if !self.eat(":") {
                let rest = if self.eat(",") {
                    self.items("}", depth)?
                } else {
                    self.eat("}").then(Vec::new)?
                };
                let set = Datum::set([key].into_iter().chain(rest));
                return (self.python && entries.is_empty()).then_some(set);
            }
            entries.insert(key.into_key(), self.value(depth + 1)?);
            if !self.eat(",") {
                return self.eat("}").then_some(Datum::Map(entries));
            }
        }
        Some(Datum::Map(entries))
    }

    fn named(&mut self, word: &str, depth: usize) -> Option<Datum> {
        Some(match (word, self.python) {
            ("null", _) | ("None", true) => Datum::Null,
            ("true", _) | ("True", true) => Datum::Bool(true),
            ("false", _) | ("False", true) => Datum::Bool(false),
            ("undefined", false) => Datum::Tagged("undefined", Box::new(Datum::Null)),
            ("inf" | "math.inf", true) | ("Infinity", false) => Datum::Float(f64::INFINITY),
            ("nan" | "math.nan", true) | ("NaN", false) => Datum::Float(f64::NAN),
            ("new", false) => {
                let class = self.word();
                return self.built(class, depth);
            }
            (_, true) => return self.built(word, depth),
            _ => return None,
        })
    }

    /// The values that have no other spelling than a call.
    fn built(&mut self, name: &str, depth: usize) -> Option<Datum> {
        let mut arguments = self.eat("(").then(|| self.items(")", depth))??;
        let argument = arguments.pop().unwrap_or(Datum::List(Vec::new()));
        match (name, argument, self.python) {
            _ if !arguments.is_empty() => None,
            ("set" | "frozenset", Datum::List(items), true)
            | ("Set", Datum::List(items), false) => Some(Datum::set(items)),
            ("frozenset", set @ Datum::Tagged("set", _), true) => Some(set),
            ("Map", Datum::List(pairs), false) => {
                let entry = |pair| {
                    let Datum::List(pair) = pair else { return None };
                    let [key, value] = <[Datum; 2]>::try_from(pair).ok()?;
                    Some((key.identity(), value))
                };
                let entries = pairs.into_iter().map(entry).collect::<Option<_>>()?;
                Some(Datum::Tagged("Map", Box::new(Datum::Map(entries))))
            }
            ("float", Datum::Text(text), true) => match text.to_ascii_lowercase().as_str() {
                "inf" | "+inf" | "infinity" => Some(Datum::Float(f64::INFINITY)),
                "-inf" | "-infinity" => Some(Datum::Float(f64::NEG_INFINITY)),
                "nan" => Some(Datum::Float(f64::NAN)),
                _ => None,
            },
            _ => None,
        }
    }

    fn number(&mut self, word: &str) -> Option<Datum> {
        let mut text = word.replace('_', "").to_ascii_lowercase();
        if !self.python && text.ends_with('n') {
            text.pop();
        }
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if let Some(digits) = text.strip_prefix(prefix) {
                return Some(Datum::Integer(u64::from_str_radix(digits, radix).ok()?.to_string()));
            }
        }
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return (text == "0" || !text.starts_with('0')).then_some(Datum::Integer(text));
        }
        if text.ends_with('e') && self.rest.starts_with(['+', '-']) {
            let (sign, rest) = self.rest.split_at(1);
            self.rest = rest;
            text += sign;
            text += self.take(|c| c.is_ascii_digit());
        }
        json::number(&text).map(Datum::Float)
    }

    fn string(&mut self, prefix: &str) -> Option<Datum> {
        let prefix = prefix.to_ascii_lowercase();
        if !(prefix.is_empty() || self.python && ["r", "u", "b", "rb", "br"].contains(&&*prefix)) {
            return None;
        }
        let is_triple = self.python && ["\"\"\"", "'''"].iter().any(|it| self.rest.starts_with(it));
        let (quote, rest) = self.rest.split_at(if is_triple { 3 } else { 1 });
        self.rest = rest;
        // Two escapes may be the halves of one character.
        let mut units: Vec<u16> = Vec::new();
        while !self.rest.starts_with(quote) {
            match self.next()? {
                '\\' if prefix.contains('r') => {
                    units.push(b'\\'.into());
                    units.extend(&*self.next()?.encode_utf16(&mut [0; 2]));
                }
                '\\' => self.escape(&mut units)?,
                other => units.extend(&*other.encode_utf16(&mut [0; 2])),
            }
        }
        self.rest = &self.rest[quote.len()..];
        let text = Datum::Text(String::from_utf16_lossy(&units));
        Some(if prefix.contains('b') { Datum::Tagged("bytes", Box::new(text)) } else { text })
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn escape(&mut self, units: &mut Vec<u16>) -> Option<()> {
        let code = match self.next()? {
            '\n' => return Some(()),
            'n' => 10,
            'r' => 13,
            't' => 9,
            'b' => 8,
            'f' => 12,
            'v' => 11,
            'a' if self.python => 7,
            'x' => self.hex(2)?,
            'u' if !self.python && self.eat("{") => {
                let code = self.hex(self.rest.find('}')?)?;
                self.eat("}").then_some(code)?
            }
            'u' => self.hex(4)?,
            'U' if self.python => self.hex(8)?,
            'N' if self.python => return None,
            first @ '0'..='7' => {
                let more = self.rest.bytes().take(2).take_while(|it| (b'0'..b'8').contains(it));
                let (digits, rest) = self.rest.split_at(more.count());
                self.rest = rest;
                u32::from_str_radix(&format!("{first}{digits}"), 8).ok()?
            }
            other => {
                // Python keeps the backslash of an escape that it does not know.
                units.extend((self.python && !"\\'\"".contains(other)).then_some(u16::from(b'\\')));
                other.into()
            }
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        Some(())
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        u32::from_str_radix(digits, 16).ok()
    }
}
