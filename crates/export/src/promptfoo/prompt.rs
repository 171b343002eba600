//! The config's prompt. It is a chat in JSON, in which promptfoo fills each text in just once.
//!
//! A config can bring no filters of its own. So a template stays one only where plain Nunjucks gives
//! the page's text in every case. Any other is filled in here, and stands in the tests.

use reflexion_core::recipe::template::{self, Kind, Word};
use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::text::Message;
use reflexion_engine::templates;
use serde_json::{Value, json};

use super::vars::{Columns, is_inert, is_printable, sealed};
use crate::notes::Notes;
use crate::program::is_free;
use crate::request;
use crate::wording::{self, Bit, Chunk};

pub fn write<'a>(
    recipe: &'a Recipe,
    columns: &mut Columns<'a>,
    notes: &mut Notes,
) -> Result<String, Message> {
    let turns = wording::turns(recipe);
    let texts_of = |text: &str| {
        let filled = recipe.cases.iter().map(|case| match template::has_logic(text) {
            true => templates::fill(text, &case.vars),
            false => Ok(template::fill_from(text, &case.vars)),
        });
        filled.collect::<Result<Vec<_>, _>>()
    };
    for turn in &turns {
        let is_sent = texts_of(turn.1)?.iter().all(|text| !text.trim().is_empty());
        if !is_sent || wording::conversation(recipe, *turn).is_some() {
            return whole(recipe, columns, notes);
        }
    }

    let mut messages = Vec::new();
    for (at, (voice, text)) in turns.iter().enumerate() {
        let (text, is_last) = (text.trim_end(), at + 1 == turns.len());
        let texts = texts_of(text)?;
        let [leads, trails] = [str::trim_start as fn(&str) -> &str, str::trim_end]
            .map(|trimmed| texts.iter().any(|text| trimmed(text).len() < text.len()));
        let own = match template::has_logic(text) {
            _ if leads && trails => None,
            true => with_logic(text, recipe, columns),
            false => Some(plain(&wording::bits(text, &[]), "", columns)),
        };
        let mut content = match own {
            Some(own) if trails => format!("{{% filter trim %}}{own}{{% endfilter %}}"),
            Some(own) => own,
            None => {
                let name =
                    if is_last { "prompt".to_owned() } else { format!("{}_turn", voice.name()) };
                notes.name(Message::new("get-code.filled-in"), &name);
                let texts = texts.iter().map(|text| text.trim_end().to_owned());
                format!("{{{{ {} }}}}", columns.add_texts(&name, texts.collect()))
            }
        };
        if is_last {
            content = plain(&wording::first_briefing(recipe, true), &content, columns);
        }
        messages.push(json!({ "role": voice.name(), "content": content }));
    }
    Ok(format!("{:#}", Value::from(messages)))
}

/// For cases that do not all have the same turns.
fn whole(recipe: &Recipe, columns: &mut Columns, notes: &mut Notes) -> Result<String, Message> {
    notes.name(Message::new("get-code.filled-in"), "messages");
    let chats = (0..recipe.cases.len()).map(|index| request::messages(recipe, index));
    let chats = chats.collect::<Result<Vec<_>, _>>()?;
    Ok(match chats.iter().all(is_inert) {
        true => format!("{{{{ {} | dump }}}}", columns.add("messages", chats)),
        false => {
            let texts = chats.iter().map(|chat| sealed(chat).into());
            format!("{{{{ {} | load | dump }}}}", columns.add("messages", texts.collect()))
        }
    })
}

/// `task` is a template already.
fn plain(bits: &[Bit], task: &str, columns: &mut Columns) -> String {
    let written = |bit: &Bit| match bit {
        Bit::Text(text) => wording::as_template(text),
        Bit::Variable(name) => format!("{{{{ {} }}}}", columns.print(name)),
        Bit::Part(_) => task.to_owned(),
    };
    bits.iter().map(written).collect()
}

/// The variable of each open loop, with every item that it takes.
type Loops<'a> = Vec<(String, Vec<&'a Value>)>;

