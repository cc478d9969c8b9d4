//! The saved text of a waivers file. The `lint` crate parses it.

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;
use treewright_base::FileId;

/// The name of the file that holds the waivers of the corpus and grammar files below it.
pub const WAIVERS_FILE: &str = "treewright-waivers.toml";

/// A waivers file as it was last read from disk. Unsaved changes in the editor do not apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WaiversFile {
    /// The ID of the file.
    pub id: FileId,
    /// The normalized path.
    pub path: Arc<Path>,
    /// The saved text.
    pub text: Rope,
    /// The reason why the file could not be read. If it is set, `text` is empty.
    pub read_error: Option<String>,
}
