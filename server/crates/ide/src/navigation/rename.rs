//! Renames a name, such as a label, a lemma or a feature, throughout a corpus.

use treewright_base::{
    CancellationToken, Cancelled, TextEdit, TextRange, escape_control_characters, normalize_text,
};
use treewright_lint::{FileContext, NameCounts};
use treewright_syntax::{AttributeKind, EditMode, Format, TreeEditError};
use treewright_workspace::{CorpusFile, format_file_name};

use crate::file_ranges::FileEdits;
use crate::file_ranges::merge_edits;
use crate::names::{CorpusName, find_name_at};
use crate::navigation::occurrences::{find_in_block, search_corpus};
use crate::navigation::references::MAX_REFERENCES;
use crate::navigation::rename_edits::{Rename, build_enhanced_edits};

/// An edit costs the protocol and the editor more than this many bytes of text do. A rename with
/// too many occurrences to review therefore merges the edits that are closer than this.
const EDIT_MERGE_DISTANCE: u32 = 500;

/// The reason why a rename is rejected.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenameError {
    /// The cursor is not on a name that can be renamed.
    #[error(
        "Only a class, label, function tag, relation, lemma, feature or MISC entry can be renamed."
    )]
    NotRenamable,
    /// The new name is empty or only whitespace.
    #[error("The new name is empty.")]
    EmptyName,
    /// The format cannot serialize the new name.
    #[error("`{text}` cannot be a {kind} in this format: it would be read as something else.")]
    InvalidName {
        /// The new name.
        text: String,
        /// The display name of its kind.
        kind: &'static str,
    },
    /// Unreadable text may contain occurrences of the old name.
    #[error(
        "Fix {file_name}, line {line}, first. It cannot be read, so the old name might stay there."
    )]
    UnreadableText {
        /// The name of the file with the error.
        file_name: String,
        /// The 1-based line number of the error.
        line: usize,
    },
    /// A node has both the old and the new feature, MISC key or function tag.
    #[error(
        "{file_name}, line {line}, already has the {kind} `{text}`. Remove one of the two first."
    )]
    Collision {
        /// The name of the file with the node.
        file_name: String,
        /// The 1-based line number of the node.
        line: usize,
        /// The new name.
        text: String,
        /// The display name of its kind.
        kind: &'static str,
    },
    /// The format refuses the edit of a sentence.
    #[error("Cannot rename in {file_name}, line {line}. {cause}")]
    RejectedEdit {
        /// The name of the file with the sentence.
        file_name: String,
        /// The 1-based line number of the sentence.
        line: usize,
        /// The format's reason.
        cause: TreeEditError,
    },
    /// The cancellation token was set.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Returns the name at `offset` of the file with its range, if it can be renamed.
pub fn prepare_rename(
    file_context: FileContext<'_>,
    offset: usize,
) -> Result<(String, TextRange), RenameError> {
    find_renamable_name(file_context, offset).map(|(name, range)| (name.text, range))
}

/// Returns the edits that replace every occurrence of the name at `offset` of the file with
/// `new_text`, in corpus order. A relation is also replaced in the DEPS column.
pub fn compute_rename_edits(
    file_context: FileContext<'_>,
    offset: usize,
    new_text: &str,
    cancellation: &CancellationToken,
) -> Result<Vec<FileEdits>, RenameError> {
    let corpus = file_context.corpus;
    let (old_name, _) = find_renamable_name(file_context, offset)?;
    let new_name = CorpusName { text: normalize_text(new_text.trim()).into(), ..old_name.clone() };
    let replacement = serialize_name(&new_name, corpus.id().format)?;
    if let Some(file) = corpus.files().find(|file| file.read_error.is_some()) {
        return Err(build_unreadable_error(file, 0));
    }
    let name_counts = file_context.lints.get::<NameCounts>();
    let rename = Rename { old_name: &old_name, new_name: &new_name, name_counts };
    let files = search_corpus(corpus, &old_name, cancellation, |file, block_index| {
        rename_in_block(file, block_index, &rename, &replacement)
    })?;
    let edit_count: usize = files.iter().map(|(_, edits)| edits.len()).sum();
    let merge_distance = if edit_count > MAX_REFERENCES { EDIT_MERGE_DISTANCE } else { 0 };
    let merge_file_edits = |(file, edits): (&CorpusFile, Vec<TextEdit>)| FileEdits {
        file: file.id,
        edits: edits
            .chunk_by(|previous, next| next.range.start < previous.range.end + merge_distance)
            .map(|group| merge_edits(&file.document, group))
            .collect(),
    };
    Ok(files.into_iter().filter(|(_, edits)| !edits.is_empty()).map(merge_file_edits).collect())
}

