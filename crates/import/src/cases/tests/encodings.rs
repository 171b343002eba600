use encoding_rs::{
    EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254,
};

use super::fixtures::utf16;
use super::*;
use reflexion_core::cases::ENCODINGS;

fn choosing(encoding: &str) -> Choices {
    Choices { encoding: Some(encoding.into()), ..Choices::default() }
}

#[test]
fn utf16_is_read_by_its_mark_and_without_one_must_be_chosen() {
    let long = format!("질문\t답\r\n{}\t一\r\n", "가나다라".repeat(200));
    let orders = [("UTF-16LE", u16::to_le_bytes as fn(_) -> _), ("UTF-16BE", u16::to_be_bytes)];
    for text in ["q\nx", "q,a\nné 🙂,y\n", "вопрос\nда", &long, "{\"q\":\"é\"}"] {
        for (name, unit) in orders {
            let (marked, bare) = (utf16(&format!("\u{FEFF}{text}"), unit), utf16(text, unit));
            assert_eq!((cases(&marked, ""), notes(&marked)), (cases(text, ""), notes(text)));

            // The form that offers the encodings is only shown with a reading.
            let refusal = reading(&bare, &Choices::default()).cases.unwrap_err().to_string();
            assert!(refusal.contains("zero byte") && refusal.contains("choose its encoding"));
            assert_eq!(reading(&bare, &choosing(name)).cases.ok(), try_cases(text, "").ok());
        }
    }
}

#[test]
fn older_encodings_are_recognised_from_two_words_in_their_own_country() {
    let western = "café|Zürich|São Paulo|naïve|señor|£5|5 €|it’s “fine”|Straße|crème brûlée|Ångström|\
        20 °C|AÇÃO|¿Qué año?|København|a – b|à la carte|½ cup|œuvre|è vero|Ñandú|não|©2024";
    let korean = "서울|한국의 수도는?|사과|예|아니오|안녕하세요|질문|똠방각하|삼천 원|1조원|고양이|물|대한민국";
    let japanese = "東京|日本の首都は？|りんご|はい|質問|表示|コーヒー|猫|ソフト|大阪|価格①";
    let examples: [(&Encoding, &str, &str); 7] = [
        (WINDOWS_1252, "us", western),
        (EUC_KR, "kr", korean),
        (SHIFT_JIS, "jp", japanese),
        (WINDOWS_1251, "ru", "Какая столица России?|Привет, мир"),
        (
            WINDOWS_1250,
            "pl",
            "Jaka jest największa rzeka płynąca przez Śląsk?|Příliš žluťoučký kůň",
        ),
        (WINDOWS_1254, "tr", "Türkiye'nin başkenti neresi? Doğru yanıtı yazın."),
        (GBK, "cn", "中国的首都是哪里？|今天天气很好"),
    ];
    for (encoding, country, cells) in examples {
        let at_home = Choices { country: Some(country.into()), ..Choices::default() };
        let name = if encoding == EUC_KR { "CP949" } else { encoding.name() };
        let cells: Vec<_> = cells.split('|').collect();
        let whole = format!("q;n\r\n{};1\r\n", cells.join(";1\r\n"));
        assert_eq!(cases(encoding.encode(&whole).0, ""), cases(&whole, ""));

        let pairs = cells.iter().flat_map(|a| cells.iter().chain(&["x"]).map(move |b| (a, b)));
        for text in pairs.map(|(a, b)| format!("q;n\r\n{a};1\r\n{b};2\r\n")) {
            let bytes = encoding.encode(&text).0;
            assert_eq!(reading(&bytes, &at_home).cases.ok(), try_cases(&text, "").ok(), "{text}");

            // Elsewhere the guess may be wrong, so it is named and can be mended.
            let guess = reading(&bytes, &Choices::default()).encoding.unwrap();
            assert!(ENCODINGS.contains(&&*guess), "{guess}");
            assert!(notes(&bytes).contains(&format!("was read as {guess}")), "{text:?}");
            assert_eq!(reading(&bytes, &choosing(name)).cases.ok(), try_cases(&text, "").ok());
        }
    }
}

#[test]
fn a_guess_is_noted_and_can_be_overruled() {
    let bytes = EUC_KR.encode("질문,답\n한국의 수도는?,서울\n").0;
    assert!(notes(&bytes).contains("was read as CP949"));
    for name in ENCODINGS {
        assert_eq!(reading(&bytes, &choosing(name)).encoding.as_deref(), Some(*name));
    }
    let refusal = reading(&bytes, &choosing("UTF-8")).cases.unwrap_err().to_string();
    assert!(refusal.starts_with("Line 1 has a character that is not in UTF-8."));
}

#[test]
fn a_stray_byte_in_utf8_is_named_by_its_line() {
    let short = ["q\n한국의 수도는?\ncaf".as_bytes(), b"\xE9\n"].concat();
    assert!(notes(&short).contains("Line 3 is not in UTF-8, so the whole file was read as"));
    let refusal = reading(&short, &choosing("UTF-8")).cases.unwrap_err().to_string();
    assert!(refusal.starts_with("Line 3 has a character that is not in UTF-8."));

    let marked = ["\u{FEFF}".as_bytes(), &short].concat();
    let past_the_sample =
        [format!("q\né{}\ncaf", "x".repeat(300_000)).as_bytes(), b"\xE9"].concat();
    for bytes in [marked, past_the_sample] {
        assert_refused(bytes, "a.csv", "Line 3 has a character that is not in UTF-8.");
    }
}

#[test]
fn a_choice_overrules_a_mark_that_is_wrong() {
    let chosen = reading(b"\xEF\xBB\xBFq\ncaf\xE9\n", &choosing("windows-1252"));
    assert_eq!(chosen.cases.ok(), try_cases("q\ncafé\n", "").ok());
}

#[test]
fn the_detector_looks_past_any_amount_of_ascii() {
    let text = format!("q\n{}\n한국의 수도는?\n", "x".repeat(300_000));
    assert_eq!(cases(EUC_KR.encode(&text).0, ""), cases(&text, ""));
}
