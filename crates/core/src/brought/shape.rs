//! Telling the forms apart by their outline, so that one with a slip still gets its own reader's error.

use serde_json::Value;

use crate::recipe::{json, template};

/// At the top of a promptfoo config.
const CONFIG_KEYS: [&str; 7] =
    ["prompts", "providers", "targets", "tests", "defaultTest", "scenarios", "redteam"];
/// How a request begins that was copied in some form other than curl.
const OTHER_CALLS: [&str; 7] = [
    "fetch(",
    "await fetch(",
    "Invoke-WebRequest ",
    "Invoke-RestMethod ",
    "$session = New-Object ",
    "wget -",
    "POST /",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// promptfoo's.
    Config,
    Curl,
    /// The body of a chat request, or only its messages.
    Request,
    /// A request as `fetch`, PowerShell or the like. It is not read, but it may hold a key.
    OtherCall,
    Recipe,
    /// Prose with `{{variables}}`.
    Prompt,
}

impl Shape {
    /// `None` for cases, for other data, and for prose that could be a column of cases.
    pub fn of(file_name: &str, text: &str) -> Option<Self> {
        let text = unfenced(text);
        let start = text.trim_start();
        if is_curl(start) {
            return Some(Self::Curl);
        } else if OTHER_CALLS.iter().any(|opening| start.starts_with(opening)) {
            return Some(Self::OtherCall);
        }
        let mut opening = start.chars().filter(|c| !c.is_whitespace());
        if let (Some('{' | '['), Some('"' | '“' | '\'')) | (Some('['), Some('{' | '[')) =
            (opening.next(), opening.next())
        {
            return of_json(start);
        }
        let name = file_name.to_ascii_lowercase();
        let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
        let lines = || text.split(['\n', '\r']).filter(|line| !is_remark(line));
        let first = lines().next()?;
        let indent = &first[..first.len() - first.trim_start().len()];
        let keys = lines().filter_map(|line| Some(line.strip_prefix(indent)?.split_once(':')?.0));
        let keys: Vec<_> = keys.filter(|key| !key.starts_with([' ', '-'])).collect();
        let tabs = |line: &str| line.matches('\t').count();
        let is_sheet = first.trim().contains('\t') && lines().nth(1).map(tabs) == Some(tabs(first));
        let is_prompt = || !is_yaml && !is_sheet && template::variables(text).next().is_some();
        by_keys(&|key| keys.contains(&key), is_yaml)
            .or_else(|| (!is_header(first) && is_prompt()).then_some(Self::Prompt))
    }
}

/// `is_data`: it is known not to be prose, in which a line may well begin with `tests:`.
fn by_keys(has: &dyn Fn(&str) -> bool, is_data: bool) -> Option<Shape> {
    let any = |keys: &[&str]| keys.iter().any(|key| has(key));
    let of_config = CONFIG_KEYS.iter().filter(|key| has(key)).count();
    let is_own = any(&["checks", "cases", "version"]);
    Some(match () {
        _ if has("prompt") && is_own && !has("providers") => Shape::Recipe,
        _ if has("checks") => return None,
        _ if of_config > 1 || of_config == 1 && is_data && !is_own && !has("prompt") => {
            Shape::Config
        }
        _ if has("model") && has("messages") => Shape::Request,
        _ if is_data && has("model") && any(&["prompt", "input"]) => Shape::Request,
        _ if is_data && any(&["messages", "contents"]) && !has("prompt") && !is_own => {
            Shape::Request
        }
        _ => return None,
    })
}

fn of_json(text: &str) -> Option<Shape> {
    let mentions =
        |key: &str| ['"', '”', '\''].iter().any(|end| text.contains(&format!("{key}{end}")));
    // Most JSON is cases, and may be large.
    if !["prompt", "prompts", "providers", "role", "model", "parts"].into_iter().any(mentions) {
        return None;
    }
    let is_turn = |turn: &Value| {
        let is_known = |key: &String| ["role", "content", "name"].contains(&key.as_str());
        turn["role"].is_string() && turn.as_object().is_some_and(|keys| keys.keys().all(is_known))
    };
    let parsed = json::parse(text).ok();
    match &parsed {
        Some(Value::Array(turns)) => return turns.iter().all(is_turn).then_some(Shape::Request),
        // A file of cases may have columns with these names.
        Some(keys) if keys["messages"][0].is_string() || keys["model"].is_array() => return None,
        // A broken list, or a value on each line.
        None if text.starts_with('[') || json::parse(text.lines().next()?).is_ok() => return None,
        _ => {}
    }
    let has = |key: &str| parsed.as_ref().map_or_else(|| mentions(key), |it| it.get(key).is_some());
    // promptfoo's tests alone are cases, and so is a column of prompts beside other columns.
    let is_column = |keys: &Value| {
        let has_others = keys.as_object().is_some_and(|keys| keys.len() > 1);
        (has_others || keys["prompts"][0].is_object())
            && CONFIG_KEYS.into_iter().filter(|key| has(key)).count() < 2
    };
    let is_tests = !["prompts", "providers", "targets"].into_iter().any(has)
        || parsed.as_ref().is_some_and(is_column);
    by_keys(&has, true).filter(|shape| *shape != Shape::Config || !is_tests)
}

