//! Which archetypes a query matches, kept current as archetypes come and go.

#[cfg(feature = "host")]
mod audit;
mod cache;
mod terms;

pub(crate) use cache::{Queries, QueryId};
pub(crate) use terms::Terms;
pub use terms::{Clause, include};
