//! What a text is about, as terms that match across the forms of a word. It needs no dictionary.

use std::collections::BTreeSet;
use std::sync::LazyLock;

/// A way of writing, which decides how a text is cut into terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Script {
    /// Digits, and letters of any script that is not named here.
    Spaced,
    Hangul,
    Han,
    Hiragana,
    Katakana,
}

impl Script {
    /// `None` for white space and punctuation.
    pub fn of(c: char) -> Option<Self> {
        Some(match c {
            '가'..='힣' => Self::Hangul,
            '々' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}' => Self::Han,
            'ぁ'..='ゖ' => Self::Hiragana,
            'ァ'..='ヺ' | 'ー' | 'ｦ'..='ﾟ' => Self::Katakana,
            _ if c.is_alphanumeric() => Self::Spaced,
            _ => return None,
        })
    }
}

const STOP_WORDS: &str = "a about all also am an and any are as at be because been but by can \
    could did do does don for from had has have he her his how i if in into is it its just may me \
    more must my no not of on only or our s she should so some such t than that the their them \
    then there these they this those to too us was we were what when where which while who why \
    will with would you your";

/// Particles and the commonest endings of verbs. Where one ends another, the longer comes first.
const KOREAN_ENDINGS: &str = "되었습니다 했습니다 있습니다 하십시오 에서는 으로는 합니다 입니다 \
    됩니다 습니다 하세요 세요 에서 에게 에는 으로 부터 까지 처럼 보다 이다 한다 했다 하다 하고 하는 \
    하여 하지 하게 하면 해야 해서 은 는 이 가 을 를 의 에 로 와 과 도";

/// A pair of hiragana from one of these says nothing about the subject.
const JAPANESE_GRAMMAR: &str = "してください しています ではありません しました でした です である \
    すること ことが ことを されている なかった しないでください ないように なければならない ため \
    から まで この その これ それ あります でしょう しましょう します など について って んで には とは での";
const JAPANESE_PARTICLES: [char; 9] = ['は', 'が', 'を', 'に', 'の', 'で', 'と', 'も', 'へ'];

/// The terms of `text` in order, with repeats.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for (script, run) in runs(text) {
        match script {
            Script::Spaced => terms.extend(spaced(run)),
            Script::Hangul => terms.extend(korean(run).map(String::from)),
            Script::Hiragana => terms.extend(hiragana(run).map(String::from)),
            _ if run.chars().count() == 1 => terms.push(run.to_owned()),
            Script::Han | Script::Katakana => terms.extend(pairs(run).map(String::from)),
        }
    }
    terms
}

/// Every word as written. Where a script has no spaces, each character counts as one.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    runs(text).flat_map(|(script, run)| {
        run.split_inclusive(move |_| !matches!(script, Script::Spaced | Script::Hangul))
    })
}

/// Unbroken stretches of one script. A comma between thousands does not break one.
fn runs(text: &str) -> impl Iterator<Item = (Script, &str)> {
    let groups_digits = |at: usize| match text.as_bytes().get(at.saturating_sub(1)..at + 4) {
        Some([last, b',', group @ ..]) => group.iter().chain([last]).all(u8::is_ascii_digit),
        _ => false,
    };
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, script) = chars.find_map(|(at, c)| Some((at, Script::of(c)?)))?;
        let goes_on = |&(at, c): &(usize, char)| Script::of(c) == Some(script) || groups_digits(at);
        while chars.next_if(goes_on).is_some() {}
        Some((script, &text[start..chars.peek().map_or(text.len(), |(at, _)| *at)]))
    })
}

fn pairs(run: &str) -> impl Iterator<Item = &str> {
    let ends = run.char_indices().skip(1).map(|(at, c)| at + c.len_utf8());
    run.char_indices().zip(ends).map(|((start, _), end)| &run[start..end])
}

fn spaced(run: &str) -> Option<String> {
    static STOP: LazyLock<BTreeSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    let narrow = |c: char| match c {
        '０'..='ｚ' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => c,
    };
    let word: String =
        run.chars().filter(|c| *c != ',').map(narrow).flat_map(char::to_lowercase).collect();
    (!STOP.contains(word.as_str())).then(|| stem(word))
}

/// Takes off English inflections. A stem need not be a word, only the same for each form.
fn stem(mut word: String) -> String {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word;
    }
    let cut = |word: &mut String, ending: &str, least: usize| {
        let has_vowel = |rest: &str| rest.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let rest = word.strip_suffix(ending).filter(|rest| rest.len() >= least && has_vowel(rest));
        rest.map(str::len).map(|length| word.truncate(length)).is_some()
    };
    if !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) {
        cut(&mut word, "s", 2);
    }
    cut(&mut word, "ly", 5);
    if !word.ends_with("eed") && !cut(&mut word, "ed", 2) {
        cut(&mut word, "ing", 2);
    }
    cut(&mut word, "e", 2);
    if word.len() > 2 && word.ends_with('y') {
        word.pop();
        word.push('i');
    }
    // "Stopped" doubles its consonant; taking the double off every form keeps "called" with "call".
    if matches!(word.as_bytes(), [_, _, .., a, b] if a == b) {
        word.pop();
    }
    word
}

/// Pairs of syllables, so that compounds match their parts, from the word without its ending.
fn korean(word: &str) -> impl Iterator<Item = &str> {
    let bare = KOREAN_ENDINGS.split(' ').find_map(|end| word.strip_suffix(end)).unwrap_or(word);
    // Only a dictionary could tell 값이 (a noun and a particle) from 결과 (one noun), so both stay.
    let single = (bare.chars().count() == 1).then_some(bare);
    let whole = single.is_some() && word.chars().count() == 2;
    pairs(if whole { word } else { bare }).chain(single)
}

fn hiragana(run: &str) -> impl Iterator<Item = &str> {
    let run = run.strip_prefix(JAPANESE_PARTICLES).unwrap_or(run);
    pairs(run).filter(|pair| !pair.contains('を') && !JAPANESE_GRAMMAR.contains(pair))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_share_a_term() {
        let families = [
            "quote Quotes quoted QUOTING",
            "stop stops stopped stopping",
            "call called calls",
            "entry entries",
            "try tries tried trying",
            "key keys",
            "class classes",
            "status statuses",
            "use used uses using",
            "need needed needs",
            "string strings",
            "exact exactly",
            "id IDs ＩＤ",
            "12,345 12345",
            "쉼표 쉼표를 쉼표가 쉼표에서는",
            "결과 결과를 결과가",
            "값 값을 값이",
            "반환 반환합니다 반환해야",
        ];
        for family in families {
            let forms: Vec<_> = family.split(' ').map(terms).collect();
            let shared = |term| forms.iter().all(|form| form.contains(term));
            assert!(forms[0].iter().any(shared), "{forms:?}");
        }
    }

    #[test]
    fn grammar_is_left_out() {
        let cases = [
            ("It's the order_id, in 1,2", "order id 1 2"),
            ("id를 정수로 해야 합니다", "id 정수"),
            ("日付をカンマで書いてください", "日付 カン ンマ 書"),
            ("りんごをください", "りん んご"),
            ("日期格式", "日期 期格 格式"),
            ("… — !", ""),
        ];
        for (text, expected) in cases {
            assert_eq!(terms(text).join(" "), expected);
        }
    }

    #[test]
    fn words_go_by_character_where_there_are_no_spaces() {
        assert_eq!(
            words("The 값을, 雨です").collect::<Vec<_>>(),
            ["The", "값을", "雨", "で", "す"]
        );
    }
}
