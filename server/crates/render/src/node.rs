//! The label and state of a drawn phrase, arc or other element.

use treewright_base::format_probability;

use crate::elements::Element;
use crate::text::format_display_text;

/// The minimum confidence of [`ConfidenceLevel::High`]. A lower one is shown in the node's caption.
const MIN_HIGH_CONFIDENCE: f32 = 0.9;
const MIN_MEDIUM_CONFIDENCE: f32 = 0.7;

/// An entry of [`Elements::nodes`](crate::elements::Elements::nodes), with its state in a drawing.
pub(crate) struct Node {
    pub element: Element,
    pub confidence: Option<f32>,
    pub differs: bool,
    pub has_error: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ConfidenceLevel {
    High,
    Medium,
    Low,
}

impl Node {
    /// Returns the label, truncated to `max_columns`.
    pub fn format_label(&self, max_columns: usize) -> String {
        format_display_text(&self.element.label, max_columns)
    }

    /// Returns the label, truncated to `max_label_columns`, with a marker if the node has an error
    /// or differs, and with its confidence unless that is high.
    pub fn format_caption(&self, max_label_columns: usize) -> String {
        let marker = match (self.has_error, self.differs) {
            (true, _) => "! ",
            (false, true) => "≠ ",
            (false, false) => "",
        };
        let label = self.format_label(max_label_columns);
        match self.confidence.map(format_probability) {
            _ if self.element.parent == Some(self.element.id) => format!("{marker}{label} ↺"),
            Some(percentage) if self.confidence_level() != ConfidenceLevel::High => {
                format!("{marker}{label} {percentage}")
            }
            _ => format!("{marker}{label}"),
        }
    }

    pub fn confidence_level(&self) -> ConfidenceLevel {
        match self.confidence {
            Some(confidence) if confidence < MIN_MEDIUM_CONFIDENCE => ConfidenceLevel::Low,
            Some(confidence) if confidence < MIN_HIGH_CONFIDENCE => ConfidenceLevel::Medium,
            _ => ConfidenceLevel::High,
        }
    }
}
