//! Types that every Treewright crate shares. This crate knows no file format and no parser.

mod atomic_write;
mod cache_files;
mod cancellation;
mod file_id;
mod file_metadata;
mod finding;
mod matching;
mod number_format;
mod orthography;
mod range;
mod sanitize;
mod symbol;
mod text_edit;
mod tree_links;

pub use atomic_write::{AtomicFileWriter, write_atomically};
pub use cache_files::{
    CacheFile, MAX_CACHE_FILE_AGE, create_private_directory, evict_cache_files, list_cache_files,
    mark_file_used, restrict_to_owner,
};
pub use cancellation::{CancellationToken, Cancelled};
pub use file_id::FileId;
pub use finding::{Code, Finding, RelatedLocation, Severity};
pub use matching::Matching;
pub use number_format::{format_count, format_probability, format_quantity};
pub use range::{StepRange, TextRange, TokenRange};
pub use sanitize::{escape_control_characters, is_unsafe_to_display};
pub use symbol::{Symbol, WordFeatures, normalize_text};
pub use text_edit::{Fix, TextEdit};
pub use tree_links::{Constituent, Neighbours};
