//! What a number comes to.

use num_rational::BigRational;

/// An exact quantity.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    pub(super) value: BigRational,
    pub(super) percent: bool,
}

impl Amount {
    /// Whether the figures are equal, whatever their unit.
    pub(crate) fn is_figure(&self, other: &Self) -> bool {
        self.value == other.value
    }

    /// A percent sign on one side alone may be a unit or a hundredth: 50% is both 50 and 0.5.
    pub fn is(&self, other: &Self) -> bool {
        let share = |percent: &Self| &percent.value / BigRational::from_integer(100.into());
        self.is_figure(other)
            || match (self.percent, other.percent) {
                (true, false) => share(self) == other.value,
                (false, true) => share(other) == self.value,
                _ => false,
            }
    }
}
