//! The types that describe an element both of a picture and of an editable tree.

use serde::Serialize;
use treewright_base::TokenRange;
use treewright_render as render;

/// A half-open range of word indices.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Words"))]
pub struct WordRange(u32, u32);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ElementKind {
    Word,
    Phrase,
    Arc,
    EmptyElement,
    MultiwordToken,
    EnhancedArc,
    CoindexLink,
}

impl From<TokenRange> for WordRange {
    fn from(range: TokenRange) -> Self {
        Self(range.start, range.end)
    }
}

impl From<render::ElementKind> for ElementKind {
    fn from(kind: render::ElementKind) -> Self {
        match kind {
            render::ElementKind::Word => Self::Word,
            render::ElementKind::Phrase => Self::Phrase,
            render::ElementKind::Arc => Self::Arc,
            render::ElementKind::EmptyElement => Self::EmptyElement,
            render::ElementKind::MultiwordToken => Self::MultiwordToken,
            render::ElementKind::EnhancedArc => Self::EnhancedArc,
            render::ElementKind::CoindexLink => Self::CoindexLink,
        }
    }
}
