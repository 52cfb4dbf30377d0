//! The edits that several passes make.

pub mod plain_writes;
pub mod retype;
