//! Which archetypes a query matches, kept current as archetypes come and go.

#[cfg(feature = "host")]
mod audit;
mod cache;
mod conditions;
mod fields;
mod order;
mod pick;
mod scope;
mod terms;

pub(crate) use cache::{Queries, QueryId};
pub use conditions::Condition;
pub use fields::Field;
#[cfg(feature = "host")]
pub(crate) use fields::{Found, MAX_RUNS};
#[cfg(feature = "host")]
pub(crate) use order::Piece;
pub(crate) use pick::Picked;
#[cfg(feature = "host")]
pub use scope::Filter;
pub(crate) use scope::Scope;
pub(crate) use terms::Terms;
pub use terms::{Clause, include};
