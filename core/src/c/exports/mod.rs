//! The public C API. cbindgen writes `ferrecs.h` from these files, doc comments included, so they speak C.
//!
//! Nothing here may change once it is released: no number, no signature, and no struct's layout.
//!
//! # Safety
//! All unsafe functions share one contract, which `ferrecs.h` states at its top. A handle may be any bits. Every other
//! pointer is null, or valid for what goes with it: a count, a size, a terminating zero, or else one value.

#![allow(non_camel_case_types, reason = "these are C's names")]

mod arguments;
mod callbacks;

pub mod status;

pub mod worlds;

pub mod components;

pub mod schemas;

pub mod entities;

pub mod kin;

pub mod resources;

pub mod queries;

pub mod observers;

pub mod systems;

pub mod scenes;

pub mod snapshots;

pub mod explorer;
