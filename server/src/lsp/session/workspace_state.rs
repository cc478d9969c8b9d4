//! The part of the session that requests can read through a snapshot.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use ropey::Rope;
use tower_lsp::lsp_types::{Location, Url};
use treewright_base::{FileId, TextRange};
use treewright_lint::{FileContext, LintedWorkspace};
use treewright_workspace::format_file_name;

use crate::lsp::protocol::positions::PositionConverter;
use crate::lsp::protocol::uri::convert_uri_to_path;
use crate::lsp::transport::client_sender::ClientSender;
use crate::lsp::workers::watcher::ChangeSender;

/// The workspace, and all that is needed to describe it to the client.
pub struct WorkspaceState {
    pub workspace: LintedWorkspace,
    pub documents: HashMap<FileId, OpenDocument>,
    /// Maps the normalized path of each workspace folder to the path that the client uses for it.
    pub workspace_folders: BTreeMap<PathBuf, PathBuf>,
    pub client: ClientSender,
    /// Reports a file that a request finds to differ from the disk.
    pub change_sender: ChangeSender,
}

/// The client's identifiers for an open file. Its text is in the workspace's virtual file system.
pub struct OpenDocument {
    pub uri: Url,
    pub version: i32,
    pub language_id: String,
}

impl WorkspaceState {
    /// Returns the ID of the file at `uri`, if the workspace has ever loaded or opened it.
    pub fn find_file_id(&self, uri: &Url) -> Option<FileId> {
        self.workspace.vfs().find_file_id(&convert_uri_to_path(uri)?)
    }

    /// Returns the context and the position converter of the corpus file at `uri`.
    pub fn find_corpus_file(&self, uri: &Url) -> Option<(FileContext<'_>, PositionConverter<'_>)> {
        let file = self.find_file_id(uri)?;
        Some((self.workspace.get_file_context(file)?, self.get_converter(file)?))
    }

    /// Returns the open document of the file at `path`.
    pub fn find_document(&self, path: &Path) -> Option<&OpenDocument> {
        self.documents.get(&self.workspace.vfs().find_file_id(path)?)
    }

    /// Returns the version of `file`, if it is open.
    pub fn get_version(&self, file: FileId) -> Option<i32> {
        Some(self.documents.get(&file)?.version)
    }

    pub fn get_path(&self, file: FileId) -> &Path {
        self.workspace.vfs().get_path(file)
    }

    /// Returns the name of `file` for use in a message.
    pub fn format_file_name(&self, file: FileId) -> String {
        format_file_name(self.get_path(file))
    }

    /// Returns the URI that the client uses for `file`.
    pub fn get_file_uri(&self, file: FileId) -> Option<Url> {
        self.get_path_uri(self.get_path(file))
    }

    /// Returns the URI that the client uses for `path`, which need not exist. A closed untitled
    /// document has none.
    pub fn get_path_uri(&self, path: &Path) -> Option<Url> {
        if let Some(document) = self.find_document(path) {
            return Some(document.uri.clone());
        }
        let client_path = self.workspace_folders.iter().rev().find_map(|(root, client_root)| {
            let relative_path = path.strip_prefix(root).ok()?;
            Some(client_root.components().chain(relative_path.components()).collect::<PathBuf>())
        });
        Url::from_file_path(client_path.as_deref().unwrap_or(path)).ok()
    }

    /// Returns a converter for the workspace's text of `file`, if it is loaded.
    pub fn get_converter(&self, file: FileId) -> Option<PositionConverter<'_>> {
        let is_open = self.workspace.vfs().is_open(file);
        Some(self.create_converter(self.workspace.get_text(file)?, is_open))
    }

    /// Creates a converter for `text` in the negotiated encoding.
    pub fn create_converter<'a>(&self, text: &'a Rope, is_open: bool) -> PositionConverter<'a> {
        PositionConverter::new(text, self.client.capabilities.position_encoding, is_open)
    }

    pub fn get_location(&self, file: FileId, range: TextRange) -> Option<Location> {
        Some(Location::new(self.get_file_uri(file)?, self.get_converter(file)?.to_lsp_range(range)))
    }
}
