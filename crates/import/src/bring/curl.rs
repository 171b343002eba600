//! A curl command. Only its body is used: its address and headers are where a key would be.

use reflexion_core::brought::{base_name, from_curl};
use reflexion_core::text::Message;
use serde_json::Value;

use super::shell::{Command, Dialect, Word};
use super::spot::{at_line, in_file};
use super::{Reader, request};

/// The options whose value is the body.
const DATA: [&str; 6] = ["-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--json"];
const HEADERS: [&str; 2] = ["-H", "--header"];
const CREDENTIALS: [&str; 5] = ["-u", "--user", "--oauth2-bearer", "-b", "--cookie"];

/// What matters of a command.
#[derive(Default)]
struct Call {
    line: usize,
    data: Vec<Word>,
    /// Credentials too, under the name of their option.
    headers: Vec<(String, String)>,
    others: Vec<String>,
}

pub fn read(text: &str, reader: &mut Reader) -> Result<Value, Message> {
    let text = without_prompts(text);
    // Nothing says which shell it was written for, but only the right one makes JSON of the body.
    let mut scripts = Dialect::likeliest_first(&text).map(|dialect| dialect.split(&text));
    let gives_json = |commands: &Result<Vec<Command>, Message>| {
        let body = commands.as_ref().ok().and_then(|commands| calls(commands).into_iter().next());
        let body = body.map(|call| joined(&call.data).text);
        body.is_some_and(|text| serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok())
    };
    let fitting = scripts.iter().position(gives_json);
    scripts.swap(0, fitting.unwrap_or(0));
    let [commands, ..] = scripts;
    let commands = commands?;

    let mut calls = calls(&commands).into_iter();
    let line = text.lines().position(|line| from_curl(line).is_some()).unwrap_or(0) + 1;
    let call = calls.next().ok_or_else(|| at_line(line, Message::new("bring.curl.no-body")))?;
    for other in calls {
        reader.notes.name(Message::new("bring.curl.others"), &other.line.to_string());
    }
    note_private(&call, &commands, reader);

    let mut body = joined(&call.data);
    if let Some(path) = file_in(&body.text).map(String::from) {
        body = match written_to(&path, &commands) {
            Some(written) => written,
            None => return from_file(&path, body.line, reader),
        };
    }
    if !body.text.trim_start().starts_with(['{', '[']) {
        let problem = match body.unexpanded.is_empty() {
            true => Message::new("bring.curl.not-json"),
            false => Message::new("bring.curl.variable-body"),
        };
        return Err(at_line(body.line, problem));
    }
    for name in &body.unexpanded {
        reader.notes.name(Message::new("bring.curl.unexpanded"), name);
    }
    // So that a mistake in the body has its place in the command.
    let lead = "\n".repeat(body.line - 1) + &" ".repeat(body.column);
    request::read_json(&(lead + &body.text), reader)
}

fn from_file(path: &str, line: usize, reader: &mut Reader) -> Result<Value, Message> {
    let Some(&at) = reader.files.find(path)?.first() else {
        let problem = match path {
            "-" => Message::new("bring.curl.no-body"),
            _ => Message::new("bring.curl.file").with("name", base_name(path)),
        };
        return Err(at_line(line, problem));
    };
    let (name, text) = (reader.files.file(at).name, reader.files.text(at)?);
    request::read_json(&text, reader).map_err(|cause| in_file(name, cause))
}

/// A `$ ` before the command, and the `> ` that a terminal puts before its further lines. No column moves.
fn without_prompts(text: &str) -> String {
    let mut is_transcript = false;
    let line = |line: &str| {
        let rest = match from_curl(line) {
            Some(command) => {
                is_transcript = !line[..line.len() - command.len()].trim().is_empty();
                command
            }
            None if is_transcript => line.strip_prefix("> ").unwrap_or(line),
            None => line.strip_prefix("$ ").unwrap_or(line),
        };
        " ".repeat(line[..line.len() - rest.len()].chars().count()) + rest
    };
    // No line of JSON begins like these, so a body stays as it is.
    Vec::from_iter(text.split('\n').map(line)).join("\n")
}

