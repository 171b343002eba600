//! Bringing a person's YAML up to date with the forms, with its comments and layout as they were.

use std::str::FromStr;

use serde_json::{Map, Value, json};
use similar::{Algorithm, DiffTag};
use yaml_edit::{Mapping, Sequence, YamlFile, YamlNode};

use super::read::{inside_fence, read};
use super::write::write;

/// An edit of an anchored value also changes its aliases, which a further pass puts right.
const PASSES: usize = 4;

/// Spells a new value, as that of the key `v`.
type Spelling = fn(&Value) -> String;

/// YAML that [`read`] turns into `value`, and that is as much like `source` as it can be.
pub fn rewrite(source: &str, value: &Value) -> String {
    let source = source.trim_start_matches('\u{feff}');
    let source = inside_fence(source).unwrap_or(source).replace("\r\n", "\n");
    // JSON is less tidy, but can stand anywhere.
    let spellings: [Spelling; 2] = [|new| write(&json!({ "v": new })), |new| format!("v: {new}\n")];
    spellings.into_iter().find_map(|spell| edited(&source, value, spell)).unwrap_or_else(|| {
        // The layout cannot be kept. The comments are, above the recipe.
        let comments = YamlFile::from_str_relaxed(&source).0.comments().collect::<Vec<_>>();
        comments
            .iter()
            .map(|comment| format!("{}\n", comment.text()))
            .chain([write(value)])
            .collect()
    })
}

fn edited(source: &str, value: &Value, spell: Spelling) -> Option<String> {
    let mut text = source.to_owned();
    for _ in 0..PASSES {
        let old = read(&text).ok()?.value;
        if old == *value {
            return Some(text);
        }
        let file = YamlFile::from_str(&text).ok()?;
        edit_mapping(&file.document()?.as_mapping()?, old.as_object()?, value.as_object()?, spell)?;
        text = file.to_string();
    }
    None
}

fn node(value: &Value, spell: Spelling) -> Option<YamlNode> {
    YamlFile::from_str(&spell(value)).ok()?.document()?.get("v")
}

/// Gives whether `node` could be edited inside. If not, it has to be replaced.
fn edit_inside(node: Option<YamlNode>, old: &Value, new: &Value, spell: Spelling) -> Option<bool> {
    match (node, old, new) {
        (Some(YamlNode::Mapping(node)), Value::Object(old), Value::Object(new))
            if !old.is_empty() && !new.is_empty() =>
        {
            edit_mapping(&node, old, new, spell)?
        }
        (Some(YamlNode::Sequence(node)), Value::Array(old), Value::Array(new))
            if !old.is_empty() && !new.is_empty() =>
        {
            edit_sequence(&node, old, new, spell)?
        }
        _ => return Some(false),
    }
    Some(true)
}

fn edit_mapping(
    mapping: &Mapping,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    spell: Spelling,
) -> Option<()> {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let before = old.get(key).unwrap_or(&Value::Null);
        if !edit_inside(mapping.get(key), before, value, spell)? {
            mapping.set(key, node(value, spell)?);
        }
    }
    old.keys().filter(|key| !new.contains_key(*key)).for_each(|key| _ = mapping.remove(key));
    Some(())
}

/// Items are matched by what they hold, so that a comment stays with its own.
fn edit_sequence(list: &Sequence, old: &[Value], new: &[Value], spell: Spelling) -> Option<()> {
    let [old_texts, new_texts] =
        [old, new].map(|items| items.iter().map(Value::to_string).collect::<Vec<_>>());
    let changes = similar::capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts);
    // The list has the new items before `at`, and from there on the old ones that are left.
    let mut at = 0;
    for (tag, gone, come) in changes.iter().map(|change| change.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            at += come.len();
            continue;
        }
        let (mut gone, mut come) = (&old[gone], &new[come]);
        loop {
            let fit = |old: usize, new: usize| Some(likeness(gone.get(old)?, come.get(new)?));
            if gone.len() > come.len() && (come.is_empty() || fit(1, 0) > fit(0, 0)) {
                list.remove(at);
                gone = &gone[1..];
                continue;
            }
            let Some(item) = come.first() else { break };
            if come.len() > gone.len() && (gone.is_empty() || fit(0, 1) > fit(0, 0)) {
                list.insert(at, node(item, spell)?);
            } else {
                if !edit_inside(list.get(at), &gone[0], item, spell)? {
                    list.set(at, node(item, spell)?);
                }
                gone = &gone[1..];
            }
            (come, at) = (&come[1..], at + 1);
        }
    }
    Some(())
}

