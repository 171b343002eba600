//! A number as it was written. Only the one that decides a verdict is ever worked out.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

/// A longer number, or a larger power, is not read.
const MAX_DIGITS: u64 = 1000;

#[derive(Clone, Debug)]
pub enum Term {
    /// Digits, and how many of them follow the decimal point.
    Digits(String, usize),
    Negative(Box<Term>),
    Sum(Box<[Term; 2]>),
    Product(Box<[Term; 2]>),
    Quotient(Box<[Term; 2]>),
    Power(Box<Term>, i32),
    /// Not one number.
    Unclear,
}

impl Term {
    pub fn whole(digits: &str) -> Self {
        Self::Digits(digits.to_owned(), 0)
    }

    pub fn negative(self) -> Self {
        Self::Negative(self.into())
    }

    pub fn plus(self, other: Self) -> Self {
        Self::Sum([self, other].into())
    }

    pub fn over(self, other: Self) -> Self {
        Self::Quotient([self, other].into())
    }

    pub fn raised(self, power: Option<i32>) -> Self {
        power.map_or(Self::Unclear, |power| Self::Power(self.into(), power))
    }

    pub(crate) fn times_ten_to(self, power: Option<i32>) -> Self {
        Self::Product([self, Self::whole("10").raised(power)].into())
    }

    /// Its digits, if it is written as an integer.
    pub fn integer(&self) -> Option<&str> {
        match self {
            Self::Digits(digits, 0) => Some(digits),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<BigRational> {
        Some(match self {
            Self::Digits(digits, places) if digits.len() as u64 <= MAX_DIGITS => {
                BigRational::new(digits.parse().ok()?, BigInt::from(10).pow(*places as u32))
            }
            Self::Negative(term) => -term.value()?,
            Self::Sum(terms) => terms[0].value()? + terms[1].value()?,
            Self::Product(terms) => terms[0].value()? * terms[1].value()?,
            Self::Quotient(terms) => {
                terms[0].value()? / terms[1].value().filter(|divisor| !divisor.is_zero())?
            }
            Self::Power(base, power) => {
                let base = base.value().filter(|base| *power > 0 || !base.is_zero())?;
                let bits = base.numer().bits().max(base.denom().bits());
                // A digit is under four bits.
                (bits * u64::from(power.unsigned_abs()) <= 4 * MAX_DIGITS)
                    .then(|| base.pow(*power))?
            }
            Self::Digits(..) | Self::Unclear => return None,
        })
    }
}
