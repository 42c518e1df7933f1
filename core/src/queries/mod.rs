//! Which archetypes a query matches, kept current as archetypes come and go.

#[cfg(feature = "host")]
mod audit;
mod cache;
mod order;
mod scope;
mod terms;

pub(crate) use cache::{Queries, QueryId};
#[cfg(feature = "host")]
pub(crate) use order::Piece;
#[cfg(feature = "host")]
pub use scope::Filter;
pub(crate) use scope::Scope;
pub(crate) use terms::Terms;
pub use terms::{Clause, include};