/// The curl commands that have a body.
fn calls(commands: &[Command]) -> Vec<Call> {
    let call = |command: &Command| {
        let is_curl = |word: &Word| ["curl", "curl.exe"].contains(&word.text.as_str());
        let mut words = command.words.iter().skip_while(|word| !is_curl(word));
        let mut call = Call { line: words.next()?.line, ..Call::default() };
        while let Some(word) = words.next() {
            let Some((option, attached)) = option(&word.text) else {
                call.others.push(word.text.clone());
                continue;
            };
            let value = match attached {
                "" => words.next().cloned()?,
                text => Word { text: text.to_owned(), ..word.clone() },
            };
            match value.text.split_once(':') {
                _ if DATA.contains(&option) => call.data.push(value),
                Some((name, text)) if HEADERS.contains(&option) => {
                    call.headers.push((name.trim().to_owned(), text.to_owned()))
                }
                _ => call.headers.push((option.to_owned(), value.text.replace(':', " "))),
            }
        }
        (!call.data.is_empty()).then_some(call)
    };
    commands.iter().filter_map(call).collect()
}

/// One of the options that matter, with its value if that stands in the same word.
fn option(word: &str) -> Option<(&'static str, &str)> {
    let mut known = DATA.into_iter().chain(HEADERS).chain(CREDENTIALS);
    // A word processor makes one dash of one hyphen or two.
    let name = word.strip_prefix("--").or(word.strip_prefix(['–', '—']));
    if let Some((name, value)) = name.map(|name| name.split_once('=').unwrap_or((name, ""))) {
        return known.find(|option| option.trim_start_matches('-') == name).zip(Some(value));
    }
    // As in `-sSd`, these letters take no value.
    let rest = word.strip_prefix('-')?.trim_start_matches(|c| "sSLkivfNg".contains(c));
    known.filter(|it| it.len() == 2).find_map(|it| Some((it, rest.strip_prefix(&it[1..])?)))
}

/// `data` is not empty.
fn joined(data: &[Word]) -> Word {
    let mut body = data[0].clone();
    for part in &data[1..] {
        body.text += &part.text;
        body.unexpanded.extend(part.unexpanded.iter().cloned());
    }
    // Before version 7.3, PowerShell left it to the writer to escape the quotes for the program.
    if body.text.split('"').next().is_some_and(|before| before.ends_with('\\')) {
        body.text = super::shell::without_quote_escapes(&body.text);
    }
    body
}

/// As in `@body.json` or `$(cat body.json)`. Standard input is `-`.
fn file_in(body: &str) -> Option<&str> {
    let read = || body.strip_prefix("$(cat ").or(body.strip_prefix("$(<"))?.strip_suffix(')');
    let path = body.strip_prefix('@').or_else(read)?.trim();
    Some(if path == "/dev/stdin" { "-" } else { path })
}

/// What the script itself gives to `path`, through a heredoc or `echo`.
fn written_to(path: &str, commands: &[Command]) -> Option<Word> {
    let given = |command: &Command| {
        let is_echo = command.words.first().is_some_and(|word| word.text == "echo");
        let is_body = |word: &&Word| is_echo && word.text.trim_start().starts_with('{');
        command.input.clone().or_else(|| command.words.iter().find(is_body).cloned())
    };
    let names_it = |command: &&Command| {
        path == "-" || command.words.iter().any(|word| word.text.trim_start_matches('>') == path)
    };
    commands.iter().filter(names_it).find_map(given)
}

fn note_private(call: &Call, commands: &[Command], reader: &mut Reader) {
    reader.notes.private("URL");
    call.others.iter().for_each(|word| reader.secrets.learn_address(word));
    for (name, value) in &call.headers {
        let is_option = name.starts_with('-');
        reader.secrets.learn(if is_option { "key" } else { name }, &value.as_str().into());
        let is_name = name.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c));
        if is_name && !["content-type", "accept"].contains(&name.to_lowercase().as_str()) {
            reader.notes.private(name);
        }
    }
    for word in commands.iter().flat_map(|command| command.words.iter().take(2)) {
        if let Some((name, value)) = word.text.split_once('=') {
            reader.secrets.learn(name, &value.into());
        }
    }
}
