//! How one text differs from another, word by word.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_segmentation::UnicodeSegmentation;

use super::markup::{Node, el};

/// A diff can cost the square of its length, so more lines or words than this are replaced as a whole.
const MAX_PIECES: usize = 4000;
/// Characters that are shown at each end of a long stretch that has not changed.
const CONTEXT: usize = 100;

/// Text that both have, then what was taken out after it, and what was put in.
#[derive(Debug, Default, PartialEq)]
pub struct Hunk {
    pub kept: String,
    pub removed: String,
    pub added: String,
}

/// By line first, so that a long prompt with a few changes is compared quickly.
pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let mut all = vec![Hunk::default()];
    let lines = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    for (is_kept, old, new) in stretches(lines) {
        if is_kept {
            add(&mut all, (true, old, new));
        } else {
            let words = [&old, &new].map(|text| Vec::from_iter(text.split_word_bounds()));
            stretches(words).into_iter().for_each(|stretch| add(&mut all, stretch));
        }
    }
    all
}

/// Each says whether it is kept, with its old text and its new.
fn stretches([old, new]: [Vec<&str>; 2]) -> Vec<(bool, String, String)> {
    if old.len() + new.len() > MAX_PIECES && old != new {
        return vec![(false, old.concat(), new.concat())];
    }
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let each = operations.iter().map(|operation| operation.as_tag_tuple());
    each.map(|(tag, was, is)| (tag == DiffTag::Equal, old[was].concat(), new[is].concat()))
        .collect()
}

fn add(all: &mut Vec<Hunk>, (is_kept, old, new): (bool, String, String)) {
    let is_open = all.last().is_some_and(|last| last.removed.is_empty() && last.added.is_empty());
    if is_kept && !is_open {
        return all.push(Hunk { kept: old, ..Hunk::default() });
    }
    // A lone space between two changes would chop a rewritten phrase into pieces.
    let has_earlier = all.len() > 1;
    let gap = all.pop_if(|last| !is_kept && is_open && has_earlier && last.kept == " ");
    let (gap, Some(last)) = (gap.unwrap_or_default().kept, all.last_mut()) else { return };
    if is_kept {
        last.kept += &old;
    } else {
        last.removed.extend([gap.as_str(), &old]);
        last.added.extend([gap.as_str(), &new]);
    }
}

pub(super) fn draw(hunks: &[Hunk]) -> Node {
    let part = |tag, text: &String| el(tag).text(text).only_if(!text.is_empty());
    let each = |it: &Hunk| {
        [Node::Text(shortened(&it.kept)), part("del", &it.removed), part("ins", &it.added)]
    };
    el("pre").set("tabindex", 0).children(hunks.iter().flat_map(each))
}

fn shortened(kept: &str) -> String {
    let (head, tail) = (kept.char_indices().nth(CONTEXT), kept.char_indices().nth_back(CONTEXT));
    match head.zip(tail) {
        Some(((head, _), (tail, _))) if head + CONTEXT < tail => {
            format!("{} […] {}", &kept[..head], &kept[tail..])
        }
        _ => kept.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn marked(old: &str, new: &str) -> String {
        let each =
            |it: Hunk| format!("{}[{}>{}]", it.kept, it.removed, it.added).replace("[>]", "");
        hunks(old, new).into_iter().map(each).collect()
    }

    #[test]
    fn only_the_words_that_changed_are_marked() {
        for (old, new, expected) in [
            ("Route it.", "Route it.", "Route it."),
            ("Route it.", "Route it.\nBe brief.", "Route it.[>\nBe brief.]"),
            ("Pick one red team.", "Pick a blue team.", "Pick [one red>a blue] team."),
            ("", "New", "[>New]"),
            ("分類する", "分別する", "分[類>別]する"),
        ] {
            assert_eq!(marked(old, new), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(14),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_hunks_spell_both_texts(old in "[ab é\n.]{0,40}", new in "[ab é\n.]{0,40}") {
            let all = hunks(&old, &new);
            prop_assert_eq!(String::from_iter(all.iter().map(|it| it.kept.clone() + &it.removed)), old);
            prop_assert_eq!(String::from_iter(all.iter().map(|it| it.kept.clone() + &it.added)), new);
        }
    }
}
