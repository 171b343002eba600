//! What a judge, or a person, is to hold an answer to.

use std::fmt;

use serde_json::Value;

use super::json;
use super::named::unknown_key;
use crate::named;
use crate::text::Message;

#[derive(Clone, Debug, PartialEq)]
pub enum Rubric {
    /// At least one, each with a name of its own.
    Criteria(Vec<Criterion>),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    pub name: String,
    pub description: String,
    pub weight: f64,
    /// What stands between name and description. The judge reads the line as it was typed.
    separator: &'static str,
}

named! {
    /// The scores that a judge may give.
    #[derive(Default)]
    pub enum Scale {
        #[default]
        Continuous = "continuous",
        Binary = "binary",
    }
}

impl Rubric {
    pub const DEFAULT_CRITERIA: [&str; 6] =
        ["completeness", "accuracy", "clarity", "structure", "relevance", "specificity"];
    pub const DEFAULT_THRESHOLD: f64 = 0.85;

    pub(super) fn read(value: &Value) -> Result<Self, Message> {
        let criteria = match value {
            Value::String(text) if !text.trim().is_empty() => {
                return Ok(Rubric::Text(text.clone()));
            }
            Value::Null | Value::String(_) => Self::DEFAULT_CRITERIA.map(Value::from).to_vec(),
            Value::Array(items) if !items.is_empty() => items.clone(),
            _ => return Err(Message::new("recipe.value.rubric")),
        };
        let mut criteria: Vec<_> =
            criteria.iter().map(Criterion::read).collect::<Result<_, _>>()?;
        let shares: Option<Vec<_>> = criteria.iter().map(Criterion::with_share).collect();
        criteria = shares.unwrap_or(criteria);
        // In "Must - be brief" and "Must - be kind", the first word names nothing.
        let names: Vec<_> = criteria.iter().map(|one| one.name.to_lowercase()).collect();
        for (criterion, name) in criteria.iter_mut().zip(&names) {
            if criterion.separator != COLON && names.iter().filter(|it| *it == name).count() > 1 {
                *criterion = Criterion::new(&criterion.to_string(), COLON, "", criterion.weight);
            }
        }
        for (at, criterion) in criteria.iter().enumerate() {
            if criteria[..at].iter().any(|other| other.name.eq_ignore_ascii_case(&criterion.name)) {
                return Err(
                    Message::new("recipe.value.criterion-twice").with("name", &criterion.name)
                );
            }
        }
        Ok(Rubric::Criteria(criteria))
    }
}

/// As a line of a rubric.
impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let separator = if self.description.is_empty() { "" } else { self.separator };
        write!(f, "{}{separator}{}", self.name, self.description)
    }
}

const COLON: &str = ": ";
/// These also occur in sentences, so they end only a name of at most [`NAME_WORDS`] words.
const SEPARATORS: [&str; 8] = [" - ", " – ", " — ", " -- ", " = ", "—", "：", ":"];
const NAME_WORDS: usize = 4;

impl Criterion {
    fn new(name: &str, separator: &'static str, description: &str, weight: f64) -> Self {
        Self { name: name.trim().into(), description: description.trim().into(), weight, separator }
    }

    /// A line as people type it, or a mapping with `name`, `description` and `weight`.
    pub fn read(value: &Value) -> Result<Self, Message> {
        const KEYS: [&str; 3] = ["name", "description", "weight"];
        let criterion = match value {
            Value::String(line) => Some(Self::typed(line)),
            Value::Object(keys) => match (keys.get("name"), keys.iter().next()) {
                // Unquoted in YAML, `name: description` is a mapping of one key.
                (None, Some((name, Value::String(text)))) if keys.len() == 1 => {
                    Some(Self::typed(&format!("{name}{COLON}{text}")))
                }
                _ => {
                    if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
                        return Err(unknown_key(key, &KEYS));
                    }
                    let text = |key| value[key].as_str().unwrap_or_default();
                    let weight = value.get("weight").map_or(Some(1.0), Value::as_f64);
                    weight.map(|weight| Self::new(text("name"), COLON, text("description"), weight))
                }
            },
            _ => None,
        };
        criterion
            .filter(|it| it.weight > 0.0 && !it.name.is_empty())
            .ok_or_else(|| Message::new("recipe.value.rubric"))
    }

    /// Such as `tone`, `tone: calm *2` or `1. **Tone** - calm`.
    pub fn typed(line: &str) -> Self {
        let line = unlisted(line.trim());
        let (line, weight) = weighted(line).unwrap_or((line, 1.0));
        let bold = line.strip_prefix("**").and_then(|rest| rest.split_once("**"));
        let line = bold.map_or(line.to_owned(), |(name, rest)| format!("{name}{rest}"));
        let line = line.trim_end_matches([':', '：', ' ']);

        let loose = SEPARATORS.into_iter().filter_map(|mark| Some((line.split_once(mark)?, mark)));
        let loose = loose.filter(|((name, rest), _)| {
            let is_figure = name.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
            let words = name.split_whitespace().count();
            (1..=NAME_WORDS).contains(&words) && !is_figure && !rest.starts_with(['/', ':'])
        });
        let splits = line.split_once(COLON).map(|parts| (parts, COLON)).into_iter().chain(loose);
        let splits = splits.filter(|((name, _), _)| name.rfind('(') <= name.rfind(')'));
        let ((name, description), separator) =
            splits.min_by_key(|((name, _), _)| name.len()).unwrap_or(((line, ""), COLON));
        let (name, weight) = weighted(name).unwrap_or((name, weight));
        Self::new(name, separator, description, weight)
    }

    /// With `(30%)` or `(3 points)`, after its name or at its end, taken as its weight.
    fn with_share(&self) -> Option<Self> {
        const UNITS: [&str; 8] = ["%", "points", "point", "pts", "punten", "punt", "점", "点"];
        fn share(text: &str) -> Option<(&str, f64)> {
            let (rest, remark) = text.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
            let number = UNITS.iter().find_map(|unit| remark.strip_suffix(unit))?;
            Some((rest, json::number(number).filter(|share| *share > 0.0)?))
        }
        let Self { name, description, separator, weight } = self;
        match share(name).filter(|(name, _)| !name.trim().is_empty()) {
            Some((name, share)) => Some(Self::new(name, separator, description, weight * share)),
            None => share(description).map(|(description, share)| {
                Self::new(name, separator, description, weight * share)
            }),
        }
    }
}

