//! Which score in a verdict is for which criterion.

use serde_json::Value;

use super::fields::{self, CRITERIA, FEEDBACK, LISTS, NAME, PASS, REASON, SCORE, plain, under};
use reflexion_core::recipe::{Criterion, Rubric, Scale};
use reflexion_core::record::Mark;
use reflexion_core::text::Message;

/// What the judge calls a criterion, and its score or an object that has it.
type Entry<'a> = (&'a str, &'a Value);

/// A mark for each of `wanted`; or none at all, if `verdict` speaks only of the whole.
pub(super) fn read(
    verdict: &Value,
    wanted: &[Criterion],
    scale: Scale,
) -> Result<Vec<Mark>, Message> {
    let Some(entries) = entries(verdict, wanted) else { return Ok(Vec::new()) };
    let placed: Vec<_> = entries.iter().map(|(name, _)| place(name, wanted)).collect();
    let mark = |(at, criterion): (usize, &Criterion)| {
        let closest = placed.iter().flatten().filter(|(_, to)| *to == at).min().copied();
        let own = entries.iter().zip(&placed).filter(|(_, to)| to.is_some() && **to == closest);
        let own: Vec<&Value> = own.map(|((_, entry), _)| *entry).collect();
        let score = fields::agreed(own.iter().map(|entry| fields::score(entry, scale)))?;
        let missing = || Message::new("judge.no-criterion").with("name", &criterion.name);
        let score = score.ok_or_else(missing)?;
        let mut reasons = [REASON, FEEDBACK].into_iter().map(|keys| fields::said(own[0], keys));
        let reason = reasons.find(|text| !text.is_empty()).unwrap_or_default();
        Ok(Mark { name: criterion.name.clone(), score, reason })
    };
    wanted.iter().enumerate().map(mark).collect()
}

/// The name in `{name, score}`.
pub(super) fn name_of(entry: &Value) -> Option<&str> {
    under(entry, NAME).find_map(Value::as_str)
}

/// What `verdict` says of single criteria, if it sets out to.
pub(super) fn entries<'a>(verdict: &'a Value, wanted: &[Criterion]) -> Option<Vec<Entry<'a>>> {
    let lists: Vec<_> = under(verdict, CRITERIA).filter(|list| !list.is_string()).collect();
    if !lists.is_empty() {
        return Some(lists.into_iter().flat_map(listed).collect());
    }
    if name_of(verdict).is_some() && fields::is_score(verdict) {
        return Some(listed(verdict));
    }
    let is_own_key = |key: &str| [SCORE, PASS].iter().any(|keys| fields::is_one_of(key, keys));
    let beside = listed(verdict).into_iter().filter(|(key, _)| !is_own_key(key));
    let found: Vec<_> = under(verdict, LISTS).flat_map(listed).chain(beside).collect();
    let is_mark = |(name, entry): &Entry| {
        fields::is_score(entry) && (name_of(entry).is_some() || place(name, wanted).is_some())
    };
    let marks: Vec<_> = found.into_iter().filter(is_mark).collect();
    (!marks.is_empty()).then_some(marks)
}

/// `list` is `{name, score}`, a mapping from names to scores or to such objects, or a list of either.
fn listed(list: &Value) -> Vec<Entry<'_>> {
    match (list, name_of(list).filter(|_| fields::is_score(list))) {
        (_, Some(name)) => vec![(name, list)],
        (Value::Object(keys), _) => keys.iter().map(|(name, entry)| (&**name, entry)).collect(),
        (Value::Array(items), _) => {
            let each = |item| name_of(item).map_or_else(|| listed(item), |name| vec![(name, item)]);
            items.iter().flat_map(each).collect()
        }
        _ => Vec::new(),
    }
}

/// How loosely `name` stands for one of `wanted`, and for which. It must fit no other as well.
fn place(name: &str, wanted: &[Criterion]) -> Option<(usize, usize)> {
    let (whole, short) = (plain(name), short(name));
    let looseness = |criterion: &Criterion| {
        let line = criterion.to_string();
        // A judge may copy the rubric's whole line, or only its first words.
        let mut opening = String::new();
        let mut openings = line.split(|c: char| !c.is_alphanumeric()).map(plain);
        let opens = openings.any(|word| {
            opening += &word;
            opening == short
        });
        [
            name.trim() == criterion.name,
            !whole.is_empty() && [plain(&criterion.name), plain(&line)].contains(&whole),
            !short.is_empty() && short == self::short(&criterion.name),
            !short.is_empty() && opens,
        ]
        .iter()
        .position(|fits| *fits)
    };
    let fits = wanted.iter().enumerate().filter_map(|(at, one)| Some((looseness(one)?, at)));
    let fits: Vec<_> = fits.collect();
    let best = *fits.iter().min()?;
    (fits.iter().filter(|fit| fit.0 == best.0).count() == 1).then_some(best)
}

/// A name without its number, its description, a remark in brackets or the word "score".
fn short(name: &str) -> String {
    let name = Criterion::typed(name).name.replace('&', "and");
    let name = plain(name.split(['(', '（']).next().unwrap_or_default());
    name.strip_suffix("score").unwrap_or(&name).to_owned()
}

/// The weighted mean, if there are marks.
pub fn mean(rubric: &Rubric, marks: &[Mark]) -> Option<f64> {
    let Rubric::Criteria(criteria) = rubric else { return None };
    let earned: f64 = criteria.iter().zip(marks).map(|(one, mark)| one.weight * mark.score).sum();
    let mean = earned / criteria.iter().map(|one| one.weight).sum::<f64>();
    (!marks.is_empty()).then(|| (mean * 1e9).round() / 1e9)
}
