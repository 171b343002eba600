use encoding_rs::{
    EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254,
};

use super::fixtures::utf16;
use super::*;
use reflexion_core::cases::ENCODINGS;

#[test]
fn utf16_is_read_with_or_without_its_mark() {
    let long = format!("질문\t답\r\n{}\t一\r\n", "가나다라".repeat(200));
    for text in ["q\nx", "q,a\nné 🙂,y\n", "вопрос\nда", &long, "{\"q\":\"é\"}"] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            for mark in ["", "\u{FEFF}"] {
                assert_eq!(cases(utf16(&format!("{mark}{text}"), unit), ""), cases(text, ""));
            }
        }
    }
}

#[test]
fn small_files_in_older_encodings_are_recognised() {
    let western = "café|Zürich|São Paulo|naïve|señor|£5|5 €|it’s “fine”|Straße|crème brûlée|Ångström|\
        20 °C|AÇÃO|¿Qué año?|København|a – b|à la carte|½ cup|œuvre|è vero|Ñandú|não|©2024";
    let korean = "서울|한국의 수도는?|사과|예|아니오|안녕하세요|질문|똠방각하|삼천 원|1조원|고양이|물|대한민국";
    let japanese = "東京|日本の首都は？|りんご|はい|質問|表示|コーヒー|猫|ソフト|大阪|価格①";
    let examples: [(&Encoding, &str); 7] = [
        (WINDOWS_1252, western),
        (EUC_KR, korean),
        (SHIFT_JIS, japanese),
        (WINDOWS_1251, "Какая столица России?|Привет, мир"),
        (WINDOWS_1250, "Jaka jest największa rzeka płynąca przez Śląsk?|Příliš žluťoučký kůň"),
        (WINDOWS_1254, "Türkiye'nin başkenti neresi? Doğru yanıtı yazın."),
        (GBK, "中国的首都是哪里？|今天天气很好"),
    ];
    let mut misread = Vec::new();
    for (encoding, cells) in examples {
        let cells: Vec<_> = cells.split('|').collect();
        let pairs = cells.iter().flat_map(|a| cells.iter().chain(&["x"]).map(move |b| (a, b)));
        for text in pairs.map(|(a, b)| format!("q;n\r\n{a};1\r\n{b};2\r\n")) {
            let reading = reading(encoding.encode(&text).0, &Choices::default());
            if reading.cases.as_ref().ok() != try_cases(&text, "").as_ref().ok() {
                misread.push(format!("{text:?} as {:?}", reading.encoding));
            }
        }
    }
    assert!(misread.is_empty(), "{} misread:\n{}", misread.len(), misread.join("\n"));
}

#[test]
fn a_guess_is_noted_and_can_be_overruled() {
    let bytes = EUC_KR.encode("질문,답\n한국의 수도는?,서울\n").0;
    assert!(notes(&bytes).contains("was read as CP949"));
    for name in ENCODINGS {
        let choices = Choices { encoding: Some((*name).into()), ..Choices::default() };
        assert_eq!(reading(&bytes, &choices).encoding.as_deref(), Some(*name));
    }
    let choices = Choices { encoding: Some("UTF-8".into()), ..Choices::default() };
    let refusal = reading(&bytes, &choices).cases.unwrap_err().to_string();
    assert!(refusal.starts_with("Line 1 has a character that is not in UTF-8."));
}

#[test]
fn a_stray_byte_in_utf8_is_named_and_garbles_nothing_else() {
    let bytes = ["q\n한국의 수도는?\ncaf".as_bytes(), b"\xE9\n"].concat();
    assert_refused(bytes, "a.csv", "Line 3 has a character that is not in UTF-8.");
}
