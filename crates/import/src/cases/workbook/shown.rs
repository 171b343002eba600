//! A cell's value as Excel shows it.

use std::collections::HashMap;

use calamine::{DataRef, Style};
use ssfmt::ast::{DatePart, FormatPart};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use reflexion_core::text::unix_lines;

/// Excel itself allows no more.
const MAX_FORMATS: usize = 1_000;
const MAX_FORMAT_LENGTH: usize = 255;

/// The number formats of a workbook's styles.
pub struct Formats {
    /// The id of each style's format.
    ids: Vec<Option<u32>>,
    by_id: HashMap<Option<u32>, Option<NumberFormat>>,
    options: FormatOptions,
}

impl Formats {
    pub fn new(styles: &[Style], from_1904: bool) -> Self {
        let date_system = if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let id = |style: &Style| style.number_format.as_ref()?.format_id;
        let mut by_id = HashMap::new();
        for style in styles {
            if by_id.len() < MAX_FORMATS {
                by_id.entry(id(style)).or_insert_with(|| format_of(style));
            }
        }
        Self { ids: styles.iter().map(id).collect(), by_id, options }
    }

    pub fn show(&self, value: &DataRef, style: usize) -> String {
        match value {
            DataRef::Empty => String::new(),
            DataRef::SharedString(text) => unix_lines(text),
            DataRef::String(text) | DataRef::DurationIso(text) => unix_lines(text),
            DataRef::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " "),
            DataRef::Bool(flag) => flag.to_string().to_uppercase(),
            DataRef::Error(error) => error.to_string(),
            DataRef::Int(number) => self.number(*number as f64, style),
            DataRef::Float(number) => self.number(*number, style),
            DataRef::DateTime(date) => self.number(date.as_f64(), style),
        }
    }

    fn number(&self, number: f64, style: usize) -> String {
        let format = self.ids.get(style).and_then(|id| self.by_id.get(id)?.as_ref());
        let format = format.filter(|_| number.abs() < 1e15);
        let shown = format.and_then(|format| format.try_format(number, &self.options).ok());
        let shown = shown.map(|text| text.trim().to_owned());
        shown.filter(|text| !text.is_empty()).unwrap_or_else(|| general(number))
    }
}

fn format_of(style: &Style) -> Option<NumberFormat> {
    let format = style.number_format.as_ref()?;
    // These look different in each country, so no spelling is the file's own.
    let code = match format.format_id {
        Some(14 | 27..=31 | 34..=36 | 50..=58) => "yyyy-mm-dd",
        Some(22) => "yyyy-mm-dd hh:mm",
        Some(32 | 33) => "hh:mm:ss",
        _ => &format.format_code,
    };
    let is_general = code == "@" || code.eq_ignore_ascii_case("general");
    if is_general || code.len() > MAX_FORMAT_LENGTH {
        return None;
    }
    let format = NumberFormat::parse(code).ok()?;
    let is_safe = !format.sections().iter().flat_map(|section| &section.parts).any(may_overflow);
    is_safe.then_some(format)
}

/// `ssfmt` works these out in integers that can be too small.
fn may_overflow(part: &FormatPart) -> bool {
    match part {
        FormatPart::DatePart(DatePart::SubSecond(places)) => *places > 3,
        FormatPart::Fraction { integer_digits, .. } => integer_digits.is_empty(),
        _ => false,
    }
}

/// The 15 digits of Excel's formula bar, so that 0.1 + 0.2 is 0.3. Whole numbers keep every digit.
fn general(number: f64) -> String {
    let rounded = match number.fract() {
        0.0 => number + 0.0,
        _ => format!("{number:.14e}").parse().unwrap_or(number),
    };
    if rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:E}")
    }
}
