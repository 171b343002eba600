//! A config's two ways to point elsewhere: `$ref`, and a file's path.

use reflexion_core::text::Message;
use serde_json::Value;

use crate::bring::spot::Spot;
use crate::bring::{Reader, ends_in, size};

/// Of references within references.
const MAX_HOPS: usize = 16;
pub const DATA: &str = ".yaml .yml .json";
pub const CODE: &str = ".js .cjs .mjs .ts .cts .mts .py .rb .sh .bash .ps1 .pl .exe .bat .cmd";
const MEDIA: &str = ".pdf .png .jpg .jpeg .gif .webp .bmp .svg .mp3 .wav .m4a .ogg .mp4 .webm";

/// The value, or the name of what is not there.
pub type Found<T> = Result<T, String>;

pub fn file_path(value: &Value) -> Option<&str> {
    let path = value.as_str()?.trim().strip_prefix("file://")?;
    (!path.contains('\n')).then_some(path)
}

/// `check.py:score` as its file and its function.
pub fn with_function(path: &str) -> (&str, Option<&str>) {
    match path.rsplit_once(':') {
        Some((file, function)) if ends_in(file, CODE) => (file, Some(function)),
        _ => (path, None),
    }
}

/// An address is only named by its kind.
pub fn shown(path: &str) -> String {
    path.split_once("://").map_or_else(|| path.to_owned(), |(scheme, _)| format!("{scheme}://…"))
}

/// The files that `path` means. If there are none, a note says why.
pub fn files(path: &str, reader: &mut Reader) -> Result<Vec<usize>, Message> {
    let is_program = ends_in(with_function(path).0, CODE);
    if is_program || path.contains("://") || ends_in(path, MEDIA) {
        reader.notes.name(Message::new("bring.out-of-reach"), &shown(path));
        return Ok(Vec::new());
    }
    reader.files.find(path)
}

pub fn too_deep(spot: &Spot) -> Message {
    spot.refuse(Message::new("bring.ref-loop"))
}

/// What `spot` stands for, if it is a `$ref`.
pub fn followed(spot: &Spot, reader: &mut Reader) -> Result<Found<Spot>, Message> {
    let mut at = spot.clone();
    for _ in 0..MAX_HOPS {
        let Some(target) = at.value()["$ref"].as_str() else { return Ok(Ok(at)) };
        let (path, pointer) = target.split_once('#').unwrap_or((target, ""));
        let path = path.strip_prefix("file://").unwrap_or(path);
        let within = match path {
            "" => at.clone(),
            _ => match files(path, reader)?.first() {
                Some(file) => reader.files.data(*file)?,
                None => return Ok(Err(shown(path))),
            },
        };
        let lost = || at.refuse(Message::new("bring.ref").with("target", shown(target)));
        let next = within.elsewhere(pointer).ok_or_else(lost)?;
        at = next;
    }
    Err(too_deep(spot))
}

/// The same, or the content of the YAML or JSON file that it names.
pub fn opened(spot: &Spot, reader: &mut Reader) -> Result<Found<Spot>, Message> {
    let spot = match followed(spot, reader)? {
        Ok(spot) => spot,
        lacking => return Ok(lacking),
    };
    let Some(path) = file_path(spot.value()) else { return Ok(Ok(spot)) };
    Ok(match files(path, reader)?.first() {
        Some(file) => Ok(reader.files.data(*file)?),
        None => Err(shown(path)),
    })
}

/// The items of a list, with those of the lists and the YAML or JSON files that it names in their place.
pub fn list(spot: &Spot, reader: &mut Reader) -> Result<Vec<Found<Spot>>, Message> {
    let (mut found, mut waiting) = (Vec::new(), vec![(spot.clone(), 0)]);
    while let Some((spot, hops)) = waiting.pop() {
        reader.spend(size(&Value::Null))?;
        if hops > MAX_HOPS {
            return Err(too_deep(&spot));
        }
        let spot = match followed(&spot, reader)? {
            Ok(spot) => spot,
            lacking => {
                found.push(lacking);
                continue;
            }
        };
        let path = file_path(spot.value()).or(spot.value().as_str());
        let inside = match path.filter(|path| ends_in(path, DATA) && !path.contains("://")) {
            Some(path) => {
                let files = files(path, reader)?;
                found.extend(files.is_empty().then(|| Err(path.to_owned())));
                files.into_iter().map(|at| reader.files.data(at)).collect::<Result<_, _>>()?
            }
            None if spot.value().is_array() || spot.value().is_null() => spot.items(),
            None => {
                found.push(Ok(spot));
                continue;
            }
        };
        waiting.extend(inside.into_iter().rev().map(|inner: Spot| (inner, hops + 1)));
    }
    Ok(found)
}

/// A copy in which each `$ref` into the same file is replaced. A schema's own lead nowhere there, and stay.
pub fn copied(spot: &Spot, reader: &mut Reader) -> Result<Value, Message> {
    copy(spot.value(), spot, 0, reader)
}

fn copy(value: &Value, spot: &Spot, depth: usize, reader: &mut Reader) -> Result<Value, Message> {
    if depth > reflexion_core::recipe::json::MAX_DEPTH {
        return Err(too_deep(spot));
    }
    reader.spend(size(&Value::Null) + value.as_str().map_or(0, str::len))?;
    let pointer = value["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
    // In a file that is a schema itself, they are the schema's own.
    let is_outward = |pointer: &&str| !pointer.is_empty() && !spot.name().is_empty();
    if let Some(target) = pointer.filter(is_outward).and_then(|pointer| spot.elsewhere(pointer)) {
        return copy(target.value(), spot, depth + 1, reader);
    }
    match value {
        Value::Array(items) => items.iter().map(|it| copy(it, spot, depth + 1, reader)).collect(),
        Value::Object(keys) => {
            let mut copies = serde_json::Map::new();
            for (key, item) in keys {
                reader.spend(key.len())?;
                copies.insert(key.clone(), copy(item, spot, depth + 1, reader)?);
            }
            Ok(copies.into())
        }
        other => Ok(other.clone()),
    }
}
