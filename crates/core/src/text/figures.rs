//! Numbers as people read them.

use super::locale::Locale;

/// With a comma between thousands; in Dutch, where that would read as a fraction, with a space.
pub fn grouped(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        let gap = if Locale::spoken() == Locale::Dutch { '\u{a0}' } else { ',' };
        format!("{}{gap}{:03}", grouped(count / 1000), count % 1000)
    }
}

/// A score from 0 to 1, rounded down so that a near miss never reads as the threshold.
pub fn hundredths(score: f64) -> String {
    match (score * 100.0 + 1e-7) as u32 {
        0 => "0".to_owned(),
        100.. => "1".to_owned(),
        cents => format!("0.{cents:02}"),
    }
}

/// With its sign of equality. Rounding never takes it across 0.05.
pub fn p_value(p: f64) -> String {
    match p {
        _ if p < 0.001 => "p < 0.001".to_owned(),
        _ if p < 0.05 => format!("p = {:.3}", p.min(0.049)),
        _ if p < 0.1 => format!("p = {p:.3}"),
        _ => format!("p = {p:.2}"),
    }
}
