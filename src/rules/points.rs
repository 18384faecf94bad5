//! Movement points, held as integers so that thirds and tenths add up exactly.

use std::{
    fmt,
    iter::Sum,
    ops::{Add, AddAssign, Div, Mul, Sub, SubAssign},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use super::Refusal;

/// Holds three decimals and every fraction down to twelfths.
const UNITS_PER_POINT: u64 = 693_000;

/// An exact amount of movement: a cost, a speed, or what is left of one.
///
/// Its arithmetic never panics. It stops at zero and at the largest amount, which is also what a
/// division by zero gives. Serde writes it as a whole number of 693,000ths, which is exact.
///
/// ```
/// # use marchland::Points;
/// let third: Points = "1/3".parse()?;
/// assert_eq!(third + third + third, Points::whole(1));
/// assert_eq!(Points::whole(2) / 3 - third * 3, Points::ZERO);
/// # Ok::<(), marchland::Refusal>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[cfg_attr(feature = "movement", derive(bevy::reflect::Reflect), reflect(no_auto_register))]
pub struct Points(pub(crate) u64);

impl Points {
    /// No points.
    pub const ZERO: Self = Self(0);
    pub(crate) const LEAST: Self = Self(UNITS_PER_POINT / 1000);
    pub(crate) const MOST: Self = Self::whole(1000);

    /// No step costs more: a diagonal over two edges, with the extra costs of a unit and of its team.
    pub(crate) const DEAREST_STEP: Self = Self::whole(5500);
    /// As the price of a step: all the points that are left. It is dearer than any other.
    pub(crate) const TURN: Self = Self(1 << 44);

    #[inline(always)]
    pub(crate) fn is_turn(self) -> bool {
        self >= Self::TURN
    }

    /// A whole number of points.
    pub const fn whole(points: u32) -> Self {
        Self(points as u64 * UNITS_PER_POINT)
    }

    /// The amount as a float, for display.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / UNITS_PER_POINT as f64
    }

    pub(crate) fn from_f64(points: f64) -> Result<Self, Refusal> {
        let least = if points == 0.0 { 0.0 } else { 0.001 };
        if (least..=1000.0).contains(&points) {
            Ok(Self((points * UNITS_PER_POINT as f64).round() as u64))
        } else {
            Err(Refusal::PointsOutOfRange(points.to_string()))
        }
    }

    /// Checks the range of a tile's cost or a speed.
    pub(crate) fn positive(self) -> Result<Self, Refusal> {
        if (Self::LEAST..=Self::MOST).contains(&self) {
            Ok(self)
        } else {
            Err(Refusal::PointsOutOfRange(self.to_string()))
        }
    }

    /// Checks the range of an edge's cost.
    pub(crate) fn positive_or_zero(self) -> Result<Self, Refusal> {
        if self == Self::ZERO { Ok(self) } else { self.positive() }
    }

    pub(crate) fn times_root_two(self) -> Self {
        Self((self.0 as f64 * std::f64::consts::SQRT_2).round() as u64)
    }

    /// The largest amount that goes into both a whole number of times.
    pub(crate) fn common_measure(self, other: Self) -> Self {
        match other.0 {
            0 => self,
            units => other.common_measure(Self(self.0 % units)),
        }
    }
}

impl From<u32> for Points {
    fn from(points: u32) -> Self {
        Self::whole(points)
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Points {
    type Output = Self;

    fn mul(self, times: u32) -> Self {
        Self(self.0.saturating_mul(times.into()))
    }
}

impl Div<u32> for Points {
    type Output = Self;

    fn div(self, parts: u32) -> Self {
        Self(self.0.checked_div(parts.into()).unwrap_or(u64::MAX))
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Points {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

/// Reads `2`, `1.5` or `1/3`: zero, or from 0.001 to 1,000.
impl FromStr for Points {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        match (above.trim().parse::<f64>(), below.trim().parse::<f64>()) {
            (Ok(above), Ok(below)) => Self::from_f64(above / below),
            _ => Err(Refusal::NotPoints(text.to_owned())),
        }
    }
}

/// Exact: a decimal where three places hold it, else a fraction.
impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_multiple_of(Self::LEAST.0) {
            return write!(f, "{}", self.to_f64());
        }
        let measure = self.common_measure(Self::whole(1)).0;
        write!(f, "{}/{}", self.0 / measure, UNITS_PER_POINT / measure)
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