/// How many of their plain values are the same.
fn likeness(a: &Value, b: &Value) -> usize {
    match (a, b) {
        (Value::Object(a), _) => a.iter().map(|(key, a)| likeness(a, &b[key])).sum(),
        (Value::Array(a), Value::Array(b)) => a.iter().zip(b).map(|(a, b)| likeness(a, b)).sum(),
        _ => (a == b).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reflexion_core::recipe::Place;
    use reflexion_core::recipe::edits;

    const SOURCE: &str = "\
# For Tuesday's class
title: Agree # short
prompt: |
  Say yes.
  # not a comment

# What counts
checks:
  # The word itself
  - type: contains
    value: 'yes' # lower case
  # Keep it brief
  - type: word-count
    value: {max: 5} # flow
stop: {max_trials: 3}
cases:
  - vars: &first {n: 007} # padded
  - vars: *first
# The end
";

    fn after(source: &str, edits: &[(&str, Option<Value>)]) -> String {
        let mut value = read(source).unwrap().value;
        for (pointer, new) in edits {
            edits::set(&mut value, &Place::at(pointer), new.clone());
        }
        let text = rewrite(source, &value);
        assert_eq!(read(&text).map(|read| read.value), Ok(value), "{text}");
        text
    }

    #[test]
    fn an_edit_changes_its_own_line_alone() {
        for (pointer, new, old_line, new_line) in [
            ("/title", json!("Nod"), "title: Agree #", "title: Nod #"),
            ("/checks/1/value/max", json!(9), "{max: 5}", "{max: 9}"),
            ("/stop/max_trials", json!(4), "{max_trials: 3}", "{max_trials: 4}"),
            ("/checks/0/type", json!("equals"), "type: contains", "type: equals"),
        ] {
            assert_eq!(after(SOURCE, &[(pointer, Some(new))]), SOURCE.replace(old_line, new_line));
        }
        assert_eq!(after(SOURCE, &[]), SOURCE);
    }

    #[test]
    fn comments_stay_in_place_whatever_is_written() {
        let values = [
            json!(""),
            json!("two\nlines\n"),
            json!("  indented\n\ttabbed\n\n"),
            json!("{{note}}: #1, \"quoted\" [x]"),
            json!("1.10"),
            json!("한글\u{7f}\u{2028}"),
            json!(null),
            json!([]),
            json!(["a, b", "c\nd"]),
            json!({ "type": "object", "properties": { "1": { "enum": [1, "true"] } } }),
        ];
        let pointers = [
            "/title",
            "/prompt",
            "/system",
            "/checks/0/value",
            "/checks/1/value/min",
            "/checks/2",
            "/stop/plateau",
            "/roles/actor/model",
            "/cases/0/vars/n",
            "/cases/1/vars/n",
        ];
        let comments = |text: &str| {
            let file = YamlFile::from_str(text).unwrap();
            file.comments().map(|comment| comment.text().to_string()).collect::<Vec<_>>()
        };
        for source in [SOURCE.to_owned(), SOURCE.replace('\n', "\r\n")] {
            for (pointer, value) in
                pointers.iter().flat_map(|at| values.iter().map(move |v| (at, v)))
            {
                let text = after(&source, &[(pointer, Some(value.clone()))]);
                assert_eq!(comments(&text), comments(SOURCE), "{pointer} = {value}\n{text}");
                assert!(text.contains("# What counts\nchecks:"), "{pointer} = {value}\n{text}");
            }
        }
    }

    #[test]
    fn a_comment_stays_with_its_item_when_another_goes() {
        let text = after(SOURCE, &[("/checks/0", None), ("/checks/0/value/max", Some(json!(9)))]);
        let kept = "  # Keep it brief\n  - type: word-count\n    value: {max: 9} # flow\n";
        assert!(text.contains(kept), "{text}");
        assert!(!text.contains("lower case"), "{text}");
    }

    #[test]
    fn where_the_layout_cannot_be_kept_the_comments_are() {
        let source = "a: &a {x: 1, y: 2} # one\nb:\n  <<: *a # two\n";
        let text = after(source, &[("/b/x", None)]);
        assert!(text.contains("# one\n") && text.contains("# two\n"), "{text}");
        assert_eq!(rewrite("# only this\n", &json!({ "a": 1 })), "# only this\na: 1\n");
    }
}
