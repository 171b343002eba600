//! The labels that a reply is parsed by. Prompts ask for them in English, but a model that is
//! addressed in another language often translates them.

use super::locale::Locale;

/// An English label, and what is written for it in Korean, Japanese and Dutch.
pub struct Label(&'static str, [&'static [&'static str]; 3]);

impl Label {
    /// In every language.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.0).chain(self.1.into_iter().flatten().copied())
    }
}

/// What stands before the answer at the end of a chain of thought.
pub const FINAL_ANSWER: &[Label] = &[Label(
    "Final answer",
    [
        &["최종 답변", "최종 답"],
        &["最終回答", "最終的な答え", "最終解答"],
        &["eindantwoord", "definitief antwoord"],
    ],
)];
/// The parts of a step of ReAct.
pub(crate) const MOVES: &[Label] = &[
    Label("Thought", [&["생각"], &["考え", "思考"], &["gedachte"]]),
    Label("Action", [&["행동"], &["行動", "アクション"], &["actie"]]),
    Label(
        "Observation",
        [&["관찰", "관찰 결과"], &["観察", "観察結果"], &["waarneming", "observatie"]],
    ),
];

const DRESS: [char; 6] = ['*', '_', '#', '>', '-', ' '];

/// `reply`, with each of `labels` that opens a line in `locale` put into English.
pub fn in_english(reply: &str, locale: Locale, labels: &[Label]) -> String {
    let Some(column) = (locale as usize).checked_sub(1) else { return reply.to_owned() };
    let line = |line: &str| {
        let (dress, text) = line.split_at(line.len() - line.trim_start_matches(DRESS).len());
        let found = labels.iter().find_map(|Label(english, own)| {
            let mut rests = own[column].iter().filter_map(|word| after(text, word));
            Some([dress, english, rests.find(|rest| ends_label(rest, dress))?].concat())
        });
        found.unwrap_or_else(|| line.to_owned())
    };
    reply.split_inclusive('\n').map(line).collect()
}

/// A colon comes next, or the label is all of a heading.
fn ends_label(rest: &str, dress: &str) -> bool {
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || " *_".contains(c));
    rest.starts_with([':', '：']) || rest.trim().is_empty() && dress.contains(['#', '*'])
}

/// What follows the word for "step", if `line` starts with that.
pub fn after_step(line: &str, locale: Locale) -> Option<&str> {
    let own: &[&str] = match locale {
        Locale::English => &[],
        Locale::Korean => &["단계 ", "단계"],
        Locale::Japanese => &["ステップ ", "ステップ", "手順 ", "手順"],
        Locale::Dutch => &["stap "],
    };
    ["step "].iter().chain(own).find_map(|word| after(line, word))
}

fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_label_of_the_language_at_the_start_of_a_line_is_changed() {
        for (locale, reply, expected) in [
            (Locale::Dutch, "Gedachte: a\n**Actie 2:** b", "Thought: a\n**Action 2:** b"),
            (Locale::Korean, "관찰 결과: a\n생각해 보면: b", "Observation: a\n생각해 보면: b"),
            (Locale::Japanese, "### 思考\n行動：a", "### Thought\nAction：a"),
            (Locale::Dutch, "Mijn actie: a\nActies: b\nactie", "Mijn actie: a\nActies: b\nactie"),
            (Locale::English, "Actie: a", "Actie: a"),
        ] {
            assert_eq!(in_english(reply, locale, MOVES), expected);
        }
    }
}
