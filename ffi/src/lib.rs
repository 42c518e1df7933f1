//! The native library: the exports behind the Ferrecs package for .NET. Those of the C API come with the core.
//!
//! Each export converts, forwards and stops panics.

mod dotnet;

pub use dotnet::{VERSION, constants, enumerations, inventory};