fn with_logic<'a>(text: &str, recipe: &'a Recipe, columns: &mut Columns<'a>) -> Option<String> {
    let (mut out, mut loops) = (String::new(), Loops::new());
    for chunk in wording::chunks(text, &recipe.cases[0].vars) {
        out += &match chunk {
            Chunk::Text(text) => wording::as_template(&text),
            Chunk::Tag(tag, words) if tag.starts_with("{%") => {
                format!("{{% {} %}}", statement(&words, &mut loops, columns)?)
            }
            Chunk::Tag(_, words) => format!("{{{{ {} }}}}", expression(&words, &loops, columns)?),
        };
    }
    Some(out)
}

/// Every value that `word` can have, if Nunjucks finds it under the same name.
fn values<'a>(word: &Word, loops: &Loops<'a>, columns: &Columns<'a>) -> Option<Vec<&'a Value>> {
    if word.kind == Kind::Variable {
        return columns.values(word.text);
    }
    let (name, field) = word.text.split_once('.').unwrap_or((word.text, ""));
    let (_, items) = loops.iter().rfind(|(own, _)| word.kind == Kind::Name && own == name)?;
    match field {
        "" => Some(items.clone()),
        _ if is_free(field) => items.iter().map(|&item| item.get(field)).collect(),
        _ => None,
    }
}

fn is_plain_string(word: &Word) -> bool {
    word.kind == Kind::Text
        && !word.text.replace(r"\n", "").contains(['\\', '{', '}'])
        && !word.text.contains("env")
}

fn statement<'a>(words: &[Word], loops: &mut Loops<'a>, columns: &Columns<'a>) -> Option<String> {
    let texts = Vec::from_iter(words.iter().map(|word| word.text));
    let all = |at: usize, is: &dyn Fn(&Value) -> bool| {
        Some(values(&words[at], loops, columns)?.into_iter().all(is))
    };
    // The page reads the texts "false" and "0" as false, and Nunjucks an empty list as true.
    let is_flag = |value: &Value| match value {
        Value::String(text) => {
            let text = text.trim().to_ascii_lowercase();
            !["false", "[]", "{}"].contains(&text.as_str()) && text.parse() != Ok(0.0_f64)
        }
        Value::Array(items) => !items.is_empty(),
        Value::Object(keys) => !keys.is_empty(),
        _ => true,
    };
    let is_alike = match texts[..] {
        ["else" | "endif"] => true,
        ["if" | "elif", _] | ["if" | "elif", "not", _] => all(texts.len() - 1, &is_flag)?,
        ["if" | "elif", _, "==" | "!=", _] => {
            is_plain_string(&words[3]) && all(1, &Value::is_string)?
        }
        ["for", name, "in", _] if is_free(name) => {
            let lists = values(&words[3], loops, columns)?.into_iter().map(Value::as_array);
            let items = lists.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
            loops.push((name.to_owned(), items));
            true
        }
        ["endfor"] => loops.pop().is_some(),
        _ => false,
    };
    is_alike.then(|| texts.join(" "))
}

fn expression<'a>(words: &[Word], loops: &Loops<'a>, columns: &mut Columns<'a>) -> Option<String> {
    let texts = Vec::from_iter(words.iter().map(|word| word.text));
    match texts[..] {
        [name] if words[0].kind == Kind::Variable => return Some(columns.print(name)),
        [name @ ("loop.index" | "loop.index0")] if !loops.is_empty() => return Some(name.into()),
        _ => {}
    }
    let values = values(words.first()?, loops, columns)?;
    let all = |is: &dyn Fn(&Value) -> bool| values.iter().all(|value| is(value));
    let is_flat =
        |value: &Value| value.as_array().is_some_and(|items| items.iter().all(is_printable));
    match texts[..] {
        [name] => all(&is_printable).then(|| name.into()),
        [name, "|", filter @ ("upper" | "lower" | "trim")] => {
            all(&Value::is_string).then(|| format!("{name} | {filter}"))
        }
        [name, "|", "length"] => all(&Value::is_array).then(|| format!("{name} | length")),
        [name, "|", "dump" | "tojson"] => {
            all(&|it| it.is_string() || is_flat(it)).then(|| format!("{name} | dump"))
        }
        [name, "|", "join", "(", between, ")"] if is_plain_string(&words[4]) => {
            all(&is_flat).then(|| format!("{name} | join({between})"))
        }
        _ => None,
    }
}
