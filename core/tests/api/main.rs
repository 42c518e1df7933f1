//! The behaviour of the public API, a module for each concept.

mod aspects;
mod buffers;
mod entities;
mod hierarchy;
mod inheritance;
mod locks;
mod modules;
mod observers;
mod queries;
mod relations;
mod resources;
mod sparse;
mod stamps;
mod support;
mod systems;
mod tags;