fn is_remark(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#') || line == "---"
}

/// Whether a table could begin with this line.
fn is_header(line: &str) -> bool {
    let is_name = |cell: &str| {
        (1..=3).contains(&cell.split_whitespace().count()) && !cell.contains(['.', ':', '!', '{'])
    };
    line.contains("__expected")
        || line.trim().contains(['\t', ',', ';']) && line.split(['\t', ',', ';']).all(is_name)
}

/// A script that calls curl, perhaps after it has set a key or written the body.
fn is_curl(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).filter(|line| !is_remark(line));
    let Some(first) = lines.next() else { return false };
    let word = first.trim_start_matches(['$', ' ']).split(' ').next().unwrap_or_default();
    let prepares = ["export", "set", "cat", "echo"].contains(&word)
        || word.contains('=')
        || word.starts_with("env:");
    from_curl(first).is_some()
        || prepares && text.split(['\n', '\r', '|', '&', ';']).any(|part| from_curl(part).is_some())
}

/// `line` from its `curl` on, if only a shell's prompt stands before that.
pub fn from_curl(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("curl")?;
    let lead = before.trim();
    let is_prompt = lead.is_empty()
        || lead.ends_with(['$', '%', '>', '❯', '➜', '!'])
            && !lead.contains(['"', '\''])
            && lead.split(' ').count() <= 3
        || lead.ends_with("=$(") && !lead.contains(['"', ' ']);
    let rest = after.strip_prefix(".exe").unwrap_or(after).strip_prefix(char::is_whitespace)?;
    let word = rest.split_whitespace().next()?;
    let is_argument = word.starts_with(['-', '–', '—', '"', '\'', '‘', '“', '^', '\\', '`', '$'])
        || word.contains('/');
    (is_prompt && is_argument).then_some(&line[before.len()..])
}

/// Text copied from a chat or a page of docs comes in a code fence. No line moves.
pub fn unfenced(text: &str) -> &str {
    let text = text.trim_start_matches('\u{FEFF}');
    let inside = || {
        let opening = text.strip_prefix("```")?;
        let body = opening[opening.find('\n')?..].trim_end().strip_suffix("\n```")?;
        (!body.contains("\n```")).then_some(body)
    };
    inside().unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::Shape::{self, *};

    #[test]
    fn each_form_is_known_by_its_outline_and_cases_are_none_of_them() {
        let turn = r#"{"role":"user","content":"Hi"}"#;
        let request = format!(r#"{{"messages":[{turn}]}}"#);
        for (name, text, expected) in [
            ("", "curl https://a.test/v1 -d '{}'", Some(Curl)),
            ("", "```sh\n# Try it\n$ curl \\\n -d '{}'\n```", Some(Curl)),
            ("", "export KEY=1\ncurl.exe -d @a.json", Some(Curl)),
            ("", "curl is a tool. What does it do?", None),
            ("", "Explain this:\ncurl -s https://a.test", None),
            ("", "fetch(\"https://a.test\", {})", Some(OtherCall)),
            ("", request.as_str(), Some(Request)),
            ("", &request[..30], Some(Request)),
            ("", &format!("[{turn}]"), Some(Request)),
            ("", &format!("{request}\n{request}\n"), None),
            ("", r#"{"messages":["a"],"role":["b"]}"#, None),
            ("", r#"{"prompt":"def f():","entry_point":"f"}"#, None),
            ("", r#"{"tests":[{"vars":{"role":"a"}}],"defaultTest":{}}"#, None),
            ("", r#"{"prompts":["a"],"tests":[]}"#, Some(Config)),
            ("", "  prompts: [a]\n  providers:\n    - echo\n", Some(Config)),
            ("a.yaml", "prompts: [a]\n", Some(Config)),
            ("", "Write these.\ntests: three\n", None),
            ("a.yaml", "prompt: a\nprompts: {plan: b}\n", None),
            ("", "prompt: a\nmessages: []\nchecks: []\n", Some(Recipe)),
            ("", "Route this, please: {{ticket}}", Some(Prompt)),
            ("", "Text of the ticket\tTeam\nHi {{name}}\tbilling\n", None),
            ("", r#"{"prompts":["Peru?"],"answers":["Lima"]}"#, None),
            ("", r#"{"prompts":[{"question":"Peru?","answer":"Lima"}]}"#, None),
            ("", "name,greeting\nAda,Hi {{name}}\n", None),
        ] {
            assert_eq!(Shape::of(name, text), expected, "{text}");
        }
    }
}
