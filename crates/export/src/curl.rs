//! The first request of the first case, for a POSIX shell.

use reflexion_core::code::Code;
use reflexion_core::recipe::Recipe;
use reflexion_core::text::{Locale, Message};
use serde_json::json;

use crate::notes::Notes;
use crate::quoting::{comment, is_odd};
use crate::request;

pub fn write(recipe: &Recipe, model: &str) -> Result<Code, Message> {
    let (actor, mut notes) = (&recipe.roles.actor, Notes::of_request(recipe));
    notes.once(recipe);
    if recipe.cases.len() > 1 {
        notes.add(Message::new("get-code.first-case"));
    }
    for check in recipe.checks_of(0) {
        notes.name(Message::new("get-code.unchecked"), &check.type_name());
    }

    let model = actor.model.as_deref().unwrap_or(model);
    let mut body = json!({ "model": model, "messages": request::messages(recipe, 0)? });
    let format = request::format_in(recipe, 0).map(|format| ("response_format", format));
    let params = actor.params.iter().map(|(name, value)| (name.as_str(), value.clone()));
    for (name, value) in request::settings(actor, model).into_iter().chain(format).chain(params) {
        body[name] = value;
    }
    // No line of JSON is the end marker, since a line break in a string is an escape.
    let visible = |c: char| match c != '\n' && is_odd(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    let body: String = format!("{body:#}").chars().map(visible).collect();

    // zsh runs a comment that is pasted into it, so these hold nothing of the user's, and no sign.
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || " .,:-_".contains(*c);
    let line = |note: &Message| {
        comment("#", &String::from_iter(note.said_in(Locale::English).chars().filter(is_plain)))
    };
    let (notes, server) = (notes.messages(), request::server(recipe, actor));
    let heading: String = notes.iter().map(line).collect();
    let text = format!(
        r#"{heading}curl --silent --show-error --fail-with-body "${{{server}_BASE_URL:?}}/chat/completions" \
  --header "Authorization: Bearer ${server}_API_KEY" \
  --header "Content-Type: application/json" \
  --data-binary @- <<'JSON'
{body}
JSON
"#
    );
    let (file_name, command) = ("request.sh".into(), "sh request.sh".into());
    Ok(Code {
        text,
        file_name,
        command,
        environment: request::environment(recipe, &[actor]),
        notes,
    })
}
