//! The functions of a program that word its requests and make them.

use std::collections::BTreeMap;

use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Named, RoleSettings, template};
use reflexion_core::text::Message;
use serde_json::{Map, Value};

use super::jinja::Translator;
use super::pen::Pen;
use crate::notes::Notes;
use crate::quoting::{Language, Stretch, quoted};
use crate::request;
use crate::wording::{self, Bit};

/// Fields that both SDKs have by name. Any other goes past their types.
const KNOWN: [&str; 4] = ["top_p", "seed", "presence_penalty", "frequency_penalty"];

impl Pen<'_> {
    /// `chat`, which gives the task's messages.
    pub fn chat(&mut self, notes: &mut Notes) -> Result<(), Message> {
        let (recipe, language) = (self.recipe, self.language);
        let mut jinja = Translator { language, filters: BTreeMap::new(), notes };
        let (turns, trim) = (wording::turns(recipe), language.pick(".rstrip()", ".trimEnd()"));
        let (mut items, mut may_be_empty) = (Vec::new(), false);
        for (at, (voice, text)) in turns.iter().copied().enumerate() {
            let bits = wording::bits(text.trim_end(), &[]);
            let has_words =
                bits.iter().any(|it| matches!(it, Bit::Text(text) if !text.trim().is_empty()));
            may_be_empty |= at + 1 < turns.len() && (template::has_logic(text) || !has_words);
            if let Some(name) = wording::conversation(recipe, (voice, text)) {
                let spread = language.pick("*", "...");
                items.push(format!("{spread}{}({})", self.name("as_turns"), self.variable(name)));
                continue;
            }
            let content = if template::has_logic(text) {
                let source = jinja.template(text.trim_end(), &recipe.cases[0].vars)?;
                let source = language.string(&[Stretch::Text(source)]);
                format!("{}({source}, variables){trim}", self.name("render"))
            } else {
                let is_open = matches!(bits.last(), Some(Bit::Variable(_)));
                self.text(&bits, false) + if is_open { trim } else { "" }
            };
            items.push(
                language.map(vec![("role", quoted(voice.name())), ("content", content)], Some(2)),
            );
        }
        let lines = |items: &[String]| language.lines(["[", "]"], items.to_vec(), 1);
        let list = match wording::turns_after_system(recipe) {
            Some(at) => {
                let (own, brought) = (lines(&items[..at]), items[at..].join(", "));
                format!("{}({own}, [{brought}])", self.name("system_first"))
            }
            None => lines(&items),
        };
        let statements = match (may_be_empty, language) {
            (false, _) => vec![format!("return {list}")],
            (true, Language::Python) => vec![
                format!("turns = {list}"),
                r#"return [turn for turn in turns[:-1] if turn["content"]] + turns[-1:]"#.into(),
            ],
            (true, Language::TypeScript) => vec![
                format!("const turns: Message[] = {list}"),
                "return turns.filter((turn, at) => turn.content || at === turns.length - 1)".into(),
            ],
        };
        self.define("chat", &statements);

        let filters =
            jinja.filters.iter().map(|(name, function)| (name.as_str(), self.name(function)));
        let filters = language.map(filters.collect(), Some(0));
        self.set("FILTERS", &filters);
        Ok(())
    }

    /// The function `name`, which gives `prompt` from the parts that are `sure` to exist and those that `may`.
    pub fn prompt(&mut self, name: &str, prompt: Prompt, sure: &[&str], may: &[&str]) {
        let (language, mut items) = (self.language, Vec::new());
        for bits in wording::paragraphs(self.recipe, prompt, &[sure, may].concat()) {
            let parts = bits.iter().filter_map(|bit| {
                if let Bit::Part(name) = bit { Some(name.as_str()) } else { None }
            });
            let parts: Vec<_> = parts.collect();
            let text = self.text(&bits, parts.len() > 1 && parts.iter().any(|it| may.contains(it)));
            let tests = Vec::from_iter(parts.iter().map(|name| format!("\"{name}\" in parts")));
            let and = language.pick("and", "&&");
            items.push(match &tests[..] {
                _ if parts.is_empty() || parts.iter().any(|it| sure.contains(it)) => text,
                [only] => format!("{only} {and} {text}"),
                _ => format!("({}) {and} {text}", tests.join(language.pick(" or ", " || "))),
            });
        }
        let call =
            format!("return {}{}", self.name("paragraphs"), language.lines(["(", ")"], items, 1));
        self.define(name, &[call]);
    }

    /// The function `name`, which makes a call for `role`. `default` is the model of a role that names none.
    pub fn ask(&mut self, name: &str, role: &RoleSettings, default: &str, format: Option<Value>) {
        let (language, mut statements) = (self.language, Vec::new());
        let client = match request::server(self.recipe, role) {
            server if server == request::DEFAULT_SERVER => self.name("client"),
            server => {
                let [key, url] =
                    ["API_KEY", "BASE_URL"].map(|it| self.setting(&format!("{server}_{it}")));
                let class = self.name("OpenAI");
                statements.push(match language {
                    Language::Python => {
                        let given = vec![format!("api_key={key}"), format!("base_url={url}")];
                        format!("server = {class}{}", language.lines(["(", ")"], given, 1))
                    }
                    Language::TypeScript => {
                        let given = language.map(vec![("apiKey", key), ("baseURL", url)], Some(1));
                        format!("const server = new {class}({given})")
                    }
                });
                "server".into()
            }
        };
        let field = |name: &str, value: String| [name, language.pick("=", ": "), &value].concat();
        let model = role.model.as_deref().map_or_else(|| self.name("MODEL"), quoted);
        let mut fields =
            vec![field("model", model), language.pick("messages=messages", "messages").into()];
        let (mut known, mut others) = (request::settings(role, default), Map::new());
        known.extend(format.map(|format| ("response_format", format)));
        for (name, value) in &role.params {
            match KNOWN.into_iter().find(|it| *it == name.as_str() && value.is_number()) {
                Some(name) => known.push((name, value.clone())),
                None => _ = others.insert(name.clone(), value.clone()),
            }
        }
        fields
            .extend(known.iter().map(|(name, value)| field(name, language.value(value, Some(2)))));
        if !others.is_empty() {
            let others = language.value(&others.into(), Some(2));
            fields.push(
                language.pick(format!("extra_body={others}"), format!("...({others} as object)")),
            );
        }
        if name == "ask_judge" {
            fields.push(language.pick("**more", "...more").into());
        }
        let given = language.lines(language.pick(["(", ")"], ["({", "})"]), fields, 1);
        let start = language.pick("completion =", "const completion = await");
        statements.push(format!("{start} {client}.chat.completions.create{given}"));
        statements.push(format!("return {}(completion)", self.name("text_of")));
        self.define(name, &statements);
    }
}
