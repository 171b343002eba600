//! The researcher's structured reply: its schema, and reading one.

use serde_json::{Value, json};

use super::json::find;
use super::schema;
use reflexion_core::matching::words;
use reflexion_core::recipe::json as document;
use reflexion_core::record::Draft;
use reflexion_core::text::{self, Locale, Message};

const MAX_QUERIES: usize = 3;
const MAX_REFERENCES: usize = 20;

/// What the model is asked for. A revision also lists its references, and may need no more searches.
pub fn schema(is_revision: bool) -> Value {
    let text = json!({ "type": "string" });
    let list = |least: usize, most: usize| json!({ "type": "array", "items": { "type": "string", "minLength": 1 }, "minItems": least, "maxItems": most });
    let object = |properties: Value| {
        let required: Vec<_> =
            properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        json!({ "type": "object", "properties": properties, "required": required })
    };
    let mut fields = json!({
        "answer": { "type": "string", "minLength": 1 },
        "reflection": object(json!({ "missing": text, "superfluous": text })),
        "search_queries": list(usize::from(!is_revision), MAX_QUERIES),
    });
    if is_revision {
        fields["references"] = list(0, MAX_REFERENCES);
    }
    object(fields)
}

/// What a reply is held to: only what the work cannot go on without.
fn needed(is_revision: bool) -> Value {
    let mut needed = schema(is_revision);
    let fields = &mut needed["properties"];
    fields["reflection"] = true.into();
    if is_revision {
        fields["search_queries"] = true.into();
        needed["required"] = json!(["answer", "references"]);
    } else if let Some(queries) = fields["search_queries"].as_object_mut() {
        queries.remove("maxItems");
    }
    needed
}

/// The draft in `reply`, or what the model is to be told is wrong with it.
pub fn read(
    reply: &str,
    is_revision: bool,
    word_limit: usize,
    language: Locale,
) -> Result<Draft, Message> {
    let schema = schema::compile(&needed(is_revision), false)?;
    let verdict = super::json::contains_json(reply, Some(&schema), false)?;
    let fitting = find::candidates(reply).into_iter().map(|candidate| &reply[candidate.span]);
    let mut fitting = fitting.filter(|source| verdict.is_pass() && schema.fits(source) == Ok(true));
    let Some(source) = fitting.next_back() else {
        let problems = verdict.clone().said_in(language).reason().replace('\n', " ");
        return Err(Message::new("research.misfit").with("problems", problems));
    };
    let value = document::parse(source)?;
    let text = |value: &Value| match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
        _ => value.as_str().unwrap_or_default().trim().to_owned(),
    };
    let lines = |key: &str, most: usize| {
        let line =
            |item| text::excerpt(&text(item).split_whitespace().collect::<Vec<_>>().join(" "), 300);
        value[key].as_array().into_iter().flatten().take(most).map(line).collect()
    };
    let reflection = &value["reflection"];
    let draft = Draft {
        answer: text(&value["answer"]),
        missing: text(reflection.get("missing").unwrap_or(reflection)),
        superfluous: text(&reflection["superfluous"]),
        queries: lines("search_queries", MAX_QUERIES),
        references: if is_revision { lines("references", MAX_REFERENCES) } else { Vec::new() },
    };
    match words::spans(&draft.answer).count() {
        count if count > word_limit => {
            Err(Message::new("research.too-long").with("count", count).with("limit", word_limit))
        }
        _ => Ok(draft),
    }
}
