//! The check of every invariant of a world, which tests and fuzz targets make between calls.
//!
//! Each layer has an `audit` module for its own data. The check changes nothing, and takes time in proportion
//! to the entities plus the archetypes times the queries.

/// A description of the first broken invariant, if there is one.
pub(crate) type Finding = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use require;