fn find_renamable_name(
    file_context: FileContext<'_>,
    offset: usize,
) -> Result<(CorpusName, TextRange), RenameError> {
    find_name_at(file_context, offset)
        .filter(|(name, _)| !matches!(name.kind, AttributeKind::Form | AttributeKind::Index))
        .ok_or(RenameError::NotRenamable)
}

/// Returns the text of `name` in `format`, or an error if no sentence could have it.
fn serialize_name(name: &CorpusName, format: Format) -> Result<String, RenameError> {
    if name.text.is_empty() {
        return Err(RenameError::EmptyName);
    }
    let text = match name.to_parser_name() {
        Some(parser_name) => parser_name.serialize(format),
        None => Some(name.text.clone()).filter(|text| text != "_"),
    };
    text.ok_or_else(|| build_invalid_name_error(name))
}

/// Returns the file-relative edits of block `block_index`. `replacement` is the serialized new name.
fn rename_in_block(
    file: &CorpusFile,
    block_index: usize,
    rename: &Rename<'_>,
    replacement: &str,
) -> Result<Vec<TextEdit>, RenameError> {
    let document = &file.document;
    let block = &document.blocks()[block_index];
    let block_start = document.get_block_offset(block_index);
    if block.sentence.is_none() {
        return block.errors.first().map_or(Ok(Vec::new()), |error| {
            Err(build_unreadable_error(file, block_start + error.range.start as usize))
        });
    }
    if document.format() == Format::Wca {
        // Tree edits would miss the labels of the actions that build no node.
        let ranges = find_in_block(document, block_index, rename.old_name).into_iter();
        return Ok(ranges.map(|range| TextEdit::replace_range(range, replacement)).collect());
    }
    let convert_error = |cause| match cause {
        TreeEditError::InvalidValue { .. } => build_invalid_name_error(rename.new_name),
        cause => {
            let (file_name, line) = locate_offset(file, block_start);
            RenameError::RejectedEdit { file_name, line, cause }
        }
    };
    let mut editor = document.create_editor(block_index, EditMode::Verbatim);
    let tree = editor.tree();
    let attribute_edits = rename.build_attribute_edits(tree).map_err(|node| {
        let node_start = tree.get_range(node).unwrap_or_default().start as usize;
        let (file_name, line) = locate_offset(file, block_start + node_start);
        let text = escape_control_characters(&rename.new_name.text).into();
        RenameError::Collision { file_name, line, text, kind: rename.new_name.describe_kind() }
    })?;
    let expected_arcs = rename.rename_enhanced_arcs(tree);
    for edit in &attribute_edits {
        editor.apply_edit(edit).map_err(convert_error)?;
    }
    // The editor has updated only the entries of DEPS that mirror a basic arc.
    let enhanced_edits =
        expected_arcs.map_or_else(Vec::new, |arcs| build_enhanced_edits(editor.tree(), &arcs));
    if attribute_edits.is_empty() && enhanced_edits.is_empty() {
        return Ok(Vec::new());
    }
    let edits = editor.apply_edits(&enhanced_edits).map_err(convert_error)?;
    Ok(TextEdit::offset_all(edits, block_start))
}

fn build_invalid_name_error(name: &CorpusName) -> RenameError {
    let text = escape_control_characters(&name.text).into();
    RenameError::InvalidName { text, kind: name.describe_kind() }
}

fn build_unreadable_error(file: &CorpusFile, offset: usize) -> RenameError {
    let (file_name, line) = locate_offset(file, offset);
    RenameError::UnreadableText { file_name, line }
}

/// Returns the name of `file` and the 1-based line number of `offset`.
fn locate_offset(file: &CorpusFile, offset: usize) -> (String, usize) {
    (format_file_name(&file.path), file.document.rope().byte_to_line(offset) + 1)
}
