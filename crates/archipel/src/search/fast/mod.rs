//! Engines that are at least twice as fast as [`Search`](super::Search) on a common case, which
//! each one's header names.
