//! Figures as people read them.

use crate::compare::results::Ratio;
use reflexion_core::text::Message;
pub use reflexion_core::text::grouped;
pub(crate) use reflexion_core::text::p_value;

pub(crate) fn not_applicable() -> String {
    Message::new("report.not-applicable").to_string()
}

/// A near miss never reads as all, nor a few as none.
pub fn percent(share: f64) -> String {
    let near = if share > 0.0 && share < 1.0 { share.clamp(0.01, 0.99) } else { share };
    format!("{:.0}%", (near * 100.0).round())
}

pub fn rate(Ratio(hits, total): Ratio) -> String {
    if total == 0 { not_applicable() } else { percent(hits as f64 / total as f64) }
}

pub fn fraction(Ratio(hits, total): Ratio) -> String {
    let fraction = Message::new("report.fraction").with("hits", grouped(hits as u64));
    fraction.with("total", grouped(total as u64)).to_string()
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.1}×")
}

/// To a tenth, unless it is whole.
pub fn cases(count: f64) -> String {
    format!("{count:.1}").trim_end_matches(".0").to_owned()
}

/// At least two digits that matter, however small it is.
pub(crate) fn money(amount: f64) -> String {
    let digits = if amount > 0.0 { (1.0 - amount.log10().floor()).clamp(2.0, 8.0) } else { 2.0 };
    format!("{amount:.*}", digits as usize)
}

/// Without the noise of floating point.
pub fn exactly(amount: f64) -> String {
    format!("{amount:.9}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub(crate) fn roughly(figure: String, estimated: bool) -> String {
    if estimated { Message::new("figure.estimate").with("n", figure).to_string() } else { figure }
}

pub(crate) fn time_left(seconds: f64) -> Message {
    let (code, count) = match seconds {
        ..55.0 => ("report.seconds-left", (seconds / 5.0).ceil().max(1.0) * 5.0),
        ..5400.0 => ("report.minutes-left", (seconds / 60.0).round()),
        _ => ("report.hours-left", (seconds / 3600.0).round()),
    };
    Message::new(code).with("count", count)
}
