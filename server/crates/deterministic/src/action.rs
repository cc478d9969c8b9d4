//! The actions of the deterministic parser.

use treewright_base::Symbol;

use crate::features::{Feature, FeatureNames, FeatureSet};
use crate::pattern::Slot;

/// An operation on the stack and the buffer. A `cell_index` is zero-based.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Pushes a new node. The cells before `cell_index` are suspended until that node is dropped.
    Create { category: Feature, labels: FeatureSet, cell_index: usize },
    /// Makes the first cell a child of the top node. For a word, `class` selects the readings.
    Attach { class: Option<Feature> },
    /// Moves the top node into the buffer.
    Drop,
    /// Swaps the first two cells.
    Switch,
    /// Inserts an item into the buffer at `cell_index`.
    Insert { insertion: Insertion, cell_index: usize },
    /// Adds labels to the top node.
    Label(FeatureSet),
    /// Ends the parse.
    Stop,
}

/// The item that [`Action::Insert`] adds to the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Insertion {
    Trace,
    /// The trace of a fronted phrase.
    Gap,
    Word(Symbol),
}

impl Action {
    pub const KEYWORDS: [&str; 7] =
        ["create", "attach", "drop", "switch", "insert", "label", "stop"];

    /// Returns the action in grammar file syntax.
    pub fn serialize(self, names: &FeatureNames) -> String {
        let format_labels = |labels: FeatureSet| -> String {
            names.iter_names(labels).flat_map(|name| [" ", name]).collect()
        };
        match self {
            Self::Create { category, labels, cell_index } => format!(
                "create {}{}{}",
                names.get_name(category),
                format_labels(labels),
                format_cell_suffix(cell_index)
            ),
            Self::Attach { class: Some(class) } => format!("attach as {}", names.get_name(class)),
            Self::Attach { class: None } => "attach".into(),
            Self::Drop => "drop".into(),
            Self::Switch => "switch".into(),
            Self::Insert { insertion, cell_index } => {
                let suffix = format_cell_suffix(cell_index);
                match insertion {
                    Insertion::Trace => format!("insert trace{suffix}"),
                    Insertion::Gap => format!("insert gap{suffix}"),
                    Insertion::Word(word) => format!("insert {word}{suffix}"),
                }
            }
            Self::Label(labels) => format!("label{}", format_labels(labels)),
            Self::Stop => "stop".into(),
        }
    }
}

/// Returns ` at CELL`, or an empty string for the first cell, which is the default.
fn format_cell_suffix(cell_index: usize) -> String {
    match cell_index {
        0 => String::new(),
        _ => format!(" at {}", Slot::BUFFER_CELLS[cell_index].name()),
    }
}
