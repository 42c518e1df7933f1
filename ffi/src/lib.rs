//! Ferrecs.
