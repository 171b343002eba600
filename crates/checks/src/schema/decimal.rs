//! A decimal number compared by its digits, because floats call different numbers equal.

/// `digits` × 10^`exponent`, with no zero at either end of `digits`. Zero has no digits.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// Reads text already known to be a plain number, such as `-1.50`, `.5` or `2e-3`.
    pub fn read(text: &str) -> Self {
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let beyond = if power.starts_with('-') { i64::MIN } else { i64::MAX };
        let unsigned = mantissa.trim_start_matches('-');
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = [whole, fraction].concat();
        let digits = all.trim_matches('0');
        if digits.is_empty() {
            return Self::default();
        }
        let zeros = all.len() - all.trim_end_matches('0').len();
        let shift = zeros as i64 - fraction.len() as i64;
        Self {
            negative: mantissa.starts_with('-'),
            digits: digits.to_owned(),
            exponent: power.parse().unwrap_or(beyond).saturating_add(shift),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.exponent >= 0
    }
}
