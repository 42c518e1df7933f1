//! The native library: the public C API, and the exports behind the Ferrecs package for .NET.
//!
//! Each export converts, forwards and stops panics.

pub mod capi;
mod dotnet;

pub use dotnet::{VERSION, constants, enumerations, inventory};
