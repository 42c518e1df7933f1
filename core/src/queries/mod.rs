//! Which archetypes a query matches, kept current as archetypes come and go.

mod cache;
mod terms;

pub(crate) use cache::{Queries, QueryId};
pub(crate) use terms::Terms;
pub use terms::{Clause, include};