/// `line` without the number or the bullet of a list.
fn unlisted(line: &str) -> &str {
    let after_digits = line.trim_start_matches('(').trim_start_matches(char::is_numeric);
    let numbered = after_digits.strip_prefix(['.', ')', '．', '、', '）']).filter(|rest| {
        line.trim_start_matches('(').starts_with(char::is_numeric)
            && !rest.starts_with(char::is_numeric)
    });
    let bullets = ["- ", "* ", "– ", "•", "・"];
    let rest = numbered.or_else(|| bullets.iter().find_map(|bullet| line.strip_prefix(bullet)));
    rest.map(str::trim_start).filter(|rest| !rest.is_empty()).unwrap_or(line)
}

/// `text` without the `*2`, `×2`, `(x2)` or `(weight 2)` that ends it, and that weight.
fn weighted(text: &str) -> Option<(&str, f64)> {
    let text = text.trim_end();
    let (rest, number) = match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        Some((rest, remark)) => {
            let words = ["weight", "Weight", "gewicht", "가중치", "重み", "x", "×", "*"];
            let number = words.iter().find_map(|word| remark.strip_prefix(word))?;
            (rest, number.trim_start_matches([':', '=']))
        }
        None => text.rsplit_once(['*', '×', '＊']).filter(|(rest, number)| {
            // "2*3", "2 * 3" and "n**2" are sums; "under 90 *2" is not.
            let before = if number.starts_with(' ') { rest.trim_end() } else { rest };
            !before.ends_with(|c: char| c.is_numeric() || c == '*')
        })?,
    };
    Some((rest.trim_end(), json::number(&number.replace(',', "."))?))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each criterion as "name|description|weight".
    fn read(value: Value) -> String {
        let Ok(Rubric::Criteria(all)) = Rubric::read(&value) else { return "refused".into() };
        let each = all.iter().map(|it| format!("{}|{}|{}", it.name, it.description, it.weight));
        each.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_criterion_is_read_as_people_type_it() {
        for (lines, expected) in [
            (
                "Tone: calm;1. Tone: calm;2) Tone - calm;(3) Tone – calm;- Tone:calm;• Tone = calm;\
                 **Tone**: calm;1. **Tone:** calm;Tone：calm;Tone : calm;Tone—calm;10.Tone: calm",
                "Tone|calm|1",
            ),
            (
                "tone: calm*3;tone: calm *3;tone: calm * 3;tone: calm ×3;tone*3: calm;\
                 tone (x3): calm;tone: calm (weight 3);1. tone (weight: 3) - calm",
                "tone|calm|3",
            ),
            ("tone *0.5;tone*0,5;tone: *.5", "tone||0.5"),
            ("length: under 90 *2", "length|under 90|2"),
            ("Tone - calm: never cold", "Tone|calm: never cold|1"),
            ("sum: shows 2*3", "sum|shows 2*3|1"),
            ("cost: under n**2", "cost|under n**2|1"),
            ("Names the 10:30 train", "Names the 10:30 train||1"),
            ("Links https://a.test", "Links https://a.test||1"),
            ("1.5 pages, well-written", "1.5 pages, well-written||1"),
            ("tone *0;;: calm", "refused"),
        ] {
            for line in lines.split(';') {
                assert_eq!(read(json!([line])), expected, "{line}");
            }
        }
    }

    #[test]
    fn a_list_is_read_as_a_whole() {
        for (value, expected) in [
            (json!([{ "1. tone": "calm*3" }]), "tone|calm|3"),
            (json!(["a (70%): x", "b: y (30%)"]), "a|x|70 b|y|30"),
            (json!(["a (2 points)", "b (1 point)"]), "a||2 b||1"),
            (json!(["a: most (80%)", "b"]), "a|most (80%)|1 b||1"),
            (json!(["Must - rhyme", "Must - scan"]), "Must - rhyme||1 Must - scan||1"),
            (json!(["tone: calm", "Tone: warm"]), "refused"),
        ] {
            assert_eq!(read(value), expected);
        }
    }

    #[test]
    fn the_judge_reads_the_words_that_were_typed() {
        assert_eq!(Criterion::typed("2. Gives x - y *2").to_string(), "Gives x - y");
    }
}
