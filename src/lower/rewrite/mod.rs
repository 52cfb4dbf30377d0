//! The edits that several passes make.

pub mod retype;
