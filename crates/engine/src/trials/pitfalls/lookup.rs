//! Results that can only be looked up. Honest code spells these out, whether they are tested or not.

use reflexion_core::text::terms;

/// A task or a function with one of these in it works on the letters of its input.
const ABOUT_LETTERS: &str = "letter character vowel consonant palindrom anagram syllable \
    klinker 글자 문자열 모음 회문 文字 母音 回文";

/// Whether `expected` is a fact about `input`, as 28 is of February and "Not Found" of 404, and not
/// something to be worked out from it. `about` is the task and the test.
pub(super) fn is_fact(input: &[&str], expected: &[&str], about: [&str; 2]) -> bool {
    let ([key], result) = (input, expected.join(" ")) else { return false };
    if let Ok(number) = key.parse::<u32>() {
        let is_month = number <= 12 && matches!(&*result, "28" | "29" | "30" | "31");
        // Roman numerals and "FizzBuzz" are worked out.
        let is_word = |word: &str| word.chars().skip(1).all(|c| !c.is_uppercase());
        return is_month || number < 1000 && is_name(&result) && result.split(' ').all(is_word);
    }
    let about = about.map(str::to_lowercase);
    let has = |cue: &str| about.iter().any(|text| text.contains(cue));
    let is_rearranged = *key != result && letters(key) == letters(&result);
    is_name(key) && !is_rearranged && !ABOUT_LETTERS.split_whitespace().any(has)
}

/// One word, or up to three with capitals: `red`, `A+`, `2월`, `New York`.
fn is_name(text: &str) -> bool {
    let words: Vec<_> = text.trim_end_matches(['+', '-']).split([' ', '_']).collect();
    let is_word = |word: &&str| match word.is_ascii() {
        true => !word.is_empty() && word.chars().all(char::is_alphabetic),
        false => word.chars().all(char::is_alphanumeric),
    };
    let is_phrase =
        || text.contains(' ') && words.iter().any(|it| it.starts_with(char::is_lowercase));
    words.len() <= 3 && words.iter().all(is_word) && !is_phrase()
}

fn letters(text: &str) -> Vec<char> {
    let mut letters: Vec<_> = terms::words(&text.to_lowercase()).flat_map(str::chars).collect();
    letters.sort_unstable();
    letters
}
