//! The tokens of a sentence as they appear in running text.

use treewright_base::{Symbol, TokenRange};

/// A substring of running text that consists of one or more words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SurfaceToken {
    /// The text. For a multiword token, it may differ from the concatenation of the words.
    pub form: Symbol,
    /// The words of the token.
    pub words: TokenRange,
    /// Whether whitespace follows the token.
    pub has_space_after: bool,
}

/// What a file records about the running text of a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surface {
    /// The tokens that have several words or no space after them, in order.
    pub(crate) irregular_tokens: Box<[SurfaceToken]>,
    /// Whether the file records spacing, in `# text` or `SpaceAfter`.
    pub(crate) has_spacing: bool,
}

impl SurfaceToken {
    /// Returns the text of `tokens`, without the space after the last one.
    pub fn join_forms(tokens: &[Self]) -> String {
        let mut text = String::new();
        let mut separator = "";
        for token in tokens {
            text.extend([separator, token.form.as_str()]);
            separator = if token.has_space_after { " " } else { "" };
        }
        text
    }
}
